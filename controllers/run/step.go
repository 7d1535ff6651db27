package run

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/job"
)

// step is the run's next state.
type step struct {
	phase   v1alpha1.RunPhase
	summary conditions.Summary
	failure *v1alpha1.Failure
	// verdict answers the Job that waits at the gate.
	verdict runjob.Verdict
	// approval is the one that the gate has accepted.
	approval *v1alpha1.Approval
	// start asks for a Job.
	start runjob.Task
	// replace deletes the Job, so that it is created again with a new deadline.
	replace bool
	// perform asks for an operation that the manager does itself.
	perform bool
	// lost is set when the Job's pod has ended for Kubernetes, and is not proven dead.
	lost bool
	// queued is set while the run waits for a place in the queue.
	queued bool
	// after is when to reconcile again, if nothing happens first.
	after time.Duration
}

func in(phase v1alpha1.RunPhase, health conditions.Health, reason, format string, args ...any) step {
	return step{phase: phase, summary: conditions.Summary{Health: health, Reason: reason, Message: fmt.Sprintf(format, args...)}}
}

func queued(format string, args ...any) step {
	return in(v1alpha1.PhaseQueued, conditions.Working, v1alpha1.ReasonQueued, format, args...)
}

func succeeded(reason, format string, args ...any) step {
	return in(v1alpha1.PhaseSucceeded, conditions.Ready, reason, format, args...)
}

func superseded(why string) step {
	return in(v1alpha1.PhaseSuperseded, conditions.Stalled, v1alpha1.ReasonSuperseded, "%s", why)
}

// failed ends the run. Only its workspace tries again, with another run.
func failed(failure v1alpha1.Failure) step {
	next := in(v1alpha1.PhaseFailed, conditions.Stalled, failure.Reason, "%s", failure.Message)
	next.failure = &failure
	return next
}

func failedWith(err error) step { return failed(conditions.Failure(err)) }

// unchanged leaves the run as it is.
func unchanged(run *v1alpha1.TerraformRun) step {
	return step{phase: run.Status.Phase, summary: conditions.Read(run.Status.Conditions), failure: run.Status.Failure}
}

// record writes the step into the run's status.
func (s step) record(f facts) {
	status, now := &f.run.Status, metav1.NewTime(f.now)
	if s.start != "" {
		status.Job = &v1alpha1.RunJob{
			Name: job.Name(f.run, s.start), Task: s.start, RequestedAt: now, Deadline: metav1.NewTime(f.now.Add(f.ws.JobTimeout())),
		}
	}
	if s.replace {
		status.Job.Deadline = metav1.NewTime(f.now.Add(f.ws.JobTimeout()))
	}
	if s.verdict != "" {
		status.Plan.Verdict = s.verdict
	}
	// A plan that waits loses an approval that is taken back.
	if s.approval != nil || s.summary.Reason == v1alpha1.ReasonAwaitingApproval {
		status.Approval = s.approval
	}
	stamp := func(at **metav1.Time, reached bool) {
		if reached && *at == nil {
			*at = &now
		}
	}
	stamp(&status.StartedAt, s.phase.HasJob())
	stamp(&status.ApplyStartedAt, s.phase == v1alpha1.PhaseApplying)
	stamp(&status.FinishedAt, s.phase.Finished())
	if !s.phase.HasJob() {
		status.Progress = ""
	}
	status.Phase = s.phase
	status.Failure = s.failure
	status.ObservedGeneration = f.run.Generation
	conditions.Summarise(&status.Conditions, f.run.Generation, s.summary)
}
