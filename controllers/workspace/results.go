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
	// longestWait caps the delay after a failure that the inputs did not cause: a lock, a lost pod, or a backend that is down.
	longestWait = time.Minute
)

// fixedOutsideCluster are retried even though they need a person, because no watch would see the fix.
var fixedOutsideCluster = []problem.Reason{problem.AssumeRoleFailed, problem.StoreFull, problem.InternalError}

// recordResult moves a finished run's result into the workspace's status, which is then the record: the run may be deleted.
func recordResult(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) {
	status := &ws.Status
	status.ActiveRun = nil
	checks.RecordResult(status, run)
	if run.Spec.Operation == v1alpha1.OperationDriftCheck {
		recordDriftCheck(status, run)
		return
	}
	if run.Spec.Operation.Maintains() {
		recordMaintenance(status, run)
		return
	}
	recordState(status, run)
	recordFailedApply(status, run)
	recordActions(status, run)
	orderEnded := recordHeldRun(status.Hold, run)
	if run.Spec.Partial() {
		recordPartialRun(ws, run)
		return
	}
	recordApproval(status, run)
	recordOutcome(ws, run, orderEnded)
}

// recordOutcome records what a run of the whole workspace means for lastApplied and lastFailure. The first case that matches wins.
func recordOutcome(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun, orderEnded bool) {
	status := &ws.Status
	correction := run.Spec.Operation == v1alpha1.OperationCorrect
	var (
		orderChangedNothing = orderEnded && !mayHaveChangedSomething(run)
		finalDestroyDone    = run.Final() && run.Status.Phase == v1alpha1.PhaseSucceeded
		finalDestroyFailed  = run.Final() && run.Status.Failure != nil
		endedWithoutFailure = run.Status.Failure == nil
		correctionFailed    = correction && ws.UpToDate()
		cancelledOrManual   = ws.UpToDate() && (run.Status.Phase == v1alpha1.PhaseCancelled || !run.Automatic())
		concernsWorkspace   = run.Spec.Operation != v1alpha1.OperationDestroy || mayHaveChangedSomething(run)
	)
	switch {
	case run.Applied():
		recordApplied(ws, run)
		if err := actionsError(ws); err != nil && orderEnded {
			status.Hold.Result.Failure = new(conditions.Failure(err))
		}
	case orderChangedNothing:
		// The pull request's comment reports it, and the workspace is as it was.
	case finalDestroyDone:
		status.LastFailure, status.FailedApply, status.FailedActions = nil, nil, nil
		status.Destroy = &v1alpha1.DestroyStatus{Done: true}
	case finalDestroyFailed:
		status.LastFailure = failedRun(status, run)
	case endedWithoutFailure:
		if run.Trigger() == v1alpha1.TriggerRequested && run.Status.StartedAt == nil {
			status.LastHandledReconcile = "" // The request still stands.
		}
		if correction {
			status.Drift.Next = v1alpha1.OperationDriftCheck
		}
	case correctionFailed:
		status.Drift.Next = ""
		status.Drift.Failure = failureOf(run)
	case cancelledOrManual:
		// The workspace is still up to date, so only the run shows the failure.
	case concernsWorkspace:
		status.LastFailure = failedRun(status, run)
	}
}

