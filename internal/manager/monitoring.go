package manager

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	registry "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/loam-operator/loam/controllers/run"
	"github.com/loam-operator/loam/internal/manager/telemetry/metrics"
	"github.com/loam-operator/loam/internal/problem"
)

// addMonitoring reports on the fleet once this replica leads.
func (p *parts) addMonitoring(runs *run.Reconciler) error {
	fleet := metrics.Fleet{
		Cache: runs.Cache, Shard: p.shard, Now: runs.Clock.Now,
		QueueDepth: runs.Queue.Depth, StoreUsed: p.blobs.Budget.Used, StoreBudget: p.blobs.Limit,
	}
	return errors.Join(
		p.mgr.Add(manager.RunnableFunc(func(context.Context) error { return registry.Registry.Register(fleet) })),
		p.mgr.Add(hourly("measuring the store", p.measureStore)),
	)
}

// measureStore asks the budget for zero bytes, which refreshes its count when no run has done so lately.
func (p *parts) measureStore(ctx context.Context) error {
	if err := p.blobs.Budget.Admit(ctx, 0); !problem.Is(err, problem.StoreFull) {
		return err
	}
	return nil
}
