// Package workspace reconciles TerraformWorkspaces: it follows their inputs, asks for runs, and reports what came of them.
package workspace

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/graph"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/outputs"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/manager/telemetry/logs"
	"github.com/loam-operator/loam/internal/manager/telemetry/metrics"
	"github.com/loam-operator/loam/internal/rules/checks"
	"github.com/loam-operator/loam/internal/rules/drift"
	"github.com/loam-operator/loam/internal/storage/state"
)

// +kubebuilder:rbac:groups=loam.dev,resources=terraformworkspaces,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=loam.dev,resources=terraformworkspaces/status,verbs=update
// +kubebuilder:rbac:groups=loam.dev,resources=terraformruns,verbs=create;delete

// Reconciler is the only writer of a workspace's status.
type Reconciler struct {
	Cache    client.Reader
	Live     client.Client
	Events   events.EventRecorder
	Clock    clock.PassiveClock
	Resolver *inputs.Resolver
	Records  records.Records
	Claims   state.Claims
	State    state.Embedded
	Graph    graph.Graph
	Shard    kube.Shard
	Outputs  outputs.Publisher

	// pushedAt holds the time.Time of the last push to each repository that has workspaces, by its giturl.Identity.
	pushedAt sync.Map
	waker    kube.Waker
}

// Reconcile records the last run's result, resolves the inputs, and starts a run if one is due.
// The observe steps and decide change status in memory only. Every write is in claimAndPublish, act, release or report.
func (r *Reconciler) Reconcile(ctx context.Context, ws *v1alpha1.TerraformWorkspace) (reconcile.Result, error) {
	if kube.Deleting(ws) && !kube.HasFinalizer(ws) || !r.Shard.Owns(ws) {
		return reconcile.Result{}, nil
	}
	if err := kube.AddFinalizer(ctx, r.Live, ws); err != nil {
		return kube.Result(0, client.IgnoreNotFound(err))
	}
	before := ws.Status.DeepCopy()

	f, err := r.observe(ctx, ws)
	if err != nil {
		return kube.Result(0, err)
	}
	if err := r.claimAndPublish(ctx, &f); err != nil {
		return kube.Result(0, err)
	}
	if err := r.observeAgainstInputs(ctx, &f); err != nil {
		return kube.Result(0, err)
	}
	next := decide(f)
	if next.release {
		return kube.Result(0, r.release(ctx, f))
	}
	if err := r.act(ctx, f, &next); err != nil {
		return kube.Result(0, err)
	}
	return kube.Result(next.requeueAfter(f.now), client.IgnoreNotFound(r.report(ctx, f, before, withLastFailure(f, next.summary))))
}

func (r *Reconciler) report(ctx context.Context, f facts, before *v1alpha1.WorkspaceStatus, summary conditions.Summary) error {
	ws := f.ws
	ws.Status.ObservedGeneration = ws.Generation
	ws.Status.PendingPlan = pendingPlan(f.active)
	conditions.Summarise(&ws.Status.Conditions, ws.Generation, summary)
	drift.Report(ws)
	checks.Report(ws)
	reportHold(ws)
	if equality.Semantic.DeepEqual(before, &ws.Status) {
		return nil
	}
	if err := r.Live.Status().Update(ctx, ws); err != nil {
		return err
	}
	logs.WorkspaceMoved(before, ws)
	metrics.WorkspaceMoved(before, ws)
	conditions.Announce(r.Events, ws, before.Conditions, summary)
	conditions.AnnounceFault(r.Events, ws, before.Conditions, ws.Status.Conditions, v1alpha1.ConditionDrifted, metav1.ConditionTrue)
	conditions.AnnounceFault(r.Events, ws, before.Conditions, ws.Status.Conditions, v1alpha1.ConditionChecksFailed, metav1.ConditionTrue)
	conditions.AnnounceFault(r.Events, ws, before.Conditions, ws.Status.Conditions, v1alpha1.ConditionSourceReady, metav1.ConditionFalse)
	return nil
}

func pendingPlan(active *v1alpha1.TerraformRun) *v1alpha1.PendingPlan {
	if active == nil || active.Status.Phase != v1alpha1.PhaseAwaitingApproval {
		return nil
	}
	plan := active.Status.Plan
	return &v1alpha1.PendingPlan{ID: plan.ID, Run: active.Name, Cut: active.Status.PlanCut != nil, ChangeCounts: plan.ChangeCounts}
}

// requeueAfter is zero if the step needs no timer.
func (s step) requeueAfter(now time.Time) time.Duration {
	if s.wake.IsZero() {
		return 0
	}
	return max(s.wake.Sub(now), time.Millisecond)
}
