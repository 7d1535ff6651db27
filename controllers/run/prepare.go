package run

import (
	"cmp"
	"context"
	"fmt"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
)

// prepare makes the writes that must come before the step is in status. If one fails, or the queue is full, it replaces the step.
func (r *Reconciler) prepare(ctx context.Context, f facts, next *step) error {
	if next.start != "" {
		if admitted, why := r.Queue.Enter(f.run, f.env); !admitted {
			*next = waitForRoom(f, why)
			return nil
		}
	}
	var err error
	switch {
	case next.perform:
		*next = handlerOf(f.run).done(f.run)
		err = r.perform(ctx, f)
	case next.start != "":
		err = r.prepareJob(ctx, f, next)
	case next.lost:
		err = r.noteLostPod(ctx, f)
	case unsavedStateWritten(f, *next):
		err = r.State.DropRescued(ctx, f.run.Status.Inputs.State.Location)
	case firstUseOfState(f, *next):
		err = r.useState(ctx, f)
	}
	// A run that is yet to start ends on any error, which frees its place and puts the cause in status. Later ones try again.
	unstarted := f.run.Status.StartedAt == nil
	if err != nil && (unstarted || !problem.Is(err, problem.InternalError)) {
		*next = ended(f, conditions.Failure(err))
		err = nil
	}
	if next.start != "" {
		next.after = slowStart
	}
	return err
}

// prepareJob fetches from git before the Job exists, so that no pod keeps a place in the queue while it waits for git.
func (r *Reconciler) prepareJob(ctx context.Context, f facts, next *step) error {
	task := next.start
	appliesStoredPlan := task == runjob.TaskApply
	fetch := r.recordInputs
	if appliesStoredPlan {
		fetch = r.fetchPlannedSource
	}
	keptPlace, err := r.keepingPlace(ctx, f, fetch)
	switch {
	case appliesStoredPlan && problem.Is(err, problem.GitUnavailable):
		*next = waitForRoom(f, fmt.Sprintf("plan %s may be applied, and waits for its source: %v", f.run.Status.Plan.ID, err))
		next.queued = false
		next.after = sourceRetry
	case err != nil:
		return err
	case !keptPlace:
		f.run.Status.Inputs = f.recorded.Inputs
		_, why := r.Queue.Enter(f.run, f.env) // If there is a place, the queue wakes the run, which then decides on fresh facts.
		*next = waitForRoom(f, cmp.Or(why, "git has answered"))
	case !appliesStoredPlan:
		*next = running(f)
		next.start = task
	case firstUseOfState(f, *next):
		return r.useState(ctx, f)
	}
	return nil
}

func (r *Reconciler) useState(ctx context.Context, f facts) error {
	return r.Claims.Use(ctx, f.run.Status.Inputs.State.Location, f.run.WorkspaceKey(), f.run.Status.Inputs.Environment)
}

func waitForRoom(f facts, why string) step {
	next := queued("%s", why)
	if f.run.Status.Phase == v1alpha1.PhaseAwaitingApproval {
		next.phase = v1alpha1.PhaseAwaitingApproval
	}
	next.queued = true
	return next
}

func unsavedStateWritten(f facts, next step) bool {
	return next.phase == v1alpha1.PhaseSucceeded && stateHandlers[f.run.Spec.Operation].writesUnsaved
}

// firstUseOfState reports whether the step applies to, or takes over, a state that the workspace has not used before.
func firstUseOfState(f facts, next step) bool {
	opens := next.phase == v1alpha1.PhaseApplying && f.run.Status.Phase != v1alpha1.PhaseApplying
	endsAfterPlan := next.phase == v1alpha1.PhaseSucceeded && f.run.Status.Phase == v1alpha1.PhasePlanning
	adopts := endsAfterPlan && !f.run.Spec.Operation.ReadOnly() && !f.run.Spec.Partial()
	return (opens || adopts) && !f.run.Status.Inputs.State.InUse()
}
