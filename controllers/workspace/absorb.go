package workspace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/checks"
	"github.com/loam-operator/loam/internal/rules/drift"
	"github.com/loam-operator/loam/internal/rules/gate"
)

const (
	firstRetry   = 10 * time.Second
	longestRetry = 15 * time.Minute
	// longestWait is for what is not the inputs' fault: a lock, a lost pod, or a backend that is down.
	longestWait = time.Minute
)

// mendedElsewhere are retried even though they need a person, because no watch would see the mending.
var mendedElsewhere = []problem.Reason{problem.AssumeRoleFailed, problem.StoreFull, problem.InternalError}

// absorb moves a finished run's result into the workspace's status, which is then the record: the run may be deleted.
func absorb(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) {
	status := &ws.Status
	status.ActiveRun = nil
	checks.Absorb(status, run)
	if run.Spec.Operation == v1alpha1.OperationDriftCheck {
		absorbCheck(status, run)
		return
	}
	if run.Spec.Operation.Maintains() {
		absorbMaintenance(status, run)
		return
	}
	absorbState(status, run)
	absorbFailedApply(status, run)
	absorbActions(status, run)
	orderEnded := absorbHeld(status.Hold, run)
	if run.Spec.Partial() {
		absorbPartial(ws, run)
		return
	}
	absorbApproval(status, run)
	correction := run.Spec.Operation == v1alpha1.OperationCorrect
	switch {
	case run.Applied():
		absorbApplied(ws, run)
		if err := actionsError(ws); err != nil && orderEnded {
			status.Hold.Result.Failure = new(conditions.Failure(err))
		}
	case orderEnded && !mayHaveChangedSomething(run):
		// The pull request tells of it, and the workspace is as it was.
	case run.Final() && run.Status.Phase == v1alpha1.PhaseSucceeded:
		status.LastFailure, status.FailedApply, status.FailedActions = nil, nil, nil
		status.Destroy = &v1alpha1.DestroyStatus{Done: true}
	case run.Final() && run.Status.Failure != nil:
		status.LastFailure = failedRun(status, run)
	case run.Status.Failure == nil:
		if run.Annotations[v1alpha1.CauseAnnotation] == requested && run.Status.StartedAt == nil {
			status.LastHandledReconcile = "" // The request still stands.
		}
		if correction {
			status.Drift.Next = v1alpha1.OperationDriftCheck
		}
	case correction && ws.UpToDate():
		status.Drift.Next, status.Drift.Failure = "", failureOf(run)
	case ws.UpToDate() && (run.Status.Phase == v1alpha1.PhaseCancelled || !run.Automatic()):
		// A person's run that touched nothing is that person's concern.
	case run.Spec.Operation != v1alpha1.OperationDestroy || mayHaveChangedSomething(run):
		status.LastFailure = failedRun(status, run)
	}
}

// absorbApplied records the run as the one whose code and values the infrastructure has.
func absorbApplied(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) {
	status, in := &ws.Status, run.Status.Inputs
	status.LastFailure, status.FailedApply, status.State.Edited = nil, nil, false
	status.LastApplied = &v1alpha1.AppliedRun{
		RunReference: run.Reference(), Commit: in.Commit, Unmerged: in.HeldBy != nil, OtherRef: run.Spec.Ref != nil,
		Fingerprint: in.Fingerprint, Time: *run.Status.FinishedAt,
		Engine: strings.TrimSpace(fmt.Sprint(in.Engine.Name, " ", run.Status.Job.Report.EngineVersion)),
	}
	if run.Spec.Operation == v1alpha1.OperationCorrect {
		drift.Corrected(ws)
	} else {
		status.Drift = v1alpha1.DriftStatus{Checks: status.Drift.Checks, CheckedAt: status.Drift.CheckedAt}
	}
}

// absorbPartial leaves the run's own fate to the person who made it. If it changed anything, the workspace's inputs get a fresh try.
func absorbPartial(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) {
	if !mayHaveChangedSomething(run) {
		return
	}
	ws.Status.LastFailure, ws.Status.StandingApproval = nil, nil
	wholeOfAnotherRef := run.Spec.Operation == v1alpha1.OperationApply && !run.Spec.Limited()
	if wholeOfAnotherRef && run.Status.Phase == v1alpha1.PhaseSucceeded {
		absorbApplied(ws, run)
	}
}

func absorbState(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	recorded, applyStarted, succeeded := &status.State, run.Status.ApplyStartedAt != nil, run.Status.Phase == v1alpha1.PhaseSucceeded
	var left *v1alpha1.StateVersion
	if job := run.Status.Job; job != nil && job.Report != nil {
		left = job.Report.State
	}
	if run.Status.Lock != nil || run.Status.Plan != nil {
		recorded.Lock = run.Status.Lock
	}
	if failure := run.Status.Failure; failure != nil && failure.Reason == string(problem.StateUnsaved) {
		recorded.Unsaved = &v1alpha1.UnsavedState{Run: run.Name, Over: left}
	}
	if applyStarted {
		recorded.Applies++
	}
	if (!succeeded || run.Spec.Partial()) && !mayHaveChangedSomething(run) {
		return
	}
	recorded.Written = recorded.Written || applyStarted
	status.LastAttempted, recorded.Location = new(run.Reference()), run.Status.Inputs.State.Location
	if left != nil && (succeeded || left.Lineage != "") {
		recorded.StateVersion = *left
	}
}

// beforeAnyChange are the ways in which an apply fails before it has begun its work.
var beforeAnyChange = []problem.Reason{problem.PlanStale, problem.StateLocked, problem.InitFailed, problem.EngineUnavailable, problem.ChecksumMismatch}

