package gate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/drift"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/redact"
)

const (
	planIDLength     = 12
	maxListedChanges = 20
	maxAttributes    = 5
	maxNameBytes     = 256
)

// Summarise is a plan as the run's status holds it, within fixed bounds.
//
// The id is the same when the same changes are planned again from the same inputs and state, so that an approval on
// its way through git outlives a plan's age limit. It covers the number of applies so far, so that an apply spends it.
func Summarise(run *v1alpha1.TerraformRun, report protocol.PlanReport, ignore []string, digest func(...string) string, now time.Time) *v1alpha1.Plan {
	in := run.Status.Inputs
	covered := []string{string(in.WorkspaceUID), fmt.Sprint(in.State.Applies), in.Fingerprint, report.Digest, report.State.Lineage, fmt.Sprint(report.State.Serial)}
	id := digest(append(covered, options(run)...)...)
	plan := &v1alpha1.Plan{
		ID: id[:planIDLength], HasChanges: report.HasChanges, State: StateVersion(report.State),
		Content:  digest("content", string(in.WorkspaceUID), in.Fingerprint, report.Digest)[:planIDLength],
		Detailed: report.Detailed, Time: metav1.NewTime(now),
	}
	for _, change := range slices.SortedFunc(slices.Values(report.Changes), destructiveFirst) {
		if drift.Ignores(ignore, change.Address) {
			if plan.Ignored++; run.Spec.Operation.ReadOnly() {
				continue
			}
		}
		count(&plan.ChangeCounts, change.Action)
		if len(plan.Changes) < maxListedChanges {
			plan.Changes = append(plan.Changes, listed(change))
		} else {
			plan.Unlisted++
		}
	}
	return plan
}

// options are what a one-off run asks for beyond its operation.
func options(run *v1alpha1.TerraformRun) []string {
	var all []string
	for _, address := range run.Spec.Targets {
		all = append(all, "target "+address)
	}
	for _, address := range run.Spec.Replace {
		all = append(all, "replace "+address)
	}
	if run.Spec.RefreshOnly {
		all = append(all, "refresh only")
	}
	if run.Spec.Ref != nil {
		all = append(all, "commit "+run.Status.Inputs.Commit)
	}
	return all
}

// StateVersion is a reported state, as status holds it.
func StateVersion(state protocol.State) v1alpha1.StateVersion {
	return v1alpha1.StateVersion{Lineage: redact.Clip(state.Lineage, maxNameBytes), Serial: state.Serial, Resources: state.Resources}
}

func count(counts *v1alpha1.ChangeCounts, action protocol.Action) {
	if action == protocol.Create || action == protocol.Replace {
		counts.Add++
	}
	if action == protocol.Update {
		counts.Change++
	}
	if destroys(action) {
		counts.Destroy++
	}
}

func destroys(action protocol.Action) bool {
	return action == protocol.Delete || action == protocol.Replace
}

func destructiveFirst(a, b protocol.Change) int {
	rank := func(change protocol.Change) int {
		if destroys(change.Action) {
			return 0
		}
		return 1
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Address, b.Address))
}

func listed(change protocol.Change) v1alpha1.ResourceChange {
	out := v1alpha1.ResourceChange{Address: redact.Clip(change.Address, maxNameBytes), Action: redact.Clip(string(change.Action), maxNameBytes)}
	for _, attribute := range change.Attributes[:min(len(change.Attributes), maxAttributes)] {
		out.Attributes = append(out.Attributes, redact.Clip(attribute, maxNameBytes))
	}
	return out
}
