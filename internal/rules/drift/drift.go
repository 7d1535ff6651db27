// Package drift says when a workspace is checked, and what follows from what a check found.
package drift

import (
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

const maxUnsettled = 100

// NextCheck gives each workspace its own offset in the interval, to spread the load.
// It is at least half an interval after the last apply or drift check.
func NextCheck(ws *v1alpha1.TerraformWorkspace) time.Time {
	last := ws.Status.LastApplied.Time.Time
	if checked := ws.Status.Drift.CheckedAt; checked != nil && checked.After(last) {
		last = checked.Time
	}
	interval := ws.DriftInterval()
	hash := fnv.New64a()
	hash.Write([]byte(ws.UID))
	offset := time.Duration(hash.Sum64() % uint64(interval))
	return last.Add(interval/2 - offset).Truncate(interval).Add(interval + offset)
}

// Ignores reports whether a pattern covers the address: as itself, as one of its instances, or as something in its module.
func Ignores(patterns []string, address string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSpace(pattern)
		if !strings.Contains(pattern, "*") {
			rest, found := strings.CutPrefix(address, pattern)
			return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
		}
		expression := "^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `($|[.\[])`
		matches, _ := regexp.MatchString(expression, address) // Quoted text always compiles.
		return matches
	})
}

// Shows reports whether a change in a drift check's plan is drift. An action invocation is not, since it only follows from
// another change. Nor is a local file, which every new pod lacks.
func Shows(change protocol.Change) bool { return change.Action != protocol.Invoke && !change.OnDisk }

// Differing are the resources that the last check found, less those that are ignored by now.
func Differing(ws *v1alpha1.TerraformWorkspace) []v1alpha1.ResourceChange {
	return slices.DeleteFunc(slices.Clone(ws.Status.Drift.Resources), func(change v1alpha1.ResourceChange) bool {
		return Ignores(ws.Spec.Drift.Ignore, change.Address)
	})
}

// Correctable are the addresses that a correction is for.
func Correctable(ws *v1alpha1.TerraformWorkspace) []string {
	return slices.DeleteFunc(addresses(Differing(ws)), func(address string) bool {
		return slices.Contains(ws.Status.Drift.Unsettled, address)
	})
}

// Checked records a drift check's plan. A resource that still differs right after its correction is marked as unsettled.
func Checked(status *v1alpha1.DriftStatus, plan *v1alpha1.Plan) {
	differing := addresses(plan.Changes)
	status.Resources, status.More = plan.Changes, plan.Unlisted
	unsettled := slices.DeleteFunc(slices.Concat(status.Unsettled, status.Corrected), func(address string) bool {
		return status.More == 0 && !slices.Contains(differing, address)
	})
	slices.Sort(unsettled)
	unsettled = slices.Compact(unsettled)
	status.Unsettled = unsettled[:min(len(unsettled), maxUnsettled)]
	status.Corrected = nil
	status.Failure = nil
	status.Next = ""
	if len(differing) > 0 && len(unsettled) < maxUnsettled {
		status.Next = v1alpha1.OperationCorrect
	}
}

// Corrected records a drift correction, and schedules a check of whether the drift is gone.
func Corrected(ws *v1alpha1.TerraformWorkspace) {
	status := &ws.Status.Drift
	status.Corrected = Correctable(ws)
	status.Failure = nil
	status.Next = v1alpha1.OperationDriftCheck
}

func addresses(changes []v1alpha1.ResourceChange) []string {
	var all []string
	for _, change := range changes {
		all = append(all, change.Address)
	}
	return all
}
