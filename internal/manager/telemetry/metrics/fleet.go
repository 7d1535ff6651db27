// Package metrics reports on Loam to Prometheus.
package metrics

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/health"
)

const collectTimeout = 5 * time.Second

var (
	workspaceCount = prometheus.NewDesc("loam_workspaces", "Workspaces.", []string{"environment", "health"}, nil)
	queueDepth     = prometheus.NewDesc("loam_queue_runs", "Runs that have a place for a Job, and runs that wait for one.",
		[]string{"state"}, nil)
	storeUsed   = prometheus.NewDesc("loam_store_used_bytes", "What the store holds.", nil, nil)
	storeBudget = prometheus.NewDesc("loam_store_budget_bytes", "The size past which the store refuses new plans.", nil, nil)

	notReady     = perWorkspace("not_ready", "1 for a workspace that has failed, or waits on purpose.", "health", "reason")
	drifted      = perWorkspace("drifted", "1 for a workspace that differs from its code.", "reason")
	planWaiting  = perWorkspace("plan_waiting_seconds", "The age of the plan that waits at the gate.", "reason")
	newerRelease = perWorkspace("newer_release", "1 for a workspace whose repository has a newer release than its ref allows.")
)

func perWorkspace(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("loam_workspace_"+name, help, append([]string{"namespace", "workspace", "environment"}, labels...), nil)
}

// Fleet reads the cache at each scrape, so no series outlives its workspace.
// Only the leader reports it, or sums would count each replica.
type Fleet struct {
	Cache       client.Reader
	Shard       kube.Shard
	Now         func() time.Time
	QueueDepth  func() (running, waiting int)
	StoreUsed   func() int64
	StoreBudget int64
}

// Describe implements prometheus.Collector.
func (Fleet) Describe(descriptions chan<- *prometheus.Desc) {
	all := []*prometheus.Desc{workspaceCount, queueDepth, storeUsed, storeBudget, notReady, drifted, planWaiting, newerRelease}
	for _, description := range all {
		descriptions <- description
	}
}

func gauge(description *prometheus.Desc, value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
}

// Collect implements prometheus.Collector.
func (f Fleet) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), collectTimeout)
	defer cancel()
	running, waiting := f.QueueDepth()
	metrics <- gauge(queueDepth, float64(running), "running")
	metrics <- gauge(queueDepth, float64(waiting), "waiting")
	metrics <- gauge(storeUsed, float64(f.StoreUsed()))
	metrics <- gauge(storeBudget, float64(f.StoreBudget))
	if err := f.collectWorkspaces(ctx, metrics); err != nil {
		metrics <- prometheus.NewInvalidMetric(workspaceCount, err)
	}
}

func (f Fleet) collectWorkspaces(ctx context.Context, metrics chan<- prometheus.Metric) error {
	workspaces, environments := &v1alpha1.TerraformWorkspaceList{}, &v1alpha1.TerraformEnvironmentList{}
	err := errors.Join(f.Cache.List(ctx, workspaces, client.UnsafeDisableDeepCopy),
		f.Cache.List(ctx, environments, client.UnsafeDisableDeepCopy))
	if err != nil {
		return err
	}
	// A workspace can name any environment, so those that do not exist are counted together.
	counts := map[string]map[health.Level]int{other: {}}
	for i := range environments.Items {
		counts[environments.Items[i].Name] = map[health.Level]int{}
	}
	for i := range workspaces.Items {
		ws := &workspaces.Items[i]
		if !f.Shard.Owns(ws) {
			continue
		}
		environment := ws.Spec.Environment
		if counts[environment] == nil {
			environment = other
		}
		status := health.Of(ws)
		counts[environment][status.Alerting.Health]++
		f.collectTrouble(ctx, ws, status, func(description *prometheus.Desc, value float64, labels ...string) {
			metrics <- gauge(description, value, append([]string{ws.Namespace, ws.Name, environment}, labels...)...)
		})
	}
	for environment, count := range counts {
		for level, name := range healthLabels {
			metrics <- gauge(workspaceCount, float64(count[level]), environment, name)
		}
	}
	return nil
}

// collectTrouble emits the series that name a workspace. A healthy one has none, which bounds their number.
func (f Fleet) collectTrouble(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, status health.Status, emit func(*prometheus.Desc, float64, ...string),
) {
	alerting := status.Alerting
	stuck := alerting.Health != health.Ready && alerting.Health != health.Working
	if stuck || problem.Reason(alerting.Reason).Awaited() {
		emit(notReady, 1, healthLabels[alerting.Health], ReasonName(alerting.Reason))
	}
	if status.Drift != nil {
		emit(drifted, 1, ReasonName(status.Drift.Reason))
	}
	if ws.Status.Source.NewerRelease != "" {
		emit(newerRelease, 1)
	}
	if plan := f.waitingPlan(ctx, ws); plan != nil {
		emit(planWaiting, seconds(f.Now().Sub(plan.Time.Time)), ReasonName(alerting.Reason))
	}
}

func (f Fleet) waitingPlan(ctx context.Context, ws *v1alpha1.TerraformWorkspace) *v1alpha1.Plan {
	active := ws.Status.ActiveRun
	if ws.Status.PendingPlan == nil || active == nil {
		return nil
	}
	run := &v1alpha1.TerraformRun{}
	key := client.ObjectKey{Namespace: cmp.Or(active.Namespace, ws.Namespace), Name: active.Run}
	_ = f.Cache.Get(ctx, key, run) // A run that is gone has no plan.
	return run.Status.Plan
}
