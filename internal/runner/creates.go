package runner

import (
	"context"
	"sync"
	"time"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/creates"
	"github.com/loam-operator/loam/internal/runner/engine"
)

const (
	// recordPause, and as long as a record took to store, lie between two records. That bounds the load on the store.
	recordPause   = 20 * time.Millisecond
	recordTimeout = 10 * time.Second
)

func (j *job) readCreates(planJSON []byte) (*creates.Plan, error) {
	plan, err := creates.ReadPlan(planJSON)
	if err == nil {
		plan.Partial = len(j.assignment.Targets) > 0 || j.assignment.RefreshOnly
	}
	return plan, err
}

// account compares the creates of earlier applies with the plan. To give one up is a change, even in a plan that has no other.
func (j *job) account(plan *planned) error {
	if j.assignment.Creates.Count() == 0 {
		return nil
	}
	found, err := j.readCreates(plan.Document)
	if err != nil {
		return err
	}
	plan.unaccounted = j.cleanCreates(found.Unaccounted(j.assignment.Creates))
	plan.HasChanges = plan.HasChanges || plan.unaccounted.Count() > 0
	return nil
}

// heldPlanJSON prefers the stored JSON, which spares loading the providers. That has all creates, but not all of the state.
func (j *job) heldPlanJSON() ([]byte, error) {
	if j.assignment.Creates.Count() == 0 {
		if stored, err := j.gateway.fetch(j.work, artifactRoute(protocol.PlanJSON)); err == nil && len(stored) > 0 {
			return stored, nil
		}
	}
	return j.engine.Document(j.work, j.checkout.planFile())
}

// cleanCreates makes a record fit to leave the pod.
func (j *job) cleanCreates(record protocol.Creates) protocol.Creates {
	return creates.Fit(creates.Redact(record, &j.journal.hidden))
}

// recordCreates stores all that the plan creates, and from then on how far each has come. The engine does not wait
// for those later records, so the first is what makes a kill safe. finish puts the last one into the result.
func (j *job) recordCreates(planJSON []byte) (finish func(ending error), err error) {
	plan, err := j.readCreates(planJSON)
	if err != nil {
		return nil, err
	}
	applying := creates.Begin(plan, j.assignment.Creates)
	if applying.Record().Count()+j.assignment.Creates.Count() == 0 {
		return func(error) {}, nil
	}
	send := func(ctx context.Context, how func(context.Context, request) error) error {
		call, err := post(protocol.CreatesRoute, j.cleanCreates(applying.Record()), nil)
		if err != nil {
			return err
		}
		return how(ctx, call)
	}
	if err := send(j.work, j.gateway.do); err != nil {
		return nil, err
	}

	news := make(chan struct{}, 1)
	j.engine.OnCreate = func(address string, stage protocol.Stage, id string) {
		applying.Reached(address, stage, id)
		signal(news)
	}
	ctx, stop := context.WithCancel(j.services)
	var sender sync.WaitGroup
	sender.Go(func() { relay(ctx, news, func(ctx context.Context) error { return send(ctx, j.gateway.try) }) })
	return func(ending error) {
		stop()
		sender.Wait()
		record := applying.Succeeded()
		if ending != nil {
			record = applying.Failed(engine.Doubtful(ending)...)
		}
		j.result.Creates = new(j.cleanCreates(record))
	}, nil
}

// relay sends after each signal, until ctx ends. It lets a call under way end, which could otherwise overtake the result.
func relay(ctx context.Context, news chan struct{}, send func(context.Context) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-news:
		}
		start := time.Now()
		call, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
		err := send(call)
		cancel()
		pause := min(recordPause+time.Since(start), longestPause)
		if err != nil {
			pause = longestPause
			signal(news)
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

func signal(news chan<- struct{}) {
	select {
	case news <- struct{}{}:
	default:
	}
}
