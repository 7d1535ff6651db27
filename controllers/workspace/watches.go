package workspace

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/graph"
	"github.com/loam-operator/loam/internal/manager/inputs"
)

const (
	referencesField = "references"
	movedFromField  = "movedFrom"
	workers         = 32
)

// SetUp registers the controller with the manager.
func (r *Reconciler) SetUp(ctx context.Context, manager ctrl.Manager) error {
	if err := errors.Join(
		manager.GetFieldIndexer().IndexField(ctx, &v1alpha1.TerraformWorkspace{}, referencesField, references),
		manager.GetFieldIndexer().IndexField(ctx, &v1alpha1.TerraformWorkspace{}, movedFromField, predecessorKey),
	); err != nil {
		return err
	}
	watches := ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.TerraformWorkspace{}).
		Watches(&v1alpha1.TerraformWorkspace{}, handler.EnqueueRequestsFromMapFunc(predecessor)).
		Watches(&v1alpha1.TerraformWorkspace{}, handler.EnqueueRequestsFromMapFunc(r.related), builder.WithPredicates(workspaceChanged)).
		Watches(&v1alpha1.TerraformWorkspace{}, handler.Funcs{DeleteFunc: r.forget}).
		WatchesRawSource(&r.waker).
		Watches(&v1alpha1.TerraformPullRequest{}, handler.EnqueueRequestsFromMapFunc(claimedBy), builder.WithPredicates(claimsChanged)).
		Watches(&v1alpha1.TerraformRun{}, handler.EnqueueRequestsFromMapFunc(workspaceOfRun), builder.WithPredicates(runChanged)).
		Watches(&v1alpha1.TerraformEnvironment{}, kube.WorkspacesIn(r.Cache)).
		Watches(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(r.inNamespace),
			builder.WithPredicates(predicate.LabelChangedPredicate{})).
		WatchesMetadata(kube.Metadata(string(inputs.Secret)), r.readersOf(inputs.Secret)).
		WatchesMetadata(kube.Metadata(string(inputs.ConfigMap)), r.readersOf(inputs.ConfigMap))
	return kube.Workers{Count: workers, Lane: r.lane}.Complete(watches, reconcile.AsReconciler(manager.GetClient(), r))
}

// lane is the workspace's namespace and git server. One repository that hangs then delays no other tenant of its server.
func (r *Reconciler) lane(ctx context.Context, request reconcile.Request) string {
	ws := &v1alpha1.TerraformWorkspace{}
	if r.Cache.Get(ctx, request.NamespacedName, ws, client.UnsafeDisableDeepCopy) != nil {
		return ""
	}
	url, _ := giturl.Parse(ws.Spec.Source.URL) // An invalid URL contacts no server, so any lane will do.
	return ws.Namespace + " " + url.Host
}

func (r *Reconciler) forget(_ context.Context, e event.DeleteEvent, _ kube.Queue) {
	r.Resolver.Forget(client.ObjectKeyFromObject(e.Object))
}

// workspaceChanged ignores the initial list, and changes that no other workspace reads, such as a run's steps.
var workspaceChanged = predicate.Funcs{
	CreateFunc: func(e event.CreateEvent) bool { return !e.IsInInitialList },
	UpdateFunc: func(e event.UpdateEvent) bool {
		seen := func(object client.Object) string {
			ws := object.(*v1alpha1.TerraformWorkspace)
			commit, at := graph.Proven(ws, 0)
			return fmt.Sprint(ws.Generation, ws.Status.ObservedGeneration, conditions.Read(ws.Status.Conditions).Health,
				ws.PastRuns(), ws.Status.Source.Promoted, ws.Status.Hold != nil, commit, at.Unix())
		}
		return seen(e.ObjectOld) != seen(e.ObjectNew)
	},
}

// related are the workspaces that wait for this one: all its dependants and those of its dependencies that are being deleted.
func (r *Reconciler) related(ctx context.Context, object client.Object) []reconcile.Request {
	found := []reconcile.Request{kube.Request(object)}
	seen := map[reconcile.Request]bool{found[0]: true}
	for i := 0; i < len(found); i++ {
		for _, below := range kube.WorkspaceRequests(ctx, r.Cache, client.MatchingFields{kube.UpstreamField: found[i].String()}) {
			if !seen[below] {
				seen[below] = true
				found = append(found, below)
			}
		}
	}
	for _, key := range object.(*v1alpha1.TerraformWorkspace).Upstreams() {
		upstream := &v1alpha1.TerraformWorkspace{}
		if r.Cache.Get(ctx, key, upstream, client.UnsafeDisableDeepCopy) == nil && kube.Deleting(upstream) {
			found = append(found, kube.Request(upstream))
		}
	}
	return found[1:]
}

// claimsChanged ignores a pull request's plans, which no workspace reads.
var claimsChanged = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	specChanged := e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration()
	return specChanged || !equality.Semantic.DeepEqual(claimed(e.ObjectOld), claimed(e.ObjectNew))
}}

func claimed(request client.Object) (parts []v1alpha1.PullRequestWorkspace) {
	for _, part := range request.(*v1alpha1.TerraformPullRequest).Status.Workspaces {
		if part.Claimed {
			parts = append(parts, v1alpha1.PullRequestWorkspace{Namespace: part.Namespace, Name: part.Name, Apply: part.Apply})
		}
	}
	return parts
}

func claimedBy(_ context.Context, request client.Object) (requests []reconcile.Request) {
	for _, part := range claimed(request) {
		requests = append(requests, reconcile.Request{NamespacedName: part.Key()})
	}
	return requests
}

// predecessor is the workspace that ws renames, if there is one.
func predecessor(_ context.Context, ws client.Object) []reconcile.Request {
	if from := ws.(*v1alpha1.TerraformWorkspace).Spec.State.MovedFrom; from != nil {
		return []reconcile.Request{{NamespacedName: from.From(ws.GetNamespace())}}
	}
	return nil
}

func predecessorKey(ws client.Object) []string {
	if from := ws.(*v1alpha1.TerraformWorkspace).Spec.State.MovedFrom; from != nil {
		return []string{from.From(ws.GetNamespace()).String()}
	}
	return nil
}

func referenceKey(kind inputs.Kind, name string) string { return string(kind) + "/" + name }

func references(object client.Object) []string {
	ws := object.(*v1alpha1.TerraformWorkspace)
	keys := []string{referenceKey(inputs.Secret, ws.OutputsSecretName())}
	for _, ref := range inputs.References(ws) {
		keys = append(keys, referenceKey(ref.Kind, ref.Name))
	}
	return keys
}

// runChanged ignores progress reports, which come every few seconds.
var runChanged = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.(*v1alpha1.TerraformRun), e.ObjectNew.(*v1alpha1.TerraformRun)
	return kube.HasFinalizer(before) != kube.HasFinalizer(after) ||
		!equality.Semantic.DeepEqual(before.Status.Conditions, after.Status.Conditions)
}}

func workspaceOfRun(_ context.Context, object client.Object) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: object.(*v1alpha1.TerraformRun).WorkspaceKey()}}
}

func (r *Reconciler) inNamespace(ctx context.Context, namespace client.Object) []reconcile.Request {
	return kube.WorkspaceRequests(ctx, r.Cache, client.InNamespace(namespace.GetName()))
}

func (r *Reconciler) readersOf(kind inputs.Kind) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		return kube.WorkspaceRequests(ctx, r.Cache,
			client.InNamespace(object.GetNamespace()), client.MatchingFields{referencesField: referenceKey(kind, object.GetName())})
	})
}
