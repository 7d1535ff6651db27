package runner

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/creates"
	"github.com/loam-operator/loam/internal/runner/engine"
	"github.com/loam-operator/loam/internal/text/redact"
)

// planned is a saved plan, with what the gate and the apply need to know about it.
type planned struct {
	*engine.Plan
	saved engine.SavedPlan
	state *engine.State
	// before is the repository as it was until planning wrote to it.
	before inventory
	// unaccounted are the creates of earlier applies that the plan would leave behind.
	unaccounted protocol.Creates
}

func (j *job) planAndAsk() error {
	if err := j.init(); err != nil {
		return err
	}
	if err := j.fastPath.beforePlan(); err != nil {
		return j.explain(err, problem.InitFailed)
	}
	plan, err := j.plan()
	if err == nil {
		err = j.show(plan)
	}
	if err != nil {
		return j.explain(err, problem.PlanFailed)
	}
	verdict, err := j.askGate(plan)
	if err != nil {
		return j.explain(err, problem.PlanFailed)
	}
	switch verdict {
	case runjob.VerdictApply:
		return j.applyOwnPlan(plan)
	case runjob.VerdictStore:
		return j.explain(j.storePlan(plan), problem.PlanFailed)
	case runjob.VerdictFinish:
		return j.explain(j.finish(plan), problem.PlanFailed)
	default:
		return fmt.Errorf("this runner cannot follow the verdict %q; use the runner of the manager's version", verdict)
	}
}

// plan reads the state and stores the dependencies while the engine plans.
func (j *job) plan() (*planned, error) {
	defer j.journal.step("plan")()
	dependencies, err := j.checkout.packDependencies(j.lock)
	if err != nil {
		return nil, err
	}
	var plan planned
	if plan.before, err = j.checkout.list(j.checkout.repositoryName()); err != nil {
		return nil, err
	}
	readState := sync.OnceValues(func() (*engine.State, error) { return j.readState(j.work) })
	var concurrent errgroup.Group
	concurrent.Go(func() (err error) {
		plan.state, err = readState()
		return err
	})
	j.fastPath.trimToCodeAndState(readState)
	checksDrift := j.assignment.Pinned && j.assignment.ReadOnly
	if checksDrift && usesLocalProvider(j.lock) {
		if state, err := readState(); err == nil {
			j.restoreLocalFiles(state)
		}
	}
	if dependencies != nil {
		concurrent.Go(func() error { return j.gateway.store(j.work, protocol.Dependencies, dependencies) })
	}
	options := engine.PlanOptions{
		File: j.checkout.planFile(), VarFiles: j.varFiles, NoLock: j.assignment.ReadOnly, Targets: j.assignment.Targets,
		Destroy: j.assignment.Destroy, Replace: j.assignment.Replace, RefreshOnly: j.assignment.RefreshOnly,
	}
	err = j.fastPath.orWholeSchemas(func() (err error) {
		plan.saved, err = j.engine.Plan(j.work, options)
		return err
	})
	j.fastPath.afterPlan(err == nil && plan.saved.Applicable() && !j.assignment.ReadOnly)
	if concurrentErr := concurrent.Wait(); err == nil {
		err = concurrentErr
	}
	return &plan, err
}

func (j *job) readState(ctx context.Context) (*engine.State, error) {
	state, err := j.engine.State(ctx)
	if err != nil {
		return nil, err
	}
	j.journal.hideSensitive(state.Outputs)
	j.result.State = &state.State
	return state, nil
}

// show reads the saved plan, and stores its JSON for the gate's policies.
func (j *job) show(plan *planned) error {
	defer j.journal.step("show")()
	err := j.fastPath.orWholeSchemas(func() (err error) {
		plan.Plan, err = j.engine.Show(j.work, plan.saved, j.lock)
		return err
	})
	if err != nil {
		return err
	}
	j.reportChecks(plan.FailedChecks)
	if err := j.findUnaccounted(plan); err != nil {
		return err
	}
	if !plan.HasChanges {
		return nil
	}
	return j.gateway.store(j.work, protocol.PlanJSON, plan.JSON)
}

// reportChecks replaces the result's failed checks, because an apply evaluates the plan's checks again.
func (j *job) reportChecks(failed []protocol.FailedCheck) {
	j.result.FailedChecks = nil
	for _, check := range failed {
		message := j.journal.hidden.Text(check.Message)
		j.result.FailedChecks = append(j.result.FailedChecks, protocol.FailedCheck{
			Address: j.journal.hidden.Text(check.Address), Message: strings.Join(strings.Fields(message), " "),
		})
	}
}

func (j *job) askGate(plan *planned) (runjob.Verdict, error) {
	defer j.journal.step("gate")()
	report := protocol.PlanReport{
		Format: plan.Format, HasChanges: plan.HasChanges, State: plan.state.State, Digest: plan.Digest, Unaccounted: plan.unaccounted,
	}
	for _, change := range plan.Changes {
		report.Changes = append(report.Changes, redactChange(change, &j.journal.hidden))
	}
	var reply protocol.PlanReply
	err := j.gateway.do(j.work, post(protocol.PlanRoute, report, into(&reply)))
	return reply.Verdict, err
}

// redactChange hides the secrets that names and keys hold, and keeps the real address for the manager's decisions.
func redactChange(change protocol.Change, secrets *redact.Redactor) protocol.Change {
	shown := change
	shown.Address = secrets.Text(change.Address)
	shown.From = secrets.Text(change.From)
	shown.Trigger = secrets.Text(change.Trigger)
	if shown.Address != change.Address {
		shown.Real = change.Address
	}
	shown.Attributes = nil
	for _, attribute := range change.Attributes {
		shown.Attributes = append(shown.Attributes, secrets.Text(attribute))
	}
	return shown
}

func (j *job) storeText(plan *planned) error {
	text := creates.Notice(plan.unaccounted) + j.journal.clean(redact.Outputs(plan.Text, j.journal.sensitiveOutputs), math.MaxInt)
	return j.gateway.store(j.work, protocol.PlanText, []byte(text))
}

func (j *job) storePlan(plan *planned) error {
	defer j.journal.step("hold")()
	var both errgroup.Group
	both.Go(func() error { return j.storeText(plan) })
	both.Go(func() error {
		packed, err := j.checkout.packPlan(plan.before)
		if err != nil {
			return err
		}
		return j.gateway.store(j.work, protocol.PlanArchive, packed)
	})
	return both.Wait()
}

func (j *job) finish(plan *planned) error {
	if plan.HasChanges {
		return j.storeText(plan)
	}
	if j.assignment.Creates.Count() > 0 {
		j.result.Creates = &protocol.Creates{} // The state has every earlier create, so clear the record.
	}
	j.result.Outputs = reportOutputs(plan.state.Outputs, &j.journal.secrets)
	return nil
}
