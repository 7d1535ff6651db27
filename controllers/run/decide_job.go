package run

import (
	"cmp"
	"strings"
	"time"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/gate"
)

func planning(f facts) step {
	next := in(v1alpha1.PhasePlanning, conditions.Working, v1alpha1.ReasonPlanning, "planning commit %.12s", f.run.Status.Inputs.Commit)
	if changed := f.run.Status.Inputs.Changed; len(changed) > 0 {
		next.summary.Message += "; changed: " + strings.Join(changed, ", ")
	}
	return next
}

func applying(run *v1alpha1.TerraformRun) step {
	plan := run.Status.Plan
	return in(v1alpha1.PhaseApplying, conditions.Working, v1alpha1.ReasonApplying, "applying plan %s (%s)", plan.ID, gate.Counts(plan))
}

// decideWithJob follows a run whose Job is starting, working or done. The first check that holds decides.
func decideWithJob(f facts) step {
	switch {
	case unjudgeable(f.run):
		return ended(f, conditions.Failure(problem.Retry(problem.Interrupted,
			"the run's pod is of an earlier release of Loam, whose plans the gate cannot judge. "+
				"Nothing was applied, and the next run plans afresh")))
	case f.podReported():
		return decideReported(f)
	case f.podNotConnected() && stopCause(f) != nil:
		return ended(f, *stopCause(f))
	case f.podNotConnected():
		return decideStarting(f)
	case f.job.Ended:
		return interrupted(f)
	case atGate(f.run):
		return decidePlanned(f)
	}
	return running(f)
}

// unjudgeable reports whether the Job waits for a verdict on changes that it did not take from the whole JSON plan.
func unjudgeable(run *v1alpha1.TerraformRun) bool {
	plan := run.Status.Plan
	changesWithoutFormat := plan != nil && plan.HasChanges && plan.Format == ""
	return run.Status.Phase == v1alpha1.PhasePlanning && changesWithoutFormat && !toldNotToApply(plan)
}

// toldNotToApply reports whether the gate has told the Job to store the plan or to finish.
func toldNotToApply(plan *v1alpha1.Plan) bool {
	return plan.Verdict == runjob.VerdictStore || plan.Verdict == runjob.VerdictFinish
}

// running lets the Job go on. A failure in status makes the gateway tell it to stop.
func running(f facts) step {
	next := planning(f)
	switch {
	case f.run.Spec.Operation.Maintains():
		next = handlerOf(f.run).working(f.run)
	case f.run.Status.Phase == v1alpha1.PhaseApplying:
		next = applying(f.run)
	}
	if f.job.Detail != "" {
		next.after = lostNodeCheck
	}
	next.failure = cmp.Or(f.run.Status.Failure, stopCause(f))
	if f.run.Spec.Cancel {
		next.summary.Message += "; cancelled, and waiting for the engine to stop"
	}
	return next
}

// slowStart is how long a pod may take before status says what delays it.
const slowStart = 5 * time.Second

func decideStarting(f facts) step {
	waited := min(f.now.Sub(f.run.Status.Job.RequestedAt.Time), f.now.Sub(f.leadingSince))
	detail := f.job.Detail
	if detail == "" || f.job.GaveUp {
		detail = "it runs, but has not reached the gateway; check DNS and network policies"
	}
	switch {
	case f.env == nil:
		return superseded("the workspace is gone")
	case f.jobExists && f.job.Ended && !f.job.GaveUp:
		return failedWith(problem.Retry(problem.PodNotStarted, "the run's pod ended before it reached the gateway: %s", detail))
	case f.jobExists && waited >= f.startDeadline:
		return failedWith(problem.Retry(problem.PodNotStarted, "the run's pod did not start within %s: %s", f.startDeadline, detail))
	}
	next := running(f)
	next.after = slowStart
	next.replace = f.jobExists && f.job.GaveUp
	if f.jobExists && waited >= slowStart {
		next.summary.Message += "; waiting for the pod: " + detail
	}
	return next
}

func interrupted(f facts) step {
	consequence := "Nothing was applied"
	if f.run.Status.Phase == v1alpha1.PhaseApplying {
		consequence = protocol.AfterAKill
	}
	cause := problem.Retry(problem.Interrupted, "the run ended without a result: %s. %s", f.job.Detail, consequence)
	next := ended(f, conditions.Failure(cause))
	next.lost = !f.job.Dead
	return next
}

// decideReported acts on the pod's final report. The first check that holds decides.
func decideReported(f facts) step {
	status := f.run.Status
	switch plan := status.Plan; {
	case f.stoppedBeforeApply():
		return ended(f, *status.Failure)
	case status.Job.Report.Failure != nil:
		return ended(f, *status.Job.Report.Failure)
	case status.Phase == v1alpha1.PhaseMaintaining:
		return handlerOf(f.run).done(f.run)
	case status.Phase == v1alpha1.PhaseApplying:
		return succeeded(v1alpha1.ReasonApplied, "applied plan %s: %s", plan.ID, plan.Done())
	case f.succeededWithoutVerdict():
		return failedWith(problem.Retry(problem.InternalError, "the run's pod reported success before the gate had judged its plan"))
	case plan.Verdict == runjob.VerdictStore:
		return planStored(f)
	case plan.HasChanges:
		return succeeded(v1alpha1.ReasonPlanned, "planned: %s", gate.Counts(plan))
	}
	return succeeded(v1alpha1.ReasonNoChanges, "nothing to change")
}
