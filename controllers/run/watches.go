package run

import (
	"context"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/job"
)

const workers = 16

// SetUp registers the controller with the manager.
func (r *Reconciler) SetUp(manager ctrl.Manager) error {
	releaser := reconcile.AsReconciler(manager.GetClient(), podReleaser{r})
	if err := ctrl.NewControllerManagedBy(manager).For(&corev1.Pod{}).Complete(releaser); err != nil {
		return err
	}
	watches := ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.TerraformRun{}).
		Watches(&v1alpha1.TerraformRun{}, handler.EnqueueRequestsFromMapFunc(r.siblings), builder.WithPredicates(madeByAPerson)).
		Watches(&batchv1.Job{}, handler.EnqueueRequestsFromMapFunc(annotatedRun)).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(annotatedRun)).
		Watches(&v1alpha1.TerraformWorkspace{}, handler.EnqueueRequestsFromMapFunc(r.runsOfWorkspace)).
		Watches(&v1alpha1.TerraformEnvironment{}, handler.EnqueueRequestsFromMapFunc(r.runsInEnvironment)).
		WatchesRawSource(source.Func(r.openQueue))
	// Runs have no lanes: one that has got a place in the queue must not be kept from using it.
	return kube.Workers{Count: workers}.Complete(watches, r)
}

// openQueue runs when this replica becomes the leader, before any reconcile: the Jobs of the last leader keep their places.
func (r *Reconciler) openQueue(ctx context.Context, requests workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	runs := &v1alpha1.TerraformRunList{}
	if err := r.Cache.List(ctx, runs, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	r.leadingSince = r.Clock.Now()
	r.Queue.Open(func(run client.ObjectKey) { requests.Add(reconcile.Request{NamespacedName: run}) })
	for i := range runs.Items {
		if run := &runs.Items[i]; run.Status.Phase.HasJob() && r.owns(ctx, run) {
			r.Queue.Occupy(run, podOf(run, job.Observation{}))
		}
	}
	return nil
}

func annotatedRun(_ context.Context, object client.Object) []reconcile.Request {
	namespace, name, found := strings.Cut(object.GetAnnotations()[v1alpha1.RunAnnotation], "/")
	if !found {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}}}
}

var madeByAPerson = predicate.NewPredicateFuncs(func(object client.Object) bool {
	run := object.(*v1alpha1.TerraformRun)
	return run.Status.Phase == "" && !run.Automatic()
})

func (r *Reconciler) siblings(ctx context.Context, run client.Object) []reconcile.Request {
	return r.unreleasedRuns(ctx, run.(*v1alpha1.TerraformRun).WorkspaceKey())
}

func (r *Reconciler) runsOfWorkspace(ctx context.Context, ws client.Object) []reconcile.Request {
	return r.unreleasedRuns(ctx, client.ObjectKeyFromObject(ws))
}

func (r *Reconciler) runsInEnvironment(ctx context.Context, env client.Object) []reconcile.Request {
	var requests []reconcile.Request
	for _, ws := range kube.WorkspaceRequests(ctx, r.Cache, client.MatchingFields{kube.EnvironmentField: env.GetName()}) {
		requests = append(requests, r.unreleasedRuns(ctx, ws.NamespacedName)...)
	}
	return requests
}

func (r *Reconciler) unreleasedRuns(ctx context.Context, workspace client.ObjectKey) []reconcile.Request {
	runs, err := kube.RunsOf(ctx, r.Cache, workspace)
	if err != nil {
		log.FromContext(ctx).Error(err, "listing runs", "workspace", workspace)
	}
	var requests []reconcile.Request
	for i := range runs {
		if run := &runs[i]; kube.HasFinalizer(run) || !run.Status.Phase.Finished() {
			requests = append(requests, kube.Request(run))
		}
	}
	return requests
}