func mayHaveChangedSomething(run *v1alpha1.TerraformRun) bool {
	status := run.Status
	if status.ApplyStartedAt == nil || status.Job.PodUID == "" {
		return false
	}
	if status.Job.Report == nil || status.Job.Report.Failure == nil {
		return true
	}
	return !slices.Contains(beforeAnyChange, problem.Reason(status.Job.Report.Failure.Reason))
}

// absorbMaintenance leaves a person's failed run to that person. Only a failed recovery is the workspace's own trouble.
func absorbMaintenance(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	recorded := &status.State
	if run.Spec.Operation.Edits() {
		absorbEdit(recorded, run)
	}
	if run.Status.Phase != v1alpha1.PhaseSucceeded {
		if run.Spec.Operation == v1alpha1.OperationRecoverState && run.Status.Failure != nil && recorded.Unsaved != nil {
			recorded.Lock, status.LastFailure = run.Status.Lock, failedRun(status, run)
		}
		return
	}
	recorded.Lock, status.LastFailure = nil, nil
	switch run.Spec.Operation {
	case v1alpha1.OperationMoveState:
		recorded.Location, recorded.Unsaved = run.Status.Inputs.MoveTo, &v1alpha1.UnsavedState{Run: run.Name}
	case v1alpha1.OperationRecoverState:
		if left := run.Status.Job.Report.State; left != nil {
			recorded.StateVersion = *left
		}
		recorded.Unsaved, recorded.Edited = nil, true
	case v1alpha1.OperationDiscardUnsavedState:
		recorded.Unsaved, recorded.Edited = nil, true
	default:
		recorded.Edited = true
	}
}

// absorbEdit has a plan follow unless the state is known to be as it was. It leaves another lineage for the gate to judge.
func absorbEdit(recorded *v1alpha1.StateStatus, run *v1alpha1.TerraformRun) {
	job := run.Status.Job
	if job == nil || job.PodUID == "" {
		return
	}
	if run.Status.Lock != nil {
		recorded.Lock = run.Status.Lock
	}
	if job.Report == nil || job.Report.State == nil {
		recorded.Edited = true
		return
	}
	left := *job.Report.State
	recorded.Edited = recorded.Edited || left != recorded.StateVersion
	if run.Status.Phase == v1alpha1.PhaseSucceeded && left.Lineage == recorded.Lineage {
		recorded.StateVersion = left
	}
}

// absorbApproval keeps an approval whose plan never had its turn.
func absorbApproval(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	unused := run.Status.Phase == v1alpha1.PhaseSuperseded && run.Status.ApplyStartedAt == nil && !kube.Deleting(run)
	switch approval := run.Status.Approval; {
	case unused && gate.GivenOnRun(approval) && run.Status.Inputs.Fingerprint == status.Fingerprint:
		status.StandingApproval = approval
	case run.Status.Plan != nil:
		status.StandingApproval = nil
	}
}

// absorbCheck moves Ready only for a state that is gone or replaced: that is no routine finding.
func absorbCheck(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	status.Drift.CheckedAt, status.Drift.Next = run.Status.FinishedAt, ""
	switch run.Status.Phase {
	case v1alpha1.PhaseSucceeded:
		drift.Checked(&status.Drift, run.Status.Plan)
	case v1alpha1.PhaseFailed:
		status.Drift.Failure = failureOf(run)
		if reason := problem.Reason(run.Status.Failure.Reason); reason == problem.StateMissing || reason == problem.StateChanged {
			status.LastFailure = failedRun(status, run)
		}
	}
}

func failureOf(run *v1alpha1.TerraformRun) *v1alpha1.Failure {
	failure := *run.Status.Failure
	failure.Message = fmt.Sprintf("run %s: %s", run.Name, failure.Message)
	return &failure
}

// absorbLost closes the account of a run that vanished, finalizer and all. It may have applied anything.
func absorbLost(status *v1alpha1.WorkspaceStatus) {
	status.State.Applies++
	status.State.Written = true
	status.LastAttempted, status.ActiveRun = status.ActiveRun, nil
	if order := status.Hold.Ordered(); order != nil {
		status.Hold.Code, status.Hold.Applied = new(order.PullRequestCode), false
	}
}

// failedRun works the next attempt out from status alone, so that a restart neither resets nor skips the delay.
func failedRun(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) *v1alpha1.FailedRun {
	failed := &v1alpha1.FailedRun{Failure: *run.Status.Failure, Run: run.Name, Operation: run.Spec.Operation, Fingerprint: status.Fingerprint, Attempts: 1}
	if in := run.Status.Inputs; in != nil {
		failed.Fingerprint, failed.Settings = in.Fingerprint, in.Settings
	} else {
		failed.Transient = true // Its inputs could not be gathered, and the workspace's own look at them has the last word.
	}
	failed.Transient = failed.Transient || slices.Contains(mendedElsewhere, problem.Reason(failed.Reason))
	if last := status.LastFailure; last != nil && last.Fingerprint == failed.Fingerprint {
		failed.Attempts = last.Attempts + 1
	}
	if failed.Transient {
		failed.RetryAt = new(metav1.NewTime(run.Status.FinishedAt.Add(retryDelay(failed))))
	}
	return failed
}

func retryDelay(failed *v1alpha1.FailedRun) time.Duration {
	longest := longestRetry
	if reason := problem.Reason(failed.Reason); reason == problem.StateLocked || reason == problem.Interrupted || failed.Operation.Maintains() {
		longest = longestWait
	}
	return min(firstRetry<<min(failed.Attempts-1, 16), longest)
}
