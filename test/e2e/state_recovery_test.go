package e2e

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestStateVersionsAreListedAndRestored(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": identified("1")})
	ws := w.workspace("app", polled, unattended)
	first := ws.waitReady().State.Versions
	w.Expect(first).NotTo(BeEmpty())
	wanted, id := first[len(first)-1], ws.outputs()["id"]
	second := ws.waitApplied(w.repo.push(files{"app/main.tf": identified("2")}))
	w.Expect(second.State.Versions).To(ContainElements(wanted, HaveField("Version", BeNumerically(">", wanted.Version))))

	ws.maintain("restore", v1alpha1.RunSpec{Operation: v1alpha1.OperationRestoreState, StateVersion: wanted.Version})
	plan := ws.waitAskingBecause("went back")
	w.must(plan.approve(w.user("approver"), plan.id))
	ws.waitNextRun(second)
	w.Expect(ws.outputs()).To(Equal(data{"id": id, "value": "2"}))
}

func TestStateMovesToS3AndBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": identified("1")})
	var bucket *v1alpha1.Backend
	env := w.environment("dev", "dev", func(e *envSpec) { bucket, e.Backend = e.Backend, nil })
	ws := w.workspace("app", inEnvironment(env), polled)
	before := ws.waitReady()
	embedded, id := before.State.Location, ws.outputs()["id"]
	move := func(name string, to *v1alpha1.Backend) string {
		w.editEnvironment(env, func(e *envSpec) { e.Backend = to })
		w.Expect(ready(ws.waitReason(problem.StateMoved)).Message).To(ContainSubstring("MoveState"))
		ws.maintain(name, v1alpha1.RunSpec{Operation: v1alpha1.OperationMoveState})
		after := ws.waitNextRun(before)
		ws.expectNoChanges(after)
		w.Expect(after.State).To(And(HaveField("Lineage", before.State.Lineage), HaveField("Unsaved", BeNil())))
		w.Expect(ws.outputs()).To(HaveKeyWithValue("id", id))
		return after.State.Location
	}

	w.Expect(w.readState(move("there", bucket))).To(ContainSubstring(id))
	// The copy that stayed behind is now out of date.
	before = ws.waitApplied(w.repo.push(files{"app/main.tf": identified("2")}))
	w.Expect(move("back", nil)).To(Equal(embedded))
}

// unsavedWorkspace has applied, but could not write its state. lift mends the bucket.
func unsavedWorkspace(t *testing.T) (ws *workspace, lift func()) {
	w := newWorld(t, files{"app/main.tf": identified(`"old"`)})
	lift = w.fault(control.Fault{Service: control.S3, Method: http.MethodPut, KeySuffix: w.namespace + "/app.tfstate", Status: http.StatusForbidden})
	ws = w.workspace("app", w.inBucket())
	stopped := ws.wait("an unsaved state", func(s status) bool { return s.State.Unsaved != nil && ready(s).Reason == string(problem.StateUnsaved) })
	w.Expect(stopped.LastApplied).To(BeNil())
	return ws, lift
}

func TestStateThatCouldNotBeWrittenIsWrittenBack(t *testing.T) {
	t.Parallel()
	ws, lift := unsavedWorkspace(t)
	ws.wait("a failed recovery", func(s status) bool {
		return s.LastFailure != nil && s.LastFailure.Operation == v1alpha1.OperationRecoverState
	})
	lift()

	after := ws.waitReady()
	ws.expectNoChanges(after)
	ws.Expect(after.State).To(And(HaveField("Applies", BeEquivalentTo(1)), HaveField("Unsaved", BeNil())))
	ws.Expect(ws.readState(after.State.Location)).To(ContainSubstring(ws.outputs()["id"]))
	ws.Expect(ws.runs()).To(ContainElement(And(HaveField("Spec.Operation", v1alpha1.OperationRecoverState), HaveField("Status.Phase", v1alpha1.PhaseSucceeded))))
}

func TestStateThatSomebodyWroteMeanwhileIsNotOverwritten(t *testing.T) {
	t.Parallel()
	ws, lift := unsavedWorkspace(t)
	ws.edit(func(s *spec) { s.Suspend = true })
	location := ws.wait("no run", func(s status) bool { return s.ActiveRun == nil }).State.Location
	lift()
	theirs := foreignState("theirs", 1)
	ws.writeState(location, theirs)
	ws.edit(func(s *spec) { s.Suspend = false })
	ws.reconcile()

	stuck := ws.wait("a stall", func(s status) bool { return stalled(s) && s.ActiveRun == nil })
	ws.Expect(ready(stuck).Message).To(ContainSubstring("DiscardUnsavedState"))
	ws.Expect(ws.readState(location)).To(Equal(theirs))

	ws.maintain("discard", v1alpha1.RunSpec{Operation: v1alpha1.OperationDiscardUnsavedState})
	// What only the discarded state held is unaccounted for.
	lacking := ws.wait("a plan that waits", func(s status) bool { return s.PendingPlan != nil })
	ws.Expect(lacking.Unaccounted.Resources).To(ConsistOf(HaveField("Address", "terraform_data.main")))
	ws.edit(approvedInGit(lacking.PendingPlan.ID))
	ws.Expect(ws.waitReady().State.Unsaved).To(BeNil())
	ws.Expect(ws.outputs()).To(HaveKeyWithValue("id", "legacy"))
}
