package gate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/drift"
	"github.com/loam-operator/loam/internal/text/redact"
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
func Summarise(
	run *v1alpha1.TerraformRun, report protocol.PlanReport, ignore []string, digest func(...string) string, now time.Time,
) *v1alpha1.Plan {
	in := run.Status.Inputs
	covered := []string{
		string(in.WorkspaceUID), fmt.Sprint(in.State.Applies), in.Fingerprint,
		report.Digest, report.State.Lineage, fmt.Sprint(report.State.Serial),
	}
	unaccounted := unaccountedParts(report.Unaccounted)
	id := digest(slices.Concat(covered, options(run), unaccounted)...)
	content := digest(slices.Concat([]string{"content", string(in.WorkspaceUID), in.Fingerprint, report.Digest}, unaccounted)...)
	plan := &v1alpha1.Plan{
		ID: id[:planIDLength], HasChanges: report.HasChanges, State: StateVersion(report.State),
		Content: content[:planIDLength], Unaccounted: Unaccounted(report.Unaccounted),
		Format: redact.Clip(report.Format, maxNameBytes), Time: metav1.NewTime(now),
	}
	checksDrift := run.Spec.Operation == v1alpha1.OperationDriftCheck
	for _, change := range slices.SortedFunc(slices.Values(report.Changes), riskiestFirst) {
		if checksDrift && !drift.Shows(change) {
			continue
		}
		if change.Action != protocol.Invoke && drift.Ignores(ignore, change.RealAddress()) {
			plan.Ignored++
			if checksDrift {
				continue
			}
		}
		count(&plan.ChangeCounts, change.Action)
		if len(plan.Changes) < maxListedChanges {
			plan.Changes = append(plan.Changes, listed(change, shownAddress(run, change, digest)))
		} else {
			plan.Unlisted++
		}
	}
	return plan
}

// shownAddress is a change's address in status. Drift handling reads it back, and so gets a stand-in for one that is redacted or cut.
func shownAddress(run *v1alpha1.TerraformRun, change protocol.Change, digest func(...string) string) string {
	shown := redact.Clip(change.Address, maxNameBytes)
	if shown == change.RealAddress() || !run.Spec.Operation.Pinned() {
		return shown
	}
	return drift.StandIn(shown, digest("address", string(run.Status.Inputs.WorkspaceUID), change.RealAddress()))
}

// HiddenAddresses are those of a drift check that Summarise gives stand-ins.
func HiddenAddresses(run *v1alpha1.TerraformRun, report protocol.PlanReport, digest func(...string) string) drift.Addresses {
	hidden := drift.Addresses{}
	for _, change := range report.Changes {
		if shown := shownAddress(run, change, digest); shown != change.RealAddress() {
			hidden[shown] = change.RealAddress()
		}
	}
	return hidden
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
	switch action {
	case protocol.Create:
		counts.Add++
	case protocol.Update:
		counts.Change++
	case protocol.Replace:
		counts.Add++
		counts.Destroy++
	case protocol.Delete:
		counts.Destroy++
	case protocol.Forget:
		counts.Forget++
	case protocol.Move:
		counts.Move++
	case protocol.Import:
		counts.Import++
	case protocol.Invoke:
		counts.Invoke++
	default:
		counts.Unknown++
	}
}

// listOrder puts what needs approval first, and then what a long list of creates and updates would hide.
func listOrder(action protocol.Action) int {
	switch action {
	case protocol.Delete, protocol.Replace, protocol.Forget:
		return 1
	case protocol.Invoke, protocol.Import, protocol.Move:
		return 2
	case protocol.Create, protocol.Update:
		return 3
	default:
		return 0
	}
}

func riskiestFirst(a, b protocol.Change) int {
	return cmp.Or(cmp.Compare(listOrder(a.Action), listOrder(b.Action)), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Action, b.Action))
}

func listed(change protocol.Change, address string) v1alpha1.ResourceChange {
	clip := func(text string) string { return redact.Clip(text, maxNameBytes) }
	out := v1alpha1.ResourceChange{
		Address: address, Action: clip(string(change.Action)), From: clip(change.From), Trigger: clip(change.Trigger),
	}
	for _, attribute := range change.Attributes[:min(len(change.Attributes), maxAttributes)] {
		out.Attributes = append(out.Attributes, clip(attribute))
	}
	return out
}

// ActionReport bounds what a pod says of its actions. It clips an address as a plan's summary does, so that the two match.
func ActionReport(actions protocol.Actions) v1alpha1.ActionReport {
	bound := func(addresses []string) (bounded []string) {
		for _, address := range addresses[:min(len(addresses), protocol.MaxReportedActions)] {
			bounded = append(bounded, redact.Clip(address, maxNameBytes))
		}
		return bounded
	}
	return v1alpha1.ActionReport{Succeeded: bound(actions.Succeeded), Unfinished: bound(actions.Unfinished)}
}
