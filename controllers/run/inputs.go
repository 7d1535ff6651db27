package run

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/store"
)

// gathered are a run's inputs, and where they are from.
type gathered struct {
	inputs.Inputs
	snapshot []byte
	// from is the run that recorded them, or nil for the current ones.
	from *v1alpha1.RunReference
}

// recordInputs resolves and records the run's inputs just before it starts, so that a burst of commits gives one run of the newest.
func (r *Reconciler) recordInputs(ctx context.Context, f facts) error {
	ctx, end := memory.Code.Begin(ctx, f.run.Namespace) // The inputs and the snapshot are held until they are saved.
	defer end()
	ws, operation := f.ws, f.run.Spec.Operation
	env, err := r.Resolver.Environment(ctx, ws)
	if err != nil {
		return err
	}
	in, err := r.gather(ctx, f, env)
	if err != nil {
		return err
	}
	// The workspace checked its dependencies when it made the run. The commit may be newer by now, so check them again.
	if f.run.Automatic() && operation == v1alpha1.OperationApply {
		if _, err := r.Graph.Pending(ctx, ws, time.Time{}); problem.Is(err, problem.DependencyNotReady) {
			return problem.Retry(problem.PlanStale, "%v", err)
		}
	}
	fixed := &v1alpha1.RunInputs{
		WorkspaceUID: ws.UID, Environment: env.Name, Commit: in.Commit, Fingerprint: in.Fingerprint,
		Settings: inputs.Settings(ws, env), Engine: in.Engine, State: ws.Status.State, PinnedTo: in.from,
	}
	fixed.State.Location = in.Backend.Location
	fixed.State.Lock, fixed.State.Versions = nil, nil
	f.run.Status.Inputs = fixed
	notePullRequest(f)

	claim := r.Claims.Claim
	if f.run.Spec.PullRequest != nil {
		claim = r.Claims.Check
	}
	if err := claim(ctx, in.Backend.Location, f.run.WorkspaceKey()); err != nil {
		return err
	}
	if err := r.checkStateWritable(ctx, f, in.Backend.Location); err != nil {
		return err
	}
	switch {
	case stateHandlers[operation].movesState:
		fixed.MoveTo, err = r.claimDestination(ctx, f, env)
	case operation.Pinned() && in.Fingerprint != ws.Status.LastApplied.Fingerprint:
		err = problem.Retry(problem.PlanStale, inputsFirst)
	case operation.Pinned():
		err = r.pin(ctx, f, &in.Inputs)
	}
	if err != nil {
		return err
	}
	if err := r.fetchSource(ctx, f, in.Inputs); err != nil {
		return err
	}
	return r.save(ctx, f, in)
}

func (r *Reconciler) save(ctx context.Context, f facts, in gathered) (err error) {
	if f.run.Spec.Operation.Converges() {
		if err := r.Budget.Admit(ctx, int64(len(in.snapshot))); err != nil {
			return err
		}
	}
	if err := r.compareWithPast(ctx, f, &in.Inputs); err != nil {
		return err
	}
	own := r.Records.Of(f.run)
	if in.snapshot != nil {
		err = own.SaveArtifact(ctx, records.Snapshot, in.snapshot)
	}
	return errors.Join(err, own.SaveInputs(ctx, in.Inputs))
}

// gather picks the run's inputs. A final destroy and most state operations use those of the last attempted apply,
// because the branch or the Secrets may be gone.
func (r *Reconciler) gather(ctx context.Context, f facts, env *v1alpha1.TerraformEnvironment) (gathered, error) {
	operation := f.run.Spec.Operation
	usesRecorded := f.run.Final() || operation.Maintains() && !stateHandlers[operation].currentCode
	if !usesRecorded {
		return r.current(ctx, f, env)
	}
	in, err := r.recorded(ctx, f.ws)
	if errors.Is(err, store.ErrNotFound) || problem.Is(err, problem.StoreCorrupt) {
		return r.current(ctx, f, env)
	}
	if err == nil && f.run.Final() && f.ws.Status.Destroy.Mended {
		// In another region a destroy would find no resources, and report success.
		if repaired, failed := r.current(ctx, f, env); failed == nil && repaired.Region == in.Region {
			return repaired, nil
		}
	}
	return in, err
}

