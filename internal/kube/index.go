package kube

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
)

// Indexes of the cache. WorkspaceField is also a field selector of the API server.
const (
	WorkspaceField   = "spec.workspace"
	EnvironmentField = "spec.environment"
	// UpstreamField finds the workspaces that depend on one, or promote from it, by its NAMESPACE/NAME.
	UpstreamField = "upstream"
	// RepositoryField finds workspaces and pull requests by their repository's giturl.Identity.
	RepositoryField = "repository"
	// affectedField finds the pull requests whose status lists a workspace, by its NAMESPACE/NAME.
	affectedField = "affected"
)

// Index adds the indexes that several controllers use.
func Index(ctx context.Context, indexer client.FieldIndexer) error {
	return errors.Join(
		indexer.IndexField(ctx, &v1alpha1.TerraformRun{}, WorkspaceField, func(o client.Object) []string {
			return []string{o.(*v1alpha1.TerraformRun).Spec.Workspace}
		}),
		indexer.IndexField(ctx, &v1alpha1.TerraformWorkspace{}, EnvironmentField, func(o client.Object) []string {
			return []string{o.(*v1alpha1.TerraformWorkspace).Spec.Environment}
		}),
		indexer.IndexField(ctx, &v1alpha1.TerraformWorkspace{}, UpstreamField, func(o client.Object) (keys []string) {
			ws := o.(*v1alpha1.TerraformWorkspace)
			for _, key := range ws.Upstreams() {
				keys = append(keys, key.String())
			}
			if from := ws.Spec.Source.Ref.PromoteFrom; from != nil {
				keys = append(keys, from.From(ws.Namespace).String())
			}
			return keys
		}),
		indexer.IndexField(ctx, &v1alpha1.TerraformWorkspace{}, RepositoryField, func(o client.Object) []string {
			return []string{giturl.Identity(o.(*v1alpha1.TerraformWorkspace).Spec.Source.URL)}
		}),
		indexer.IndexField(ctx, &v1alpha1.TerraformPullRequest{}, RepositoryField, func(o client.Object) []string {
			return []string{o.(*v1alpha1.TerraformPullRequest).Spec.Repository}
		}),
		indexer.IndexField(ctx, &v1alpha1.TerraformPullRequest{}, affectedField, func(o client.Object) (keys []string) {
			for _, affected := range o.(*v1alpha1.TerraformPullRequest).Status.Workspaces {
				keys = append(keys, affected.Key().String())
			}
			return keys
		}),
	)
}

// RunsOf lists the runs that name a workspace, those of an earlier workspace of that name too.
func RunsOf(ctx context.Context, c client.Reader, workspace client.ObjectKey) ([]v1alpha1.TerraformRun, error) {
	var all []v1alpha1.TerraformRun
	for _, namespace := range slices.Compact([]string{workspace.Namespace, v1alpha1.RunsNamespace}) {
		runs := &v1alpha1.TerraformRunList{}
		if err := c.List(ctx, runs, client.InNamespace(namespace), client.MatchingFields{WorkspaceField: workspace.Name}); err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(runs.Items, func(run v1alpha1.TerraformRun) bool { return run.WorkspaceKey() != workspace })...)
	}
	return all, nil
}

// PullRequestsOf lists the pull requests that affect a workspace. They are not copied from the cache, so do not change them.
func PullRequestsOf(ctx context.Context, cache client.Reader, workspace client.ObjectKey) ([]v1alpha1.TerraformPullRequest, error) {
	requests := &v1alpha1.TerraformPullRequestList{}
	err := cache.List(ctx, requests, client.MatchingFields{affectedField: workspace.String()}, client.UnsafeDisableDeepCopy)
	return requests.Items, err
}

// WorkspaceRequests are reconcile requests for the workspaces that the options select.
func WorkspaceRequests(ctx context.Context, cache client.Reader, options ...client.ListOption) []reconcile.Request {
	workspaces := &v1alpha1.TerraformWorkspaceList{}
	if err := cache.List(ctx, workspaces, append(options, client.UnsafeDisableDeepCopy)...); err != nil {
		log.FromContext(ctx).Error(err, "listing workspaces")
	}
	requests := make([]reconcile.Request, len(workspaces.Items))
	for i := range workspaces.Items {
		requests[i] = Request(&workspaces.Items[i])
	}
	return requests
}

// Result requeues after a delay, unless that is zero. A write conflict is requeued almost at once, and not logged as an error.
func Result(after time.Duration, err error) (reconcile.Result, error) {
	switch {
	case IsWriteConflict(err):
		return reconcile.Result{RequeueAfter: 50 * time.Millisecond}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: after}, nil
}

// OldestFirst orders runs. Time stamps have whole seconds, so the name decides within one: run-9 before run-10.
func OldestFirst(a, b v1alpha1.TerraformRun) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
}

// WorkspacesIn enqueues an environment's workspaces on each of its events.
func WorkspacesIn(cache client.Reader) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, env client.Object) []reconcile.Request {
		return WorkspaceRequests(ctx, cache, client.MatchingFields{EnvironmentField: env.GetName()})
	})
}
