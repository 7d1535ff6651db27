package run

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/records"
)

const keptRuns = 10

// cleanUp deletes a finished run's Job and removes its finalizer, once the workspace has recorded the result.
func (r *Reconciler) cleanUp(ctx context.Context, f facts) error {
	run := f.run
	r.leave(client.ObjectKeyFromObject(run))
	if !kube.HasFinalizer(run) || f.ws != nil && f.ws.Status.ActiveRun.Is(run) {
		return nil
	}
	if run.Status.Job != nil {
		if err := r.deleteJob(ctx, r.Live, run.Status.Job.Name); err != nil {
			return err
		}
	}
	if run.Status.Inputs != nil {
		if err := r.Records.Prune(ctx, run.Status.Inputs.WorkspaceUID, func() (records.Needs, error) { return r.needs(ctx, run) }); err != nil {
			return err
		}
	}
	if err := kube.RemoveFinalizer(ctx, r.Live, run); err != nil {
		return err
	}
	return r.trimHistory(ctx, f)
}

// needs reads the runs before the workspace: a run loses its finalizer only after the workspace refers to it.
func (r *Reconciler) needs(ctx context.Context, finished *v1alpha1.TerraformRun) (records.Needs, error) {
	var needs records.Needs
	runs, err := kube.RunsOf(ctx, r.Live, finished.WorkspaceKey())
	if err != nil {
		return needs, err
	}
	for i := range runs {
		if run := &runs[i]; run.UID != finished.UID && kube.HasFinalizer(run) {
			needs.Live = append(needs.Live, run.UID)
		}
	}
	ws, err := find[v1alpha1.TerraformWorkspace](ctx, r.Live, finished.WorkspaceKey())
	if err != nil || ws == nil {
		return needs, err
	}
	needs.Exists = finished.BelongsTo(ws)
	for _, past := range ws.PastRuns() {
		needs.Past = append(needs.Past, past.UID)
	}
	return needs, nil
}

func (r *Reconciler) trimHistory(ctx context.Context, f facts) error {
	if f.ws == nil && f.run.Reference().Namespace != "" {
		return client.IgnoreNotFound(r.Live.Delete(ctx, f.run)) // A run in loam-runs has no owner, so nothing garbage-collects it.
	}
	if f.ws == nil {
		return nil
	}
	runs, err := kube.RunsOf(ctx, r.Live, f.run.WorkspaceKey())
	if err != nil {
		return err
	}
	for _, run := range expired(f.ws, runs) {
		if err := r.Live.Delete(ctx, &run, client.Preconditions{UID: &run.UID}); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// expired are the finished runs to delete: the oldest beyond keptRuns but never the last applied one,
// and every drift check but the newest, which stays only if it found something. A pull request's runs go with it.
func expired(ws *v1alpha1.TerraformWorkspace, runs []v1alpha1.TerraformRun) []v1alpha1.TerraformRun {
	slices.SortFunc(runs, kube.OldestFirst)
	var checks, others []v1alpha1.TerraformRun
	room := keptRuns
	for _, run := range runs {
		switch applied := ws.Status.LastApplied; {
		case !run.Status.Phase.Finished() || kube.Deleting(&run) || run.Spec.PullRequest != nil:
		case run.Spec.Operation == v1alpha1.OperationDriftCheck && run.Automatic():
			checks = append(checks, run)
		case applied != nil && applied.Is(&run):
			room--
		default:
			others = append(others, run)
		}
	}
	if last := len(checks) - 1; last >= 0 && foundSomething(checks[last].Status) {
		checks = checks[:last]
	}
	return append(checks, others[:max(len(others)-room, 0)]...)
}

func foundSomething(check v1alpha1.RunStatus) bool {
	failedChecks := check.Job != nil && check.Job.Report != nil && check.Job.Report.FailedChecks != nil
	return check.Phase == v1alpha1.PhaseFailed || failedChecks || check.Plan != nil && len(check.Plan.Changes) > 0
}
