package manager

import (
	"context"
	"errors"

	"k8s.io/utils/clock"

	"github.com/loam-operator/loam/controllers/environment"
	"github.com/loam-operator/loam/controllers/notification"
	"github.com/loam-operator/loam/controllers/pullrequest"
	"github.com/loam-operator/loam/controllers/run"
	"github.com/loam-operator/loam/controllers/workspace"
	"github.com/loam-operator/loam/internal/manager/graph"
	"github.com/loam-operator/loam/internal/manager/outputs"
	"github.com/loam-operator/loam/internal/manager/queue"
	"github.com/loam-operator/loam/internal/manager/telemetry/tracing"
	"github.com/loam-operator/loam/internal/storage/state"
)

func (p *parts) addControllers(ctx context.Context) error {
	tracer, err := tracing.New(ctx)
	if err != nil {
		return err
	}
	cache := p.mgr.GetCache()
	events := p.mgr.GetEventRecorder("loam")
	now := clock.RealClock{}
	claims := state.Claims{Store: p.blobs}
	states := state.Embedded{Store: p.blobs}
	dependencies := graph.Graph{Resolver: p.resolver}
	workspaces := &workspace.Reconciler{
		Cache: cache, Live: p.live, Events: events, Clock: now, Resolver: p.resolver, Records: p.records, Claims: claims,
		Graph: dependencies, Shard: p.shard, State: states, Outputs: outputs.Publisher{Cache: cache, Live: p.live, Records: p.records},
	}
	runs := &run.Reconciler{
		Cache: cache, Live: p.live, Events: events, Clock: now, Resolver: p.resolver, Records: p.records, Claims: claims,
		Graph: dependencies, Shard: p.shard, State: states, Budget: p.blobs.Budget, Jobs: p.jobs,
		Queue: queue.New(p.options.MaxConcurrentRuns), StartDeadline: p.options.StartDeadline, Tracer: tracer,
	}
	notifications := &notification.Reconciler{
		Cache: cache, Live: p.live, Events: events, Clock: now, Resolver: p.resolver, Records: p.records, Shard: p.shard,
	}
	environments := &environment.Reconciler{Cache: cache, Live: p.live, Events: events, Resolver: p.resolver, AWS: p.aws}
	requests := &pullrequest.Reconciler{
		Cache: cache, Live: p.live, Clock: now, Resolver: p.resolver, Graph: dependencies, ForgeMoved: environments.Waker.Wake,
	}
	environments.ForgeFault = requests.ForgeFault
	pushed := func(ctx context.Context, repository string) {
		requests.Poked(repository, now.Now())
		workspaces.Pushed(ctx, repository)
	}
	err = errors.Join(
		workspaces.SetUp(ctx, p.mgr), runs.SetUp(p.mgr), notifications.SetUp(p.mgr),
		p.addWebhook(ctx, pushed), p.addMonitoring(runs), p.mgr.Add(tracer),
	)
	if err != nil || !p.shard.Owns(nil) {
		return err
	}
	return errors.Join(environments.SetUp(p.mgr), requests.SetUp(ctx, p.mgr))
}
