package workspace

import (
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/drift"
)

const transientRetry = 5 * time.Second

// step is what to do and to say. At most one of start, admit and release is set.
type step struct {
	summary conditions.Summary
	// start asks for a new run.
	start *request
	// admit makes a queued run the active one.
	admit *v1alpha1.TerraformRun
	// release removes a deleted workspace's finalizer.
	release bool
	// wake is when to look again, if nothing happens first.
	wake time.Time
}

// request is a run that is due.
type request struct {
	operation v1alpha1.Operation
	trigger   v1alpha1.Trigger
}

func (s step) wakeBy(t time.Time) step {
	if s.wake.IsZero() || t.Before(s.wake) {
		s.wake = t
	}
	return s
}

// A check returns the next step, or nil to leave the decision to the checks after it.
type check func(facts) *step

func firstStep(f facts, checks []check, otherwise func(facts) step) step {
	for _, check := range checks {
		if next := check(f); next != nil {
			return *next
		}
	}
	return otherwise(f)
}

func decide(f facts) step {
	if kube.Deleting(f.ws) {
		return firstStep(f, deletionChecks, decideDestroy)
	}
	next := decideRun(f)
	if f.inputs != nil {
		next = next.wakeBy(nextPoll(f))
	}
	if !f.promotesAt.IsZero() {
		next = next.wakeBy(f.promotesAt)
	}
	for _, err := range []error{f.inputsErr, f.outputsErr} {
		if fault := problem.From(err); fault != nil && fault.Transient && !fault.Reason.Awaited() {
			next = next.wakeBy(f.now.Add(transientRetry))
		} else if fault != nil {
			next = next.wakeBy(f.now.Add(f.ws.PollInterval()))
		}
	}
	return next
}

// nextPoll counts from the repository's last look-up, so that its workspaces wake together and share the next.
func nextPoll(f facts) time.Time {
	if due := f.inputs.CheckedAt.Add(f.ws.PollInterval()); due.After(f.now) {
		return due.Add(time.Millisecond)
	}
	return f.now.Add(f.ws.PollInterval())
}

func decideRun(f facts) step {
	if f.active != nil && f.active.Spec.Operation != v1alpha1.OperationDriftCheck {
		return step{summary: ofRun(f.active)}
	}
	earlier := findRun(f, func(run *v1alpha1.TerraformRun) bool { return !run.BelongsTo(f.ws) && run.Status.Phase.HasJob() })
	if earlier != nil {
		return step{summary: working(v1alpha1.ReasonQueued, "waiting for run %s, of an earlier workspace of this name, to end", earlier.Name)}
	}
	next := firstStep(f, []check{unresolvedInputs, heldByPullRequest, applyDue, driftChecksPaused}, decideDrift)
	if f.ws.Status.State.Unsaved != nil && f.env != nil && f.successor == nil {
		next = decideRecovery(f)
	}
	// An active drift check keeps other runs waiting, but does not affect the workspace's conditions.
	if f.active != nil {
		return step{summary: next.summary}
	}
	if queued := queuedRun(f); queued != nil {
		return step{summary: next.summary, admit: queued, wake: next.wake}
	}
	return next
}

// unresolvedInputs leaves an applied workspace Ready through a transient error, such as a git outage: no change is known.
func unresolvedInputs(f facts) *step {
	fault := problem.From(f.inputsErr)
	if fault == nil {
		return nil
	}
	outage := fault.Transient && fault.Reason != problem.DependencyNotReady
	if outage && f.ws.UpToDate() && currentFailure(f) == nil {
		return &step{summary: settled(f)}
	}
	return &step{summary: conditions.OfError(f.inputsErr)}
}

func applyDue(f facts) *step {
	switch failure := currentFailure(f); {
	case f.ws.ReconcileRequested():
		return attempt(f, nil, &request{v1alpha1.OperationApply, v1alpha1.TriggerRequested})
	case failure != nil:
		return attempt(f, failure, &request{retryOf(f.ws, failure), v1alpha1.Trigger("run " + failure.Run + " failed")})
	case f.ws.Status.LastApplied == nil:
		return attempt(f, nil, &request{v1alpha1.OperationApply, "the workspace has not been applied yet"})
	case !f.ws.UpToDate():
		return attempt(f, nil, &request{v1alpha1.OperationApply, "the inputs or the state changed"})
	}
	return nil
}

