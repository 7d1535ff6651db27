package run

import (
	"context"
	"strings"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/state"
)

// stateHandler carries out an operation that makes no plan, in a Job or in the manager.
type stateHandler struct {
	// task is what the Job does. A run with spec.state needs none here: its task is named after its operation.
	task runjob.Task
	// working is the run's status while its Job works.
	working func(*v1alpha1.TerraformRun) step
	// perform does the operation in the manager, where it needs no engine.
	perform func(ctx context.Context, states state.Embedded, location string, spec v1alpha1.RunSpec) error
	// needsNoEngine chooses perform over task, for an operation that has both.
	needsNoEngine func(facts) bool
	// done is the run's status once it has succeeded.
	done func(*v1alpha1.TerraformRun) step

	// currentCode runs on the branch's code, instead of that of the last attempted apply.
	currentCode bool
	// unblocks runs even while a lost pod or an unsaved state keeps other runs from writing.
	unblocks bool
	// writesUnsaved runs although there is an unsaved state, and drops Loam's copy of it on success.
	writesUnsaved bool
	// movesState claims the state's new location first, and copies the record of creates there on success.
	movesState bool
}

// stateHandlers has a row for each operation that Maintains. For one that plans, the zero value is right: every option is off.
var stateHandlers = map[v1alpha1.Operation]stateHandler{
	v1alpha1.OperationUnlock: {
		task: runjob.TaskUnlock, working: freeingLock, perform: forgetLostPod, needsNoEngine: loamsOwnLock, done: lockFreed, unblocks: true,
	},
	v1alpha1.OperationMoveState:           {task: runjob.TaskPull, working: readingState, done: stateMoved, movesState: true},
	v1alpha1.OperationRecoverState:        {task: runjob.TaskPush, working: recoveringState, done: stateRecovered, writesUnsaved: true},
	v1alpha1.OperationRestoreState:        {perform: restoreVersion, done: versionRestored},
	v1alpha1.OperationDiscardUnsavedState: {perform: discardUnsaved, done: unsavedDiscarded},
	v1alpha1.OperationListResources:       {working: readingState, done: answered},
	v1alpha1.OperationPullState:           {working: readingState, done: answered},
	v1alpha1.OperationImport:              {working: readingState, done: answered, currentCode: true},
	v1alpha1.OperationRemoveFromState:     {working: editingState, done: stateEdited},
	v1alpha1.OperationMoveInState:         {working: editingState, done: stateEdited},
	v1alpha1.OperationPushState:           {working: editingState, done: stateEdited},
}

// handlerOf falls back on Unlock's, so that an operation from a newer CRD does not crash the manager.
func handlerOf(run *v1alpha1.TerraformRun) stateHandler {
	if found, known := stateHandlers[run.Spec.Operation]; known {
		return found
	}
	return stateHandlers[v1alpha1.OperationUnlock]
}

// begin is the first step of a run whose turn it is.
func begin(f facts) step {
	found, known := stateHandlers[f.run.Spec.Operation]
	switch {
	case f.run.Spec.State != nil:
		return step{phase: v1alpha1.PhaseMaintaining, start: runjob.Task(f.run.Spec.Operation)}
	case !known:
		return step{phase: v1alpha1.PhasePlanning, start: runjob.TaskPlan}
	case found.perform != nil && (found.task == "" || found.needsNoEngine(f)):
		return step{perform: true}
	}
	return step{phase: v1alpha1.PhaseMaintaining, start: found.task}
}

// loamsOwnLock reports whether the run frees a lock that only Loam knows of, and no backend.
func loamsOwnLock(f facts) bool {
	return strings.HasPrefix(f.run.Spec.LockID, state.LostPodPrefix) || embedded(f.ws.Status.State.Location)
}

func forgetLostPod(ctx context.Context, states state.Embedded, location string, spec v1alpha1.RunSpec) error {
	return states.ForgetLostPod(ctx, location, spec.LockID)
}

func restoreVersion(ctx context.Context, states state.Embedded, location string, spec v1alpha1.RunSpec) error {
	return states.Restore(ctx, location, spec.StateVersion)
}

func discardUnsaved(ctx context.Context, states state.Embedded, location string, _ v1alpha1.RunSpec) error {
	return states.DiscardRescued(ctx, location)
}

func maintaining(run *v1alpha1.TerraformRun, reason, doing string) step {
	return in(v1alpha1.PhaseMaintaining, conditions.Working, reason, "%s %s", doing, run.Status.Inputs.State.Location)
}

func freeingLock(run *v1alpha1.TerraformRun) step {
	return maintaining(run, v1alpha1.ReasonMaintaining, "freeing lock "+run.Spec.LockID+" of")
}

func readingState(run *v1alpha1.TerraformRun) step {
	return maintaining(run, v1alpha1.ReasonMaintaining, "reading the state at")
}

func editingState(run *v1alpha1.TerraformRun) step {
	return maintaining(run, v1alpha1.ReasonMaintaining, "changing the state at")
}

func recoveringState(run *v1alpha1.TerraformRun) step {
	return maintaining(run, string(problem.StateUnsaved), "writing the kept copy of the state to")
}

func lockFreed(run *v1alpha1.TerraformRun) step {
	return succeeded(v1alpha1.ReasonMaintained, "lock %s is freed", run.Spec.LockID)
}

func stateMoved(run *v1alpha1.TerraformRun) step {
	return succeeded(v1alpha1.ReasonMaintained, "the state was read, and the next run writes it to %s", run.Status.Inputs.MoveTo)
}

func stateRecovered(run *v1alpha1.TerraformRun) step {
	return succeeded(v1alpha1.ReasonMaintained, "the state is in place at %s", run.Status.Inputs.State.Location)
}

func versionRestored(run *v1alpha1.TerraformRun) step {
	return succeeded(v1alpha1.ReasonMaintained, "version %d is the state again", run.Spec.StateVersion)
}

func unsavedDiscarded(*v1alpha1.TerraformRun) step {
	return succeeded(v1alpha1.ReasonMaintained, "the unsaved state is set aside")
}

func stateEdited(*v1alpha1.TerraformRun) step {
	return succeeded(v1alpha1.ReasonMaintained, "the state is changed, and a plan follows")
}

func answered(*v1alpha1.TerraformRun) step {
	return succeeded(v1alpha1.ReasonMaintained, "answered, and nothing was changed")
}
