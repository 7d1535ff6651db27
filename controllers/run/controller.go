// Package run reconciles TerraformRuns: it starts their Jobs, takes their plans to the gate, and records how they end.
package run

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/graph"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/manager/queue"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/manager/telemetry/logs"
	"github.com/loam-operator/loam/internal/manager/telemetry/metrics"
	"github.com/loam-operator/loam/internal/manager/telemetry/tracing"
	"github.com/loam-operator/loam/internal/storage/state"
	"github.com/loam-operator/loam/internal/storage/store"
)

// +kubebuilder:rbac:groups=loam.dev,resources=terraformruns,verbs=get;list;watch;patch;delete
// +kubebuilder:rbac:groups=loam.dev,resources=terraformruns/status,verbs=update

// Reconciler is the only one to change a run's phase. The gateway adds what the pod reports.
type Reconciler struct {
	Cache    client.Reader
	Live     client.Client
	Events   events.EventRecorder
	Clock    clock.PassiveClock
	Resolver *inputs.Resolver
	Records  records.Records
	Claims   state.Claims
	State    state.Embedded
	Budget   *store.Budget
	Graph    graph.Graph
	Shard    kube.Shard
	Queue    *queue.Queue
	Jobs     job.Config
	Tracer   tracing.Tracer
	// StartDeadline is how long a Job's pod may take to call the gateway.
	StartDeadline time.Duration

	leadingSince time.Time
	// asked has, for each run that lost its place to a slow git server, the time at which it asked that server.
	asked sync.Map
}

// Reconcile moves the run on by one step. The step is in status, written by compare-and-swap, before anything is done about it.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	run := &v1alpha1.TerraformRun{}
	err := r.Cache.Get(ctx, request.NamespacedName, run)
	cleanedUp := run.Status.Phase.Finished() && !kube.HasFinalizer(run)
	if err != nil || cleanedUp || !r.owns(ctx, run) {
		r.leave(request.NamespacedName)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if after, steady := r.steady(ctx, run); steady {
		return kube.Result(after, nil)
	}
	f, err := r.observe(ctx, request.NamespacedName)
	if err != nil {
		return kube.Result(0, client.IgnoreNotFound(err))
	}
	if f.run.Status.Phase.Finished() {
		return kube.Result(0, r.cleanUp(ctx, f))
	}
	if err := r.adopt(ctx, f); err != nil {
		return kube.Result(0, client.IgnoreNotFound(err))
	}
	// This must follow adopt, whose patch replaces the run in memory with the stored one.
	if err := r.evaluatePolicies(ctx, f); err != nil {
		return kube.Result(0, client.IgnoreNotFound(err))
	}

	next := decide(f)
	if err := r.prepare(ctx, f, &next); err != nil {
		return kube.Result(0, err)
	}
	if err := r.keepCreates(ctx, f.run, next.phase); err != nil {
		return kube.Result(0, err)
	}
	if err := r.report(ctx, f, next); err != nil {
		return kube.Result(0, client.IgnoreNotFound(err))
	}
	return kube.Result(next.after, r.matchJob(ctx, f, next))
}

func (r *Reconciler) report(ctx context.Context, f facts, next step) error {
	before := f.recorded
	next.record(f)
	if !equality.Semantic.DeepEqual(before, &f.run.Status) {
		if err := r.Live.Status().Update(ctx, f.run); err != nil {
			return err
		}
		conditions.Announce(r.Events, f.run, before.Conditions, next.summary)
		logs.RunMoved(before, f.run)
		metrics.RunMoved(before, f.run)
		r.Tracer.RunMoved(before, f.run, f.now)
	}
	if next.phase.HasJob() {
		r.occupy(f) // A run that moved here from another shard has no place yet.
	} else if !next.queued {
		r.leave(client.ObjectKeyFromObject(f.run))
	}
	return nil
}

func (r *Reconciler) owns(ctx context.Context, run *v1alpha1.TerraformRun) bool {
	ws, _ := find[v1alpha1.TerraformWorkspace](ctx, r.Cache, run.WorkspaceKey()) // A filled cache has no other error.
	return r.Shard.Owns(ws)
}

// adopt adds the finalizer, the workspace label and the owner reference to a run that a user made.
func (r *Reconciler) adopt(ctx context.Context, f facts) error {
	run := f.run
	if f.ws == nil || kube.Deleting(run) {
		return nil
	}
	return kube.Edit(ctx, r.Live, run, func() bool {
		changed := controllerutil.AddFinalizer(run, v1alpha1.Finalizer)
		if changed {
			metav1.SetMetaDataLabel(&run.ObjectMeta, v1alpha1.WorkspaceLabel, f.ws.Name)
		}
		if changed && !controllerutil.HasControllerReference(run) && run.Namespace == f.ws.Namespace {
			run.OwnerReferences = append(run.OwnerReferences, kube.OwnerReference(f.ws, "TerraformWorkspace"))
		}
		return changed
	})
}