func (r *Reconciler) current(ctx context.Context, f facts, env *v1alpha1.TerraformEnvironment) (gathered, error) {
	// The workspace has just fetched for Loam's own runs. A person's run fetches again, to see their latest push.
	notBefore := f.now
	if f.run.Automatic() {
		notBefore = time.Time{}
	}
	resolved, err := r.resolve(ctx, f, env, notBefore)
	if err != nil {
		return gathered{}, err
	}
	in := gathered{Inputs: resolved.Inputs}
	in.Targets, in.Limited = f.run.Spec.Targets, f.run.Spec.Limited()
	if operation := f.run.Spec.Operation; !operation.ReadOnly() && !operation.Maintains() {
		in.snapshot, err = resolved.Snapshot()
	}
	return in, err
}

func (r *Reconciler) recorded(ctx context.Context, ws *v1alpha1.TerraformWorkspace) (gathered, error) {
	// A limited run left most resources as the run before it made them, so its inputs are only the last resort.
	in, err := r.firstRecorded(ctx, ws, false)
	if errors.Is(err, store.ErrNotFound) {
		return r.firstRecorded(ctx, ws, true)
	}
	return in, err
}

func (r *Reconciler) firstRecorded(ctx context.Context, ws *v1alpha1.TerraformWorkspace, limited bool) (gathered, error) {
	for _, run := range ws.PastRuns() {
		past := r.Records.OfPast(ws, run)
		in, err := past.Inputs(ctx)
		matches := in.Backend.Location == ws.Status.State.Location && in.Limited == limited
		if errors.Is(err, store.ErrNotFound) || err == nil && !matches {
			continue
		}
		if err != nil {
			return gathered{}, err
		}
		in.Recorded = true
		in.Ignore, in.Targets = nil, nil
		snapshot, err := past.Artifact(ctx, records.Snapshot)
		return gathered{Inputs: in, snapshot: snapshot, from: &run}, err
	}
	return gathered{}, store.ErrNotFound
}

// claimDestination finds where the settings now put the state.
func (r *Reconciler) claimDestination(ctx context.Context, f facts, env *v1alpha1.TerraformEnvironment) (string, error) {
	unplaced := f.ws.DeepCopy()
	unplaced.Status.State = v1alpha1.StateStatus{Origin: f.ws.Status.State.Origin}
	resolved, err := r.Resolver.Resolve(ctx, unplaced, env, f.now)
	if err != nil {
		return "", err
	}
	destination := resolved.Backend.Location
	if destination == f.ws.Status.State.Location {
		return "", problem.New(problem.StateMoved, "the state is already at %s; first change the backend or the key, then move it", destination)
	}
	return destination, r.Claims.Use(ctx, destination, f.run.WorkspaceKey(), env.Name)
}

// pin makes a drift check or a correction use the provider and module versions of the last apply.
// It also limits a correction to the resources that may be corrected.
func (r *Reconciler) pin(ctx context.Context, f facts, in *inputs.Inputs) error {
	f.run.Status.Inputs.PinnedTo = &f.ws.Status.LastApplied.RunReference
	in.Ignore = f.ws.Spec.Drift.Ignore
	if f.run.Spec.Operation != v1alpha1.OperationCorrect {
		return nil
	}
	addresses, err := r.Records.Addresses(ctx, f.ws)
	if err != nil {
		return err
	}
	var sure bool
	in.Ignore, in.Targets, sure = addresses.Correction(f.ws)
	if !sure {
		return problem.Retry(problem.PlanStale, "a new drift check has to say what to correct")
	}
	return nil
}

const maxRetiredSecrets = 100

// compareWithPast notes which inputs changed, and the latest secrets that were applied and are no longer among the current ones.
// The state can hold those for good, as under ignore_changes.
func (r *Reconciler) compareWithPast(ctx context.Context, f facts, in *inputs.Inputs) error {
	in.RetiredSecrets = nil
	for _, run := range slices.Compact(f.ws.PastRuns()) {
		past, err := r.Records.OfPast(f.ws, run).Inputs(ctx)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		if applied := f.ws.Status.LastApplied; applied != nil && applied.UID == run.UID {
			f.run.Status.Inputs.Changed = in.Changed(past)
		}
		for _, secret := range slices.Concat(past.Module.Secrets, past.RetiredSecrets) {
			same := func(other []byte) bool { return bytes.Equal(secret, other) }
			listed := slices.ContainsFunc(in.Module.Secrets, same) || slices.ContainsFunc(in.RetiredSecrets, same)
			if !listed && len(in.RetiredSecrets) < maxRetiredSecrets {
				in.RetiredSecrets = append(in.RetiredSecrets, secret)
			}
		}
	}
	return nil
}
