package run

import (
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
)

// The checks of stopCause, in its order. A later one relies on the earlier ones to rule out a nil workspace or inputs.

func (f facts) pullRequestPlanDeleted() bool {
	return f.run.Spec.PullRequest != nil && kube.Deleting(f.run)
}

func (f facts) hasBegunToPlan() bool {
	return f.run.Status.Inputs != nil && !f.run.Spec.Operation.Maintains()
}

func (f facts) destroyCalledOff() bool {
	return f.run.Final() && (f.ws == nil || f.ws.Status.Destroy == nil || f.ws.Kept())
}

func (f facts) mustFinish() bool {
	return f.run.Final() || f.run.Status.Phase == v1alpha1.PhaseApplying
}

func (f facts) workspaceGoneOrDeleting() bool { return f.ws == nil || kube.Deleting(f.ws) }

func (f facts) driftCheckOutdated() bool {
	changeDue := f.ws.ReconcileRequested() || f.ws.Status.Fingerprint != f.run.Status.Inputs.Fingerprint
	return f.run.Spec.Operation == v1alpha1.OperationDriftCheck && changeDue
}

// The checks of decideWithJob and decideReported. The run has a Job.

func (f facts) podReported() bool { return f.run.Status.Job.Report != nil }

func (f facts) podNotConnected() bool { return f.run.Status.Job.PodUID == "" }

// stoppedBeforeApply reports whether the gate refused the plan, or the run was told to stop while it planned.
func (f facts) stoppedBeforeApply() bool {
	return f.run.Status.Failure != nil && f.run.Status.Phase == v1alpha1.PhasePlanning
}

func (f facts) succeededWithoutVerdict() bool {
	return f.run.Status.Plan == nil || !toldNotToApply(f.run.Status.Plan)
}

// The checks of decideQueued, in its order. The workspace exists.

func (f facts) plansForDeletedWorkspace() bool {
	return kube.Deleting(f.ws) && !f.run.Final() && !f.run.Spec.Operation.Maintains()
}

func (f facts) queuedDestroyCalledOff() bool {
	return f.run.Final() && f.ws.Status.ActiveRun.Is(f.run) && f.ws.Status.Destroy == nil
}

func (f facts) namesAnotherEnvironment() bool {
	return f.run.Spec.Environment != "" && f.run.Spec.Environment != f.ws.Spec.Environment
}

func (f facts) pinnedToOutdatedApply() bool {
	applied := f.ws.Status.LastApplied
	current := applied != nil && applied.Fingerprint == f.ws.Status.Fingerprint && !f.ws.ReconcileRequested()
	return f.run.Spec.Operation.Pinned() && !current
}

func (f facts) applyOrderWithdrawn() bool {
	return f.run.Trigger() == v1alpha1.TriggerOrdered && f.ws.Status.Hold.Ordered() == nil && f.ws.Status.ActiveRun.Is(f.run)
}

func (f facts) suspendedByWorkspace() bool { return f.run.Automatic() && f.ws.Spec.Suspend }

func (f facts) hasTurn() bool {
	return !f.run.Spec.Operation.Exclusive() || f.ws.Status.ActiveRun.Is(f.run)
}
