package run

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/state"
)

// longestSession is how long a pod can go on after the gateway has stopped serving it.
const longestSession = time.Hour

func embedded(location string) bool { return strings.HasPrefix(location, render.Embedded+"://") }

// begin is the first step of a run whose turn it is.
func begin(f facts) step {
	if f.run.Spec.State != nil {
		return step{phase: v1alpha1.PhaseMaintaining, start: v1alpha1.JobTask(f.run.Spec.Operation)}
	}
	switch f.run.Spec.Operation {
	case v1alpha1.OperationRestoreState, v1alpha1.OperationDiscardUnsavedState:
		return step{perform: true}
	case v1alpha1.OperationUnlock:
		if strings.HasPrefix(f.run.Spec.LockID, state.LostPodPrefix) || embedded(f.ws.Status.State.Location) {
			return step{perform: true}
		}
		return step{phase: v1alpha1.PhaseMaintaining, start: v1alpha1.TaskUnlock}
	case v1alpha1.OperationMoveState:
		return step{phase: v1alpha1.PhaseMaintaining, start: v1alpha1.TaskPull}
	case v1alpha1.OperationRecoverState:
		return step{phase: v1alpha1.PhaseMaintaining, start: v1alpha1.TaskPush}
	}
	return step{phase: v1alpha1.PhasePlanning, start: v1alpha1.TaskPlan}
}

func maintaining(run *v1alpha1.TerraformRun) step {
	location := run.Status.Inputs.State.Location
	switch run.Spec.Operation {
	case v1alpha1.OperationRecoverState:
		return in(v1alpha1.PhaseMaintaining, conditions.Working, string(problem.StateUnsaved), "writing the kept copy of the state to %s", location)
	case v1alpha1.OperationRemoveFromState, v1alpha1.OperationMoveInState, v1alpha1.OperationPushState:
		return in(v1alpha1.PhaseMaintaining, conditions.Working, v1alpha1.ReasonMaintaining, "changing the state at %s", location)
	case v1alpha1.OperationMoveState, v1alpha1.OperationListResources, v1alpha1.OperationPullState, v1alpha1.OperationImport:
		return in(v1alpha1.PhaseMaintaining, conditions.Working, v1alpha1.ReasonMaintaining, "reading the state at %s", location)
	}
	return in(v1alpha1.PhaseMaintaining, conditions.Working, v1alpha1.ReasonMaintaining, "freeing lock %s of %s", run.Spec.LockID, location)
}

func maintained(run *v1alpha1.TerraformRun) step {
	switch run.Spec.Operation {
	case v1alpha1.OperationRecoverState:
		return succeeded(v1alpha1.ReasonMaintained, "the state is in place at %s", run.Status.Inputs.State.Location)
	case v1alpha1.OperationMoveState:
		return succeeded(v1alpha1.ReasonMaintained, "the state was read, and the next run writes it to %s", run.Status.Inputs.MoveTo)
	case v1alpha1.OperationRestoreState:
		return succeeded(v1alpha1.ReasonMaintained, "version %d is the state again", run.Spec.StateVersion)
	case v1alpha1.OperationDiscardUnsavedState:
		return succeeded(v1alpha1.ReasonMaintained, "the unsaved state is set aside")
	case v1alpha1.OperationRemoveFromState, v1alpha1.OperationMoveInState, v1alpha1.OperationPushState:
		return succeeded(v1alpha1.ReasonMaintained, "the state is changed, and a plan follows")
	case v1alpha1.OperationListResources, v1alpha1.OperationPullState, v1alpha1.OperationImport:
		return succeeded(v1alpha1.ReasonMaintained, "answered, and nothing was changed")
	}
	return succeeded(v1alpha1.ReasonMaintained, "lock %s is freed", run.Spec.LockID)
}

// perform does the operations that need no engine.
func (r *Reconciler) perform(ctx context.Context, f facts) error {
	if _, err := r.Resolver.Environment(ctx, f.ws); err != nil {
		return err
	}
	location, spec := f.ws.Status.State.Location, f.run.Spec
	if location == "" {
		return problem.New(problem.StateMissing, "the workspace has no state location yet; see its Ready condition")
	}
	if err := r.Claims.Claim(ctx, location, f.run.WorkspaceKey()); err != nil {
		return err
	}
	ctx, end := memory.Blobs.Begin(ctx, f.run.Namespace)
	defer end()
	switch spec.Operation {
	case v1alpha1.OperationRestoreState:
		return r.State.Restore(ctx, location, spec.StateVersion)
	case v1alpha1.OperationDiscardUnsavedState:
		return r.State.DiscardRescued(ctx, location)
	}
	return r.State.ForgetLostPod(ctx, location, spec.LockID)
}

// noteLostPod keeps other runs off the state for as long as a pod on a lost node could still work on it.
// Embedded state has no lock, so there only an apply matters.
func (r *Reconciler) noteLostPod(ctx context.Context, f facts) error {
	status := f.run.Status
	location := status.Inputs.State.Location
	if f.run.Spec.Operation.ReadOnly() || embedded(location) && status.Phase != v1alpha1.PhaseApplying {
		return nil
	}
	return r.State.NoteLostPod(ctx, location, state.LostPod{Name: status.Job.Pod, Until: f.now.Add(longestSession)})
}

// checkFitForUse stops a run on a state that a lost pod may hold, or whose newest version is not in place.
func (r *Reconciler) checkFitForUse(ctx context.Context, f facts, location string) error {
	operation := f.run.Spec.Operation
	if operation.ReadOnly() || operation == v1alpha1.OperationUnlock {
		return nil
	}
	lost, lostErr := r.State.LostPod(ctx, location)
	unsaved, unsavedErr := r.State.Rescued(ctx, location)
	switch err := errors.Join(lostErr, unsavedErr); {
	case err != nil:
		return err
	case lost != nil && f.now.Before(lost.Until):
		f.run.Status.Lock = &v1alpha1.StateLock{ID: lost.LockID(), Holder: "pod " + lost.Name}
		return problem.Retry(problem.StateLocked, "pod %s was lost with its node, and may be at work until %s. Loam waits until then; "+
			"if the machine is certainly off, create an Unlock run with the lockID %s", lost.Name, lost.Until.UTC().Format(time.RFC3339), lost.LockID())
	case unsaved != nil && operation != v1alpha1.OperationRecoverState:
		return problem.Retry(problem.StateUnsaved, "an earlier run left a state that is not at %s yet; Loam writes that first", location)
	}
	return nil
}
