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
	case f.inTheWay:
		return superseded("the run made way for one that a person asked for")
	case f.run.Status.Phase == v1alpha1.PhaseAwaitingApproval:
		return decideWaiting(f)
	}
	return decideQueued(f)
}

// stopCause says why a run should end early, if it should. A drift check makes way for any change.
func stopCause(f facts) *v1alpha1.Failure {
	switch in := f.run.Status.Inputs; {
	case f.run.Spec.Cancel:
		return &v1alpha1.Failure{Reason: string(problem.Cancelled), Message: "the run was cancelled; set the loam.dev/reconcile annotation on the workspace for a new one"}
	case f.run.Spec.PullRequest != nil && kube.Deleting(f.run):
		return &v1alpha1.Failure{Reason: v1alpha1.ReasonSuperseded, Message: "the pull request no longer needs this plan"}
	case in == nil || f.run.Spec.Operation.Maintains():
		return nil
	case f.run.Final() && (f.ws == nil || f.ws.Status.Destroy == nil || f.ws.Kept()):
		return &v1alpha1.Failure{Reason: v1alpha1.ReasonSuperseded, Message: calledOff}
	case f.run.Final() || f.run.Status.Phase == v1alpha1.PhaseApplying:
		return nil
	case f.ws == nil || kube.Deleting(f.ws):
		return &v1alpha1.Failure{Reason: v1alpha1.ReasonSuperseded, Message: "the workspace is being deleted"}
	case f.run.Spec.Operation == v1alpha1.OperationDriftCheck && (f.ws.ReconcileRequested() || f.ws.Status.Fingerprint != in.Fingerprint):
		return &v1alpha1.Failure{Reason: v1alpha1.ReasonSuperseded, Message: "the check made way for a change"}
	}
	return nil
}

func decideQueued(f facts) step {
	switch {
	case f.ws == nil:
		return failedWith(problem.New(problem.WorkspaceNotFound,
			"there is no TerraformWorkspace %q in namespace %s; see `kubectl get tfws`, and create another run", f.run.Spec.Workspace, f.run.Namespace))
	case kube.Deleting(f.ws) && !f.run.Final() && !f.run.Spec.Operation.Maintains():
		return superseded("the workspace is being deleted")
	case f.run.Final() && f.ws.Status.ActiveRun.Is(f.run) && f.ws.Status.Destroy == nil:
		return superseded(calledOff)
	case f.run.Spec.Environment != "" && f.run.Spec.Environment != f.ws.Spec.Environment:
		return failedWith(problem.New(problem.NotAllowed, "spec.environment is %q, but the workspace is in %q; create another run", f.run.Spec.Environment, f.ws.Spec.Environment))
	case f.env == nil:
		return failedWith(problem.New(problem.EnvironmentNotFound, "there is no TerraformEnvironment %q", f.ws.Spec.Environment))
	case f.run.Spec.Operation.Pinned() && !mayPin(f):
		return superseded(inputsFirst)
	case f.run.Annotations[v1alpha1.CauseAnnotation] == v1alpha1.CauseOrdered && f.ws.Status.Hold.Ordered() == nil && f.ws.Status.ActiveRun.Is(f.run):
		return superseded("the pull request's apply was called off")
	case f.run.Automatic() && f.ws.Spec.Suspend:
		return superseded("the workspace was suspended")
	case f.env.Spec.Suspend:
		return in(v1alpha1.PhaseQueued, conditions.Waiting, v1alpha1.ReasonSuspended, "%s", gate.Suspension(false, f.ws, f.env))
	case !f.run.Spec.Operation.Exclusive() || f.ws.Status.ActiveRun.Is(f.run):
		return begin(f)
	case f.ws.Status.ActiveRun != nil:
		return queued("waiting for run %s to end", f.ws.Status.ActiveRun.Run)
	}
	return queued("waiting for its turn")
}

const (
	inputsFirst = "the workspace has inputs that are not applied, and those come first"
	calledOff   = "the destroy was called off"
)

func mayPin(f facts) bool {
	applied := f.ws.Status.LastApplied
	return applied != nil && applied.Fingerprint == f.ws.Status.Fingerprint && !f.ws.ReconcileRequested()
}

// ended ends a run that did not succeed. An outdated plan is no failure: a new one follows at once.
func ended(f facts, failure v1alpha1.Failure) step {
	switch {
	case failure.Reason == string(problem.StateUnsaved):
	case f.run.Spec.Cancel:
		failure.Reason, failure.Transient = string(problem.Cancelled), false
		next := failed(failure)
		next.phase = v1alpha1.PhaseCancelled
		return next
	case failure.Reason == v1alpha1.ReasonSuperseded || failure.Reason == string(problem.PlanStale):
		return superseded(failure.Message)
	}
	return failed(failure)
}
