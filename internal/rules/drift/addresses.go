package drift

import (
	"regexp"
	"slices"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Addresses maps each stand-in in a workspace's status to the resource's real address, which may hold a secret.
type Addresses map[string]string

const markLength = 8

// No real address ends like this.
var standInMark = regexp.MustCompile(` #[0-9a-f]{8}$`)

// StandIn replaces, in status, an address that had to be redacted or shortened. The digest keeps it unique.
func StandIn(shown, digest string) string { return shown + " #" + digest[:markLength] }

// HasStandIns reports whether the status can be understood only with its Addresses.
func HasStandIns(status v1alpha1.DriftStatus) bool {
	return slices.ContainsFunc(slices.Concat(addresses(status.Resources), status.Unsettled), standInMark.MatchString)
}

// resolve returns the real address. known is false for a stand-in that is missing from a.
func (a Addresses) resolve(shown string) (address string, known bool) {
	if !standInMark.MatchString(shown) {
		return shown, true
	}
	address, known = a[shown]
	return address, known
}

// DropIgnored removes from status the stand-ins whose real address spec.drift.ignore now matches. Differing cannot match them.
func (a Addresses) DropIgnored(ws *v1alpha1.TerraformWorkspace) {
	status := &ws.Status.Drift
	status.Resources = slices.DeleteFunc(status.Resources, func(change v1alpha1.ResourceChange) bool {
		address, hidden := a[change.Address]
		return hidden && Ignores(ws.Spec.Drift.Ignore, address)
	})
}

// Correction returns the addresses that a drift correction must not change and, if there are any, the addresses to target.
// When sure is false, a new drift check must run first.
func (a Addresses) Correction(ws *v1alpha1.TerraformWorkspace) (leftAlone, targets []string, sure bool) {
	leftAlone = slices.Clone(ws.Spec.Drift.Ignore)
	for _, shown := range ws.Status.Drift.Unsettled {
		// A stand-in that cannot be resolved was not in the last drift check, so it needs no exclusion.
		if address, known := a.resolve(shown); known {
			leftAlone = append(leftAlone, address)
		}
	}
	if len(leftAlone) == 0 {
		return nil, nil, true
	}
	for _, shown := range Correctable(ws) {
		address, known := a.resolve(shown)
		if !known || Ignores(ws.Spec.Drift.Ignore, address) {
			return nil, nil, false
		}
		targets = append(targets, address)
	}
	return leftAlone, targets, true
}
