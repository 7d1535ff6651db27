package manager

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

func (p *parts) addMaintenance() error {
	if err := p.mgr.Add(everyReplica{p.resolver.Mirrors}); err != nil || !p.shard.Owns(nil) {
		return err
	}
	return errors.Join(
		p.mgr.Add(hourly("sweeping the store", p.blobs.Sweep)),
		p.mgr.Add(hourly("sweeping records", func(ctx context.Context) error { return p.records.Sweep(ctx, p.live) })),
	)
}

// hourly runs a function on the leader.
func hourly(what string, run func(context.Context) error) manager.RunnableFunc {
	return func(ctx context.Context) error {
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if err := run(ctx); err != nil {
				ctrl.LoggerFrom(ctx).Error(err, what)
			}
		}, time.Hour)
		return nil
	}
}

// everyReplica runs whether or not this replica leads.
type everyReplica struct{ manager.Runnable }

func (everyReplica) NeedLeaderElection() bool { return false }
