package gate

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/drift"
	"github.com/loam-operator/loam/internal/text/names"
)

func runOf(operation v1alpha1.Operation) *v1alpha1.TerraformRun {
	run := planOf().Run
	run.Spec.Operation = operation
	return run
}

func TestEveryKindOfChangeIsCountedAndNamed(t *testing.T) {
	f := planOf(
		protocol.Change{Address: "a.left", Action: protocol.Forget}, protocol.Change{Address: "a.new", Action: protocol.Move, From: "a.old"},
		protocol.Change{Address: "a.found", Action: protocol.Import}, protocol.Change{Address: "action.a.run", Action: protocol.Invoke},
	)
	NewWithT(t).Expect(Decide(f).Message).To(ContainSubstring(
		"(0 to add, 0 to change, 0 to destroy, 1 to forget, 1 to move, 1 to import, 1 to invoke) waits for approval: " +
			"a.left would be forgotten, and left unmanaged. It imports a.found, moves a.old to a.new, invokes action.a.run. "))
}

func TestLocalFilesAndActionsAreNoDrift(t *testing.T) {
	g := NewWithT(t)
	report := protocol.PlanReport{HasChanges: true, Changes: []protocol.Change{
		{Address: "local_file.a", Action: protocol.Create, OnDisk: true}, {Address: "action.a.run", Action: protocol.Invoke},
		{Address: "a.b", Action: protocol.Update},
	}}
	g.Expect(Summarise(runOf(v1alpha1.OperationDriftCheck), report, nil, names.Digest, monday).Changes).
		To(ConsistOf(HaveField("Address", "a.b")))
	g.Expect(Summarise(runOf(v1alpha1.OperationCorrect), report, nil, names.Digest, monday).Changes).To(HaveLen(3))
}

func TestDriftIsHandledByRealAddresses(t *testing.T) {
	g := NewWithT(t)
	long := `a.b["` + strings.Repeat("x", 2*maxNameBytes) + `"]`
	report := protocol.PlanReport{HasChanges: true, Changes: []protocol.Change{{Address: long, Action: protocol.Update}}}
	for _, secret := range []string{"canary_a", "canary_b", "canary_c"} {
		report.Changes = append(report.Changes, protocol.Change{Address: "a.[redacted]", Real: "a." + secret, Action: protocol.Update})
	}
	ws, run := &v1alpha1.TerraformWorkspace{}, runOf(v1alpha1.OperationDriftCheck)
	var addresses drift.Addresses
	check := func(changes ...protocol.Change) {
		report := protocol.PlanReport{HasChanges: true, Changes: changes}
		drift.Checked(&ws.Status.Drift, Summarise(run, report, ws.Spec.Drift.Ignore, names.Digest, monday))
		addresses = HiddenAddresses(run, report, names.Digest)
		g.Expect(json.Marshal(ws.Status)).NotTo(ContainSubstring("canary"))
	}
	expectCorrection := func(leftAlone []string, targets ...string) {
		t.Helper()
		gotLeftAlone, gotTargets, sure := addresses.Correction(ws)
		g.Expect(sure).To(BeTrue())
		g.Expect(gotLeftAlone).To(ConsistOf(leftAlone))
		g.Expect(gotTargets).To(ConsistOf(targets))
	}

	ws.Spec.Drift.Ignore = []string{"a.canary_a"}
	check(report.Changes...)
	g.Expect(drift.HasStandIns(ws.Status.Drift)).To(BeTrue())
	expectCorrection([]string{"a.canary_a"}, "a.canary_b", "a.canary_c", long)
	g.Expect(Summarise(runOf(v1alpha1.OperationCorrect), report, ws.Spec.Drift.Ignore, names.Digest, monday).Ignored).To(BeEquivalentTo(1))

	// Of two that look the same, only one never settles.
	drift.Corrected(ws)
	check(report.Changes[2])
	check(report.Changes...)
	expectCorrection([]string{"a.canary_a", "a.canary_b"}, "a.canary_c", long)

	ws.Spec.Drift.Ignore = []string{"a.canary_*"}
	_, _, sure := addresses.Correction(ws)
	g.Expect(sure).To(BeFalse(), "status has not caught up with the edit")
	addresses.DropIgnored(ws)
	expectCorrection([]string{"a.canary_*", "a.canary_b"}, long)

	_, _, sure = drift.Addresses{}.Correction(ws)
	g.Expect(sure).To(BeFalse(), "a stand-in is never a target")
}
