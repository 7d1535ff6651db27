package drift

import (
	"regexp"
	"slices"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Addresses are the real addresses of resources, by the stand-ins that status has for them. They hold secrets.
type Addresses map[string]string

const markLength = 8

// No real address ends like this.
var standInMark = regexp.MustCompile(` #[0-9a-f]{8}$`)

// StandIn is what status says for an address that it cannot show whole. The digest tells it from others that look the same.
func StandIn(shown, digest string) string { return shown + " #" + digest[:markLength] }

// HasStandIns reports whether the status can be understood only with its Addresses.
func HasStandIns(status v1alpha1.DriftStatus) bool {
	return slices.ContainsFunc(slices.Concat(addresses(status.Resources), status.Unsettled), standInMark.MatchString)
}

// of is the real address, unless it is a stand-in that a does not have.
func (a Addresses) of(shown string) (address string, known bool) {
	if !standInMark.MatchString(shown) {
		return shown, true
	}
	address, known = a[shown]
	return address, known
}

// DropIgnored takes the stand-ins out of status that are ignored by now, which Differing cannot tell.
func (a Addresses) DropIgnored(ws *v1alpha1.TerraformWorkspace) {
	status := &ws.Status.Drift
	status.Resources = slices.DeleteFunc(status.Resources, func(change v1alpha1.ResourceChange) bool {
		address, hidden := a[change.Address]
		return hidden && Ignores(ws.Spec.Drift.Ignore, address)
	})
}

// Correction is what a correction should not touch and, if there is any such, the addresses that it is limited to.
// When sure is false, a new drift check must run first.
func (a Addresses) Correction(ws *v1alpha1.TerraformWorkspace) (leftAlone, targets []string, sure bool) {
	leftAlone = slices.Clone(ws.Spec.Drift.Ignore)
	for _, shown := range ws.Status.Drift.Unsettled {
		// The last check did not find one that is not known.
		if address, known := a.of(shown); known {
			leftAlone = append(leftAlone, address)
		}
	}
	if len(leftAlone) == 0 {
		return nil, nil, true
	}
	for _, shown := range Correctable(ws) {
		address, known := a.of(shown)
		if !known || Ignores(ws.Spec.Drift.Ignore, address) {
			return nil, nil, false
		}
		targets = append(targets, address)
	}
	return leftAlone, targets, true
}
