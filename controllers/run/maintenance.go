package run

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/state"
)

// longestSession is how long a pod can go on after the gateway has stopped serving it.
const longestSession = time.Hour

func embedded(location string) bool { return strings.HasPrefix(location, v1alpha1.EmbeddedStateScheme) }

// perform does the operations that need no engine.
func (r *Reconciler) perform(ctx context.Context, f facts) error {
	if _, err := r.Resolver.Environment(ctx, f.ws); err != nil {
		return err
	}
	location := f.ws.Status.State.Location
	if location == "" {
		return problem.New(problem.StateMissing, "the workspace has no state location yet; see its Ready condition")
	}
	if err := r.Claims.Claim(ctx, location, f.run.WorkspaceKey()); err != nil {
		return err
	}
	ctx, end := memory.Blobs.Begin(ctx, f.run.Namespace)
	defer end()
	return handlerOf(f.run).perform(ctx, r.State, location, f.run.Spec)
}

// noteLostPod keeps other runs off the state for as long as a pod on a lost node could still work on it.
// Embedded state has no lock, so there only an apply matters.
func (r *Reconciler) noteLostPod(ctx context.Context, f facts) error {
	status := f.run.Status
	location := status.Inputs.State.Location
	if f.run.Spec.Operation.ReadOnly() || embedded(location) && status.Phase != v1alpha1.PhaseApplying {
		return nil
	}
	return r.State.NoteLostPod(ctx, location, state.LostPod{Name: status.Job.Pod, Until: f.now.Add(longestSession)})
}

// checkStateWritable stops a run that writes while a lost pod may hold the state, or an earlier run's unsaved state is not written back.
func (r *Reconciler) checkStateWritable(ctx context.Context, f facts, location string) error {
	operation := f.run.Spec.Operation
	if operation.ReadOnly() || stateHandlers[operation].unblocks {
		return nil
	}
	lost, lostErr := r.State.LostPod(ctx, location)
	unsaved, unsavedErr := r.State.Rescued(ctx, location)
	switch err := errors.Join(lostErr, unsavedErr); {
	case err != nil:
		return err
	case lost != nil && f.now.Before(lost.Until):
		f.run.Status.Lock = &v1alpha1.StateLock{ID: lost.LockID(), Holder: "pod " + lost.Name}
		return problem.Retry(problem.StateLocked, "pod %s was lost with its node, and may be at work until %s. Loam waits until then; "+
			"if the machine is certainly off, create an Unlock run with the lockID %s",
			lost.Name, lost.Until.UTC().Format(time.RFC3339), lost.LockID())
	case unsaved != nil && !stateHandlers[operation].writesUnsaved:
		return problem.Retry(problem.StateUnsaved, "an earlier run left a state that is not at %s yet; Loam writes that first", location)
	}
	return nil
}
