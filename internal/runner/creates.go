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
	// recordPause, plus the time that the last record took to store, separates two records. That bounds the load on the store.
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

// findUnaccounted finds the resources that earlier applies may have created, and that neither the state nor the plan has.
// Applying the plan would abandon them, so they count as a change even if the plan has no other.
func (j *job) findUnaccounted(plan *planned) error {
	if j.assignment.Creates.Count() == 0 {
		return nil
	}
	found, err := j.readCreates(plan.Document)
	if err != nil {
		return err
	}
	plan.unaccounted = j.redactCreates(found.Unaccounted(j.assignment.Creates))
	plan.HasChanges = plan.HasChanges || plan.unaccounted.Count() > 0
	return nil
}

// storedPlanJSON prefers the JSON that the planning Job stored, which saves loading the providers.
// That JSON omits unchanged resources, so the engine is asked when earlier creates must be compared with the state.
func (j *job) storedPlanJSON() ([]byte, error) {
	if j.assignment.Creates.Count() == 0 {
		if stored, err := j.gateway.fetch(j.work, artifactRoute(protocol.PlanJSON)); err == nil && len(stored) > 0 {
			return stored, nil
		}
	}
	return j.engine.Document(j.work, j.checkout.planFile())
}

// redactCreates hides the secrets in a record, and bounds its size.
func (j *job) redactCreates(record protocol.Creates) protocol.Creates {
	return creates.Fit(creates.Redact(record, &j.journal.hidden))
}

// recordCreates stores the plan's creates before the apply starts, then their progress in the background. The engine does not wait
// for those updates, so if the pod is killed only the first record is sure to exist. finish puts the final record into the result.
func (j *job) recordCreates(planJSON []byte) (finish func(applyErr error), err error) {
	plan, err := j.readCreates(planJSON)
	if err != nil {
		return nil, err
	}
	applying := creates.Begin(plan, j.assignment.Creates)
	if applying.Record().Count()+j.assignment.Creates.Count() == 0 {
		return func(error) {}, nil
	}
	record := func() request { return post(protocol.CreatesRoute, j.redactCreates(applying.Record()), nil) }
	if err := j.gateway.do(j.work, record()); err != nil {
		return nil, err
	}

	changed := make(chan struct{}, 1)
	j.engine.OnCreate = func(address string, stage protocol.Stage, id string) {
		applying.Reached(address, stage, id)
		signal(changed)
	}
	ctx, stop := context.WithCancel(j.services)
	var sender sync.WaitGroup
	sender.Go(func() {
		sendOnChange(ctx, changed, func(ctx context.Context) error { return j.gateway.try(ctx, record()) })
	})
	return func(applyErr error) {
		stop()
		sender.Wait()
		final := applying.Succeeded()
		if applyErr != nil {
			final = applying.Failed(engine.Doubtful(applyErr)...)
		}
		j.result.Creates = new(j.redactCreates(final))
	}, nil
}

// sendOnChange calls send after each signal, until ctx ends.
// It waits for a call in flight, which could otherwise arrive after the result and overwrite the final record.
func sendOnChange(ctx context.Context, changed chan struct{}, send func(context.Context) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
		start := time.Now()
		call, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
		err := send(call)
		cancel()
		pause := min(recordPause+time.Since(start), maxBackoff)
		if err != nil {
			pause = maxBackoff
			signal(changed)
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

func signal(changed chan<- struct{}) {
	select {
	case changed <- struct{}{}:
	default:
	}
}
