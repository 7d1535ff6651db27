package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
)

const (
	finalReadTries = 3
	// finalReadTimeout is how long a complete apply waits for its backend to come back.
	finalReadTimeout = 5 * time.Minute
)

func (j *job) applyOwnPlan(plan *planned) error {
	j.outageGuard.disable()
	if err := j.sessions.start(j.work); err != nil {
		return j.explain(err, problem.ApplyFailed)
	}
	var upload sync.WaitGroup
	upload.Go(func() {
		// The plan is already approved, so a failure to store its text must not fail the apply.
		if err := j.storeText(plan); err != nil {
			j.journal.Log(fmt.Sprintf("Warning: the plan's text was not stored: %v", err))
		}
	})
	defer upload.Wait()
	return j.apply(plan.Document)
}

func (j *job) applyStoredPlan() error {
	stored, err := j.gateway.fetch(j.work, artifactRoute(protocol.PlanArchive))
	if err != nil {
		return j.explain(err, problem.ApplyFailed)
	}
	if len(stored) == 0 {
		return problem.Retry(problem.PlanStale, "the stored plan is gone, and nothing was applied. A new plan is needed.")
	}
	if err := j.init(); err != nil {
		return err
	}
	// Restore the plan's files after init, in the order in which the planning Job wrote them.
	if err := j.checkout.restore(bytes.NewReader(stored)); err != nil {
		return problem.Retry(problem.PlanStale, "the stored plan cannot be restored (%v), and nothing was applied. A new plan is needed.", err)
	}
	if err := j.fastPath.beforeStoredApply(); err != nil {
		return j.explain(err, problem.InitFailed)
	}
	planJSON, err := j.storedPlanJSON()
	if err != nil {
		return j.explain(err, problem.PlanStale)
	}
	return j.apply(planJSON)
}

// apply applies the saved plan, then reads the state whether or not the engine succeeded.
func (j *job) apply(planJSON []byte) error {
	actions, err := engine.PlannedActions(planJSON)
	if err != nil {
		return j.explain(err, problem.ApplyFailed)
	}
	j.engine.Actions = actions
	defer j.reportActions(actions)
	closeCreates, err := j.recordCreates(planJSON)
	if err != nil {
		return j.explain(err, problem.ApplyFailed)
	}
	end := j.journal.step("apply")
	j.result.State = nil
	applyErr := j.engine.Apply(j.work, j.checkout.planFile(), j.varFiles)
	defer closeCreates(applyErr)
	stopped := j.work.Err() != nil
	outcome := j.explainApply(applyErr)
	end()

	state, err := j.readFinalState(outcome == nil)
	if outcome != nil {
		failure, failed := errors.AsType[*engine.Failure](applyErr)
		stateSaved := failed && !failure.Abrupt() && len(failure.UnsavedState) == 0
		if stopped && stateSaved {
			saved := *problem.From(outcome)
			saved.Message += ". The state was saved."
			return &saved
		}
		return outcome
	}
	if err != nil {
		return problem.Retry(problem.ApplyFailed, "the changes were applied, but the state could not be read afterwards: %v",
			j.explain(err, problem.ApplyFailed))
	}
	j.reportChecks(state.FailedChecks())
	j.result.Outputs = reportOutputs(state.Outputs, &j.journal.secrets)
	return nil
}

func (j *job) explainApply(err error) error {
	failure, failed := errors.AsType[*engine.Failure](err)
	switch {
	case failed && len(failure.UnsavedState) > 0:
		return j.uploadUnsavedState(failure)
	case failed && failure.Abrupt():
		killed := failure.Problem(j.site(problem.ApplyFailed))
		killed.Message = strings.TrimSuffix(killed.Message, ".") + ". " + protocol.AfterAKill
		return killed
	}
	return j.explain(err, problem.ApplyFailed)
}

// uploadUnsavedState sends the gateway a state that the backend did not accept, so that it outlives the pod.
func (j *job) uploadUnsavedState(failure *engine.Failure) error {
	cause := failure.Describe(j.site(problem.StateUnsaved))
	if refused := j.backend.refusal(); refused != nil {
		cause = refused.Message
	}
	ctx, cancel := j.withGrace(j.services)
	defer cancel()
	if err := j.gateway.store(ctx, protocol.UnsavedState, failure.UnsavedState); err != nil {
		return problem.New(problem.StateUnsaved,
			"the apply could not write its state, and no copy could be kept (%v). "+
				"Import what the run's log shows as created before applying again. The cause: %s", err, cause)
	}
	return problem.New(problem.StateUnsaved,
		"the apply could not write its state, so Loam has kept a copy. "+
			"Loam writes it back by itself before anything else is applied. The cause: %s", cause)
}

func (j *job) readFinalState(complete bool) (state *engine.State, err error) {
	defer j.journal.step("state")()
	ctx, cancel := j.withGrace(context.Background())
	defer cancel()
	for try, start := 1, time.Now(); ; try++ {
		state, err = j.readState(ctx)
		_, engineFailed := errors.AsType[*engine.Failure](err)
		mayRetry := try < finalReadTries || complete && time.Since(start) < finalReadTimeout
		retry := engineFailed && mayRetry && j.backend.refusal() == nil
		if !retry || !sleep(ctx, time.Duration(try)*time.Second/2) {
			return state, err
		}
	}
}