func driftChecksPaused(f facts) *step {
	if suspendedOrEnvironmentNotReady(f) == nil {
		return nil
	}
	return &step{summary: settled(f)}
}

// decideRecovery comes before all else: a plan without the unsaved state would create its resources again.
func decideRecovery(f facts) step {
	failure := f.ws.Status.LastFailure
	if failure != nil && failure.Operation != v1alpha1.OperationRecoverState {
		failure = nil
	}
	cause := "run " + f.ws.Status.State.Unsaved.Run + " left a state that is not in place"
	return *attempt(f, failure, &request{v1alpha1.OperationRecoverState, v1alpha1.Trigger(cause)})
}

// attempt starts a run that is due, unless its last failure, a suspension, the environment or a dependency makes it wait.
func attempt(f facts, failure *v1alpha1.FailedRun, due *request) *step {
	if failure != nil && !mayRetry(f, failure) {
		return failed(failure)
	}
	if blocked := suspendedOrEnvironmentNotReady(f); blocked != nil {
		return blocked
	}
	if f.upstreamErr != nil && due.operation == v1alpha1.OperationApply {
		return &step{summary: conditions.OfError(f.upstreamErr)}
	}
	return &step{start: due, summary: working(v1alpha1.ReasonQueued, "a run is due: %s", due.trigger)}
}

func mayRetry(f facts, failure *v1alpha1.FailedRun) bool {
	edited := failure.Settings != "" && failure.Settings != inputs.Settings(f.ws, f.env)
	retryDue := failure.RetryAt != nil && !f.now.Before(failure.RetryAt.Time)
	return edited || f.ws.ReconcileRequested() || retryDue
}

// retryOf retries a failed correction as a correction while the inputs are those applied, so that it changes only what drifted.
func retryOf(ws *v1alpha1.TerraformWorkspace, failure *v1alpha1.FailedRun) v1alpha1.Operation {
	inputsApplied := ws.Status.LastApplied != nil && ws.Status.LastApplied.Fingerprint == ws.Status.Fingerprint
	if failure.Operation == v1alpha1.OperationCorrect && inputsApplied {
		return v1alpha1.OperationCorrect
	}
	return v1alpha1.OperationApply
}

func decideDrift(f facts) step {
	next := step{summary: settled(f)}
	action := f.ws.Spec.Drift.Action
	due := drift.NextCheck(f.ws)
	correctionDue := action == v1alpha1.DriftCorrect && f.ws.Status.Drift.Next == v1alpha1.OperationCorrect
	checkDue := f.ws.Status.Drift.Next == v1alpha1.OperationDriftCheck || !f.now.Before(due)
	switch {
	case action == v1alpha1.DriftIgnore:
	case correctionDue && len(drift.Correctable(f.ws)) > 0:
		next.start = &request{v1alpha1.OperationCorrect, "a drift check found differences"}
	case checkDue:
		next.start = &request{v1alpha1.OperationDriftCheck, "a drift check is due"}
	default:
		next.wake = due
	}
	return next
}

// currentFailure is the last failure, if the inputs are still those that failed.
func currentFailure(f facts) *v1alpha1.FailedRun {
	if failure := f.ws.Status.LastFailure; failure != nil && failure.Fingerprint == f.ws.Status.Fingerprint {
		return failure
	}
	return nil
}

func queuedRun(f facts) *v1alpha1.TerraformRun {
	return findRun(f, func(run *v1alpha1.TerraformRun) bool {
		unstarted := run.Status.Phase == "" || run.Status.Phase == v1alpha1.PhaseQueued
		permitted := run.Spec.Operation.Maintains() || f.ws.Status.State.Unsaved == nil
		return unstarted && permitted && run.Spec.Operation.Exclusive() && run.BelongsTo(f.ws) && !kube.Deleting(run)
	})
}

func findRun(f facts, matches func(*v1alpha1.TerraformRun) bool) *v1alpha1.TerraformRun {
	for i := range f.runs {
		if matches(&f.runs[i]) {
			return &f.runs[i]
		}
	}
	return nil
}
