//go:build cluster

package e2e

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestStateVersionsAreListedAndRestored(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID("1")})
	ws := w.Workspace("app", Polled, ApproveNever)
	first := ws.WaitReady().State.Versions
	w.Expect(first).NotTo(BeEmpty())
	wanted, id := first[len(first)-1], ws.Outputs()["id"]
	second := ws.WaitApplied(w.Repo.Push(Files{"app/main.tf": ValueModuleWithID("2")}))
	w.Expect(second.State.Versions).To(ContainElements(wanted, HaveField("Version", BeNumerically(">", wanted.Version))))

	ws.RunStateOperation("restore", v1alpha1.RunSpec{Operation: v1alpha1.OperationRestoreState, StateVersion: wanted.Version})
	plan := ws.WaitPendingBecause("went back")
	w.Must(plan.Approve(w.User("approver"), plan.ID))
	ws.WaitNextRun(second)
	w.Expect(ws.Outputs()).To(Equal(Data{"id": id, "value": "2"}))
}

func TestStateMovesToS3AndBack(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID("1")})
	var bucket *v1alpha1.Backend
	env := w.Environment("dev", "dev", func(e *EnvSpec) { bucket, e.Backend = e.Backend, nil })
	ws := w.Workspace("app", InEnvironment(env), Polled)
	before := ws.WaitReady()
	embedded := before.State.Location
	id := ws.Outputs()["id"]
	move := func(name string, to *v1alpha1.Backend) string {
		w.EditEnvironment(env, func(e *EnvSpec) { e.Backend = to })
		w.Expect(Ready(ws.WaitReason(problem.StateMoved)).Message).To(ContainSubstring("MoveState"))
		ws.RunStateOperation(name, v1alpha1.RunSpec{Operation: v1alpha1.OperationMoveState})
		after := ws.WaitNextRun(before)
		ws.ExpectNoChanges(after)
		w.Expect(after.State).To(And(HaveField("Lineage", before.State.Lineage), HaveField("Unsaved", BeNil())))
		w.Expect(ws.Outputs()).To(HaveKeyWithValue("id", id))
		return after.State.Location
	}

	w.Expect(w.ReadState(move("there", bucket))).To(ContainSubstring(id))
	// The copy that stayed behind is now out of date.
	before = ws.WaitApplied(w.Repo.Push(Files{"app/main.tf": ValueModuleWithID("2")}))
	w.Expect(move("back", nil)).To(Equal(embedded))
}

// unsavedWorkspace has applied, but could not write its state. lift mends the bucket.
func unsavedWorkspace(t *testing.T) (ws *Workspace, lift func()) {
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID(`"old"`)})
	lift = w.Fault(control.Fault{
		Service: control.S3, Method: http.MethodPut, KeySuffix: w.Namespace + "/app.tfstate", Status: http.StatusForbidden,
	})
	ws = w.Workspace("app", w.InBucket())
	stopped := ws.Wait("an unsaved state", func(s Status) bool {
		return s.State.Unsaved != nil && Ready(s).Reason == string(problem.StateUnsaved)
	})
	w.Expect(stopped.LastApplied).To(BeNil())
	return ws, lift
}

func TestStateThatCouldNotBeWrittenIsWrittenBack(t *testing.T) {
	t.Parallel()
	ws, lift := unsavedWorkspace(t)
	ws.Wait("a failed recovery", func(s Status) bool {
		return s.LastFailure != nil && s.LastFailure.Operation == v1alpha1.OperationRecoverState
	})
	lift()

	after := ws.WaitReady()
	ws.ExpectNoChanges(after)
	ws.Expect(after.State).To(And(HaveField("Applies", BeEquivalentTo(1)), HaveField("Unsaved", BeNil())))
	ws.Expect(ws.ReadState(after.State.Location)).To(ContainSubstring(ws.Outputs()["id"]))
	ws.Expect(ws.Runs()).To(ContainElement(
		And(HaveField("Spec.Operation", v1alpha1.OperationRecoverState), HaveField("Status.Phase", v1alpha1.PhaseSucceeded))))
}

func TestStateThatSomebodyWroteMeanwhileIsNotOverwritten(t *testing.T) {
	t.Parallel()
	ws, lift := unsavedWorkspace(t)
	ws.Edit(func(s *Spec) { s.Suspend = true })
	location := ws.Wait("no run", func(s Status) bool { return s.ActiveRun == nil }).State.Location
	lift()
	theirs := ForeignState("theirs", 1)
	ws.WriteState(location, theirs)
	ws.Edit(func(s *Spec) { s.Suspend = false })
	ws.Reconcile()

	stuck := ws.Wait("a stall", func(s Status) bool { return Stalled(s) && s.ActiveRun == nil })
	ws.Expect(Ready(stuck).Message).To(ContainSubstring("DiscardUnsavedState"))
	ws.Expect(ws.ReadState(location)).To(Equal(theirs))

	ws.RunStateOperation("discard", v1alpha1.RunSpec{Operation: v1alpha1.OperationDiscardUnsavedState})
	// What only the discarded state held is unaccounted for.
	lacking := ws.Wait("a plan that waits", func(s Status) bool { return s.PendingPlan != nil })
	ws.Expect(lacking.Unaccounted.Resources).To(ConsistOf(HaveField("Address", "terraform_data.main")))
	ws.Edit(ApprovedInGit(lacking.PendingPlan.ID))
	ws.Expect(ws.WaitReady().State.Unsaved).To(BeNil())
	ws.Expect(ws.Outputs()).To(HaveKeyWithValue("id", "legacy"))
}