// recordApplied records the run as the one whose code and values the infrastructure has.
func recordApplied(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) {
	status := &ws.Status
	in := run.Status.Inputs
	status.LastFailure, status.FailedApply = nil, nil
	status.State.Edited = false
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

// recordPartialRun keeps a partial run's failure off the workspace. If the run changed anything, the workspace's inputs are tried again.
func recordPartialRun(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) {
	if !mayHaveChangedSomething(run) {
		return
	}
	ws.Status.LastFailure, ws.Status.StandingApproval = nil, nil
	wholeOfAnotherRef := run.Spec.Operation == v1alpha1.OperationApply && !run.Spec.Limited()
	if wholeOfAnotherRef && run.Status.Phase == v1alpha1.PhaseSucceeded {
		recordApplied(ws, run)
	}
}

func recordState(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	recorded := &status.State
	applyStarted := run.Status.ApplyStartedAt != nil
	succeeded := run.Status.Phase == v1alpha1.PhaseSucceeded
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
	appliedWhole := succeeded && !run.Spec.Partial()
	if !appliedWhole && !mayHaveChangedSomething(run) {
		return
	}
	recorded.Written = recorded.Written || applyStarted
	status.LastAttempted = new(run.Reference())
	recorded.Location = run.Status.Inputs.State.Location
	if left != nil && (succeeded || left.Lineage != "") {
		recorded.StateVersion = *left
	}
}

// beforeAnyChange are the ways in which an apply fails before it has begun its work.
var beforeAnyChange = []problem.Reason{
	problem.PlanStale, problem.StateLocked, problem.InitFailed, problem.EngineUnavailable, problem.ChecksumMismatch,
}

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

// recordMaintenance records a run that works on the state. Of the failures, only that of a recovery becomes the workspace's.
func recordMaintenance(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	recorded := &status.State
	if run.Spec.Operation.Edits() {
		recordStateEdit(recorded, run)
	}
	if run.Status.Phase != v1alpha1.PhaseSucceeded {
		if run.Spec.Operation == v1alpha1.OperationRecoverState && run.Status.Failure != nil && recorded.Unsaved != nil {
			recorded.Lock = run.Status.Lock
			status.LastFailure = failedRun(status, run)
		}
		return
	}
	recorded.Lock = nil
	status.LastFailure = nil
	switch run.Spec.Operation {
	case v1alpha1.OperationMoveState:
		recorded.Location = run.Status.Inputs.MoveTo
		recorded.Unsaved = &v1alpha1.UnsavedState{Run: run.Name}
		return
	case v1alpha1.OperationRecoverState:
		if left := run.Status.Job.Report.State; left != nil {
			recorded.StateVersion = *left
		}
		recorded.Unsaved = nil
	case v1alpha1.OperationDiscardUnsavedState:
		recorded.Unsaved = nil
	}
	recorded.Edited = true
}

// recordStateEdit marks the state as edited, which causes a plan, unless it is known to be unchanged.
// A new lineage is not recorded, so that the gate sees that the state was replaced.
func recordStateEdit(recorded *v1alpha1.StateStatus, run *v1alpha1.TerraformRun) {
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

// recordApproval keeps an approval whose plan was superseded before its apply started.
func recordApproval(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	unused := run.Status.Phase == v1alpha1.PhaseSuperseded && run.Status.ApplyStartedAt == nil && !kube.Deleting(run)
	switch approval := run.Status.Approval; {
	case unused && gate.GivenOnRun(approval) && run.Status.Inputs.Fingerprint == status.Fingerprint:
		status.StandingApproval = approval
	case run.Status.Plan != nil:
		status.StandingApproval = nil
	}
}

// recordDriftCheck records a drift check. It affects Ready only if the state is missing or was replaced.
func recordDriftCheck(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	status.Drift.CheckedAt = run.Status.FinishedAt
	status.Drift.Next = ""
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

// recordLostRun records an active run that was deleted, its finalizer removed, before its result was read. It may have applied anything.
func recordLostRun(status *v1alpha1.WorkspaceStatus) {
	status.State.Applies++
	status.State.Written = true
	status.LastAttempted = status.ActiveRun
	status.ActiveRun = nil
	if order := status.Hold.Ordered(); order != nil {
		status.Hold.Code = new(order.PullRequestCode)
		status.Hold.Applied = false
	}
}

// failedRun works the next attempt out from status alone, so that a restart neither resets nor skips the delay.
func failedRun(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) *v1alpha1.FailedRun {
	failed := &v1alpha1.FailedRun{
		Failure: *run.Status.Failure, Run: run.Name, Operation: run.Spec.Operation, Fingerprint: status.Fingerprint, Attempts: 1,
	}
	if in := run.Status.Inputs; in != nil {
		failed.Fingerprint, failed.Settings = in.Fingerprint, in.Settings
	} else {
		failed.Transient = true // Its inputs could not be gathered, so the workspace resolves them again and reports any error itself.
	}
	failed.Transient = failed.Transient || slices.Contains(fixedOutsideCluster, problem.Reason(failed.Reason))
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
	reason := problem.Reason(failed.Reason)
	if reason == problem.StateLocked || reason == problem.Interrupted || failed.Operation.Maintains() {
		longest = longestWait
	}
	return min(firstRetry<<min(failed.Attempts-1, 16), longest)
}
