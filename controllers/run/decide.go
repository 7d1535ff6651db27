package run

import (
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/gate"
)

func decide(f facts) step {
	switch {
	case f.run.Status.Phase.HasJob():
		return decideWithJob(f)
	case stopCause(f) != nil:
		return ended(f, *stopCause(f))
	case kube.Deleting(f.run):
		return superseded("the run was deleted before it applied anything")
	case f.mustYield:
		return superseded("the run made way for one that a person asked for")
	case f.run.Status.Phase == v1alpha1.PhaseAwaitingApproval:
		return decideWaiting(f)
	}
	return decideQueued(f)
}

const (
	inputsFirst      = "the workspace has inputs that are not applied, and those come first"
	calledOff        = "the destroy was called off"
	workspaceDeleted = "the workspace is being deleted"
)

// stopCause says why a run should end early, if it should. The first check that holds decides.
func stopCause(f facts) *v1alpha1.Failure {
	supersede := func(why string) *v1alpha1.Failure {
		return &v1alpha1.Failure{Reason: v1alpha1.ReasonSuperseded, Message: why}
	}
	switch {
	case f.run.Spec.Cancel:
		return &v1alpha1.Failure{
			Reason:  string(problem.Cancelled),
			Message: "the run was cancelled; set the loam.dev/reconcile annotation on the workspace for a new one",
		}
	case f.pullRequestPlanDeleted():
		return supersede("the pull request no longer needs this plan")
	case !f.hasBegunToPlan():
		return nil
	case f.destroyCalledOff():
		return supersede(calledOff)
	case f.mustFinish():
		return nil
	case f.workspaceGoneOrDeleting():
		return supersede(workspaceDeleted)
	case f.driftCheckOutdated():
		return supersede("the check made way for a change")
	}
	return nil
}

// decideQueued ends a run that has not started, keeps it waiting or begins it. The first check that holds decides.
func decideQueued(f facts) step {
	switch {
	case f.ws == nil:
		return failedWith(problem.New(problem.WorkspaceNotFound,
			"there is no TerraformWorkspace %q in namespace %s; see `kubectl get tfws`, and create another run",
			f.run.Spec.Workspace, f.run.Namespace))
	case f.plansForDeletedWorkspace():
		return superseded(workspaceDeleted)
	case f.queuedDestroyCalledOff():
		return superseded(calledOff)
	case f.namesAnotherEnvironment():
		return failedWith(problem.New(problem.NotAllowed,
			"spec.environment is %q, but the workspace is in %q; create another run", f.run.Spec.Environment, f.ws.Spec.Environment))
	case f.env == nil:
		return failedWith(problem.New(problem.EnvironmentNotFound, "there is no TerraformEnvironment %q", f.ws.Spec.Environment))
	case f.pinnedToOutdatedApply():
		return superseded(inputsFirst)
	case f.applyOrderWithdrawn():
		return superseded("the pull request's apply was called off")
	case f.suspendedByWorkspace():
		return superseded("the workspace was suspended")
	case f.env.Spec.Suspend:
		return in(v1alpha1.PhaseQueued, conditions.Waiting, v1alpha1.ReasonSuspended, "%s", gate.Suspension(false, f.ws, f.env))
	case f.hasTurn():
		return begin(f)
	case f.ws.Status.ActiveRun != nil:
		return queued("waiting for run %s to end", f.ws.Status.ActiveRun.Run)
	}
	return queued("waiting for its turn")
}

// ended ends a run that did not succeed. An outdated plan is no failure: a new one follows at once.
func ended(f facts, failure v1alpha1.Failure) step {
	switch {
	case failure.Reason == string(problem.StateUnsaved):
		return failed(failure) // Even after a cancel, the workspace must learn that the state was not saved.
	case f.run.Spec.Cancel:
		failure.Reason = string(problem.Cancelled)
		failure.Transient = false
		next := failed(failure)
		next.phase = v1alpha1.PhaseCancelled
		return next
	case failure.Reason == v1alpha1.ReasonSuperseded || failure.Reason == string(problem.PlanStale):
		return superseded(failure.Message)
	}
	return failed(failure)
}
