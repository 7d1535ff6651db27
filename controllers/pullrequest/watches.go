package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/inputs"
)

const (
	requestField = "pullRequest"
	workers      = 8
	firstRetry   = time.Second
	longestRetry = 2 * time.Minute
)

// SetUp registers two controllers with the manager: one polls repositories, and one follows each request.
func (r *Reconciler) SetUp(ctx context.Context, manager ctrl.Manager) error {
	specs := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	pollers := kube.Workers{Count: workers, Lane: repositoryLane, FirstRetry: firstRetry, LongestRetry: longestRetry}
	followers := kube.Workers{Count: workers, Lane: r.requestLane, FirstRetry: firstRetry, LongestRetry: longestRetry}
	return errors.Join(
		manager.GetFieldIndexer().IndexField(ctx, &v1alpha1.TerraformRun{}, requestField, func(run client.Object) []string {
			if request := run.(*v1alpha1.TerraformRun).Spec.PullRequest; request != nil {
				return []string{request.Name}
			}
			return nil
		}),
		pollers.Complete(ctrl.NewControllerManagedBy(manager).Named("forge").
			WatchesRawSource(&r.pollWaker).
			Watches(&v1alpha1.TerraformWorkspace{}, handler.EnqueueRequestsFromMapFunc(r.repositoryOfWorkspace),
				builder.WithPredicates(memberMoved)).
			Watches(&v1alpha1.TerraformEnvironment{}, handler.EnqueueRequestsFromMapFunc(r.repositoriesIn), specs).
			Watches(&v1alpha1.TerraformPullRequest{}, handler.EnqueueRequestsFromMapFunc(repositoryOfRecord), specs).
			Watches(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(r.repositoriesOfNamespace),
				builder.WithPredicates(predicate.LabelChangedPredicate{})).
			WatchesMetadata(kube.Metadata(string(inputs.Secret)), handler.EnqueueRequestsFromMapFunc(r.everyRepository)),
			reconcile.Func(r.reconcileRepository)),
		followers.Complete(ctrl.NewControllerManagedBy(manager).
			For(&v1alpha1.TerraformPullRequest{}, specs).
			WatchesRawSource(&r.waker).
			Watches(&v1alpha1.TerraformPullRequest{}, handler.EnqueueRequestsFromMapFunc(r.behind)).
			Watches(&v1alpha1.TerraformRun{}, handler.EnqueueRequestsFromMapFunc(requestOfRun), builder.WithPredicates(runEnded)).
			Watches(&v1alpha1.TerraformWorkspace{}, handler.EnqueueRequestsFromMapFunc(r.requestsOfWorkspace),
				builder.WithPredicates(workspaceMoved)),
			r),
	)
}

// repositoryLane is the forge's name and the host that starts the repository's identity.
func repositoryLane(_ context.Context, repository reconcile.Request) string {
	host, _, _ := strings.Cut(repository.Name, "/")
	return repository.Namespace + " " + host
}

func (r *Reconciler) requestLane(ctx context.Context, request reconcile.Request) string {
	record := &v1alpha1.TerraformPullRequest{}
	if r.Cache.Get(ctx, request.NamespacedName, record, client.UnsafeDisableDeepCopy) != nil {
		return ""
	}
	return repositoryLane(ctx, reconcile.Request{NamespacedName: repositoryOf(record)})
}

func (r *Reconciler) repositoryOfWorkspace(ctx context.Context, object client.Object) []reconcile.Request {
	ws, env := object.(*v1alpha1.TerraformWorkspace), &v1alpha1.TerraformEnvironment{}
	if r.Cache.Get(ctx, client.ObjectKey{Name: ws.Spec.Environment}, env, client.UnsafeDisableDeepCopy) != nil {
		return nil
	}
	if key, found := repositoryServed(ws, env); found {
		return []reconcile.Request{{NamespacedName: key}}
	}
	return nil
}

