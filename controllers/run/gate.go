package run

import (
	"time"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/rules/gate"
)

// judge asks the gate about the plan. ready is false while the workspace's status lags behind its spec.
func judge(f facts) (decision gate.Decision, ready bool) {
	switch {
	case f.ws == nil || f.env == nil || kube.Deleting(f.ws) && !f.run.Final():
		return gate.Decision{Outcome: gate.Supersede, Reason: v1alpha1.ReasonSuperseded, Message: workspaceDeleted}, true
	case f.ws.Status.ObservedGeneration != f.ws.Generation:
		return gate.Decision{}, false
	}
	return gate.Decide(gate.Facts{Now: f.now, Run: f.run, Workspace: f.ws, Environment: f.env, Settings: inputs.Settings(f.ws, f.env)}), true
}

// decidePlanned answers the Job that has planned and waits.
func decidePlanned(f facts) step {
	decision, ready := judge(f)
	next := running(f)
	switch {
	case next.failure != nil || decision.Outcome == gate.Done:
		next.verdict = runjob.VerdictFinish
	case !ready:
	case decision.Outcome == gate.Open:
		next = applying(f.run)
		next.verdict = runjob.VerdictApply
		next.approval = decision.Approval
	case decision.Outcome == gate.Wait:
		next.verdict = runjob.VerdictStore
	default:
		// The Job still has a plan to show and a log to send, so the refusal waits in status until it has.
		next.verdict = runjob.VerdictFinish
		next.failure = &v1alpha1.Failure{Reason: decision.Reason, Message: decision.Message}
	}
	return next
}

// planStored moves the run to AwaitingApproval. If the gate no longer says to wait, the next reconcile acts on that.
func planStored(f facts) step {
	if decision, ready := judge(f); ready && decision.Outcome == gate.Wait {
		return waiting(f, decision)
	}
	return in(v1alpha1.PhaseAwaitingApproval, conditions.Working, v1alpha1.ReasonPlanned, "plan %s is stored", f.run.Status.Plan.ID)
}

func decideWaiting(f facts) step {
	decision, ready := judge(f)
	switch {
	case !ready:
		return unchanged(f.run)
	case decision.Outcome == gate.Open:
		next := applying(f.run)
		next.start = runjob.TaskApply
		next.approval = decision.Approval
		return next
	case decision.Outcome == gate.Wait:
		return waiting(f, decision)
	}
	return ended(f, v1alpha1.Failure{Reason: decision.Reason, Message: decision.Message})
}

func waiting(f facts, decision gate.Decision) step {
	next := in(v1alpha1.PhaseAwaitingApproval, conditions.Waiting, decision.Reason, "%s", decision.Message)
	next.approval = decision.Approval
	next.after = max(decision.Until.Sub(f.now), time.Millisecond)
	return next
}
