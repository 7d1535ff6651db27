package run

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/storage/state"
)

func TestEveryOperationThatMakesNoPlanHasAHandler(t *testing.T) {
	for _, operation := range v1alpha1.Operations() {
		t.Run(string(operation), func(t *testing.T) {
			g := NewWithT(t)
			found, known := stateHandlers[operation]
			g.Expect(known).To(Equal(operation.Maintains()))
			if !known {
				return
			}
			startsJob := found.task != "" || operation.Inspects() || operation.Edits()
			g.Expect(startsJob || found.perform != nil).To(BeTrue(), "neither a Job nor the manager does it")
			g.Expect(found.working != nil).To(Equal(startsJob))
			g.Expect(found.needsNoEngine != nil).To(Equal(found.task != "" && found.perform != nil))
			g.Expect(found.done).NotTo(BeNil())
		})
	}
}

func TestHowAnOperationBegins(t *testing.T) {
	const s3 = "s3://bucket/key"
	inManager := step{perform: true}
	inJob := func(task runjob.Task) step { return step{phase: v1alpha1.PhaseMaintaining, start: task} }
	for _, tc := range []struct {
		spec     v1alpha1.RunSpec
		location string
		want     step
	}{
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationDestroy}, s3, step{phase: v1alpha1.PhasePlanning, start: runjob.TaskPlan}},
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationUnlock, LockID: "1"}, s3, inJob(runjob.TaskUnlock)},
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationUnlock, LockID: "1"}, render.Embedded + "://team/web", inManager},
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationUnlock, LockID: state.LostPodPrefix + "pod"}, s3, inManager},
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationMoveState}, render.Embedded + "://team/web", inJob(runjob.TaskPull)},
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationRecoverState}, s3, inJob(runjob.TaskPush)},
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationRestoreState}, s3, inManager},
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationDiscardUnsavedState}, s3, inManager},
		{v1alpha1.RunSpec{Operation: v1alpha1.OperationImport, State: &v1alpha1.StateRequest{}}, s3, inJob("Import")},
	} {
		f := facts{run: &v1alpha1.TerraformRun{Spec: tc.spec}, ws: &v1alpha1.TerraformWorkspace{}}
		f.ws.Status.State.Location = tc.location
		NewWithT(t).Expect(begin(f)).To(Equal(tc.want), "%s at %s", tc.spec.Operation, tc.location)
	}
}