func (r *Reconciler) repositoriesIn(ctx context.Context, object client.Object) (requests []reconcile.Request) {
	env := object.(*v1alpha1.TerraformEnvironment)
	if len(env.Spec.Forges) == 0 {
		return nil
	}
	for _, ws := range r.workspaces(ctx, client.MatchingFields{kube.EnvironmentField: env.Name}) {
		if key, found := repositoryServed(&ws, env); found {
			requests = append(requests, reconcile.Request{NamespacedName: key})
		}
	}
	return requests
}

func (r *Reconciler) repositoriesOfNamespace(ctx context.Context, namespace client.Object) (requests []reconcile.Request) {
	for _, ws := range r.workspaces(ctx, client.InNamespace(namespace.GetName())) {
		requests = append(requests, r.repositoryOfWorkspace(ctx, &ws)...)
	}
	return requests
}

func (r *Reconciler) workspaces(ctx context.Context, which client.ListOption) []v1alpha1.TerraformWorkspace {
	workspaces := &v1alpha1.TerraformWorkspaceList{}
	if err := r.Cache.List(ctx, workspaces, which, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "listing workspaces")
	}
	return workspaces.Items
}

// everyRepository wakes all pollers when a Secret in the manager's namespace changes. Each polls only if that was its credential.
func (r *Reconciler) everyRepository(_ context.Context, secret client.Object) (requests []reconcile.Request) {
	if secret.GetNamespace() == r.Resolver.Namespace {
		r.repositories.each(func(key client.ObjectKey, _ *watched) {
			requests = append(requests, reconcile.Request{NamespacedName: key})
		})
	}
	return requests
}

func repositoryOfRecord(_ context.Context, record client.Object) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: repositoryOf(record.(*v1alpha1.TerraformPullRequest))}}
}

// behind are the other requests that may be waiting for this one.
func (r *Reconciler) behind(ctx context.Context, record client.Object) (requests []reconcile.Request) {
	for _, part := range record.(*v1alpha1.TerraformPullRequest).Status.Workspaces {
		if part.Apply == nil && !part.Claimed {
			continue
		}
		for _, other := range r.requestsOf(ctx, part.Key()) {
			if other.Name != record.GetName() && other.Workspace(part.Key()).Apply != nil {
				requests = append(requests, kube.Request(&other))
			}
		}
	}
	return requests
}

func (r *Reconciler) requestsOf(ctx context.Context, workspace client.ObjectKey) []v1alpha1.TerraformPullRequest {
	records, err := kube.PullRequestsOf(ctx, r.Cache, workspace)
	if err != nil {
		log.FromContext(ctx).Error(err, "listing pull requests")
	}
	return records
}

func (r *Reconciler) requestsOfWorkspace(ctx context.Context, ws client.Object) (requests []reconcile.Request) {
	for _, record := range r.requestsOf(ctx, client.ObjectKeyFromObject(ws)) {
		requests = append(requests, kube.Request(&record))
	}
	return requests
}

func requestOfRun(_ context.Context, run client.Object) []reconcile.Request {
	if request := run.(*v1alpha1.TerraformRun).Spec.PullRequest; request != nil {
		return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: request.Name}}}
	}
	return nil
}

var runEnded = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	return e.ObjectOld.(*v1alpha1.TerraformRun).Status.Phase.Finished() != e.ObjectNew.(*v1alpha1.TerraformRun).Status.Phase.Finished()
}}

// workspaceMoved filters out changes that matter to no request, such as a clean drift check.
var workspaceMoved = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	before, after := &e.ObjectOld.(*v1alpha1.TerraformWorkspace).Status, &e.ObjectNew.(*v1alpha1.TerraformWorkspace).Status
	seen := func(s *v1alpha1.WorkspaceStatus) string {
		return fmt.Sprint(s.Fingerprint, s.State.Applies, s.Conditions)
	}
	return seen(before) != seen(after) || !equality.Semantic.DeepEqual(before.Hold, after.Hold)
}}

var memberMoved = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	before, after := member{ws: e.ObjectOld.(*v1alpha1.TerraformWorkspace)}, member{ws: e.ObjectNew.(*v1alpha1.TerraformWorkspace)}
	return before.ws.Generation != after.ws.Generation || before.readsGit() != after.readsGit()
}}
