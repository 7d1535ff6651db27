package runner

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/internal/engine"
	"github.com/loam-operator/loam/internal/names"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/redact"
)

// planned is a plan on its way through the gate.
type planned struct {
	report protocol.PlanReport
	state  *engine.State
	// archive packs the plan with the files that planning wrote, once.
	archive func() ([]byte, error)
	// detail reads the plan with its values, once.
	detail func() (*engine.Detail, error)
	text   string
}

func (j *job) planAndAsk() error {
	if err := j.init(); err != nil {
		return err
	}
	plan, err := j.plan()
	if err != nil {
		return j.explain(err, problem.PlanFailed)
	}
	verdict, err := j.ask(plan.report)
	if err == nil && verdict == protocol.VerdictDetail {
		if plan.report, err = j.detail(plan); err == nil {
			verdict, err = j.ask(plan.report)
		}
	}
	if err != nil {
		return j.explain(err, problem.PlanFailed)
	}
	switch verdict {
	case protocol.VerdictApply:
		return j.applyOwnPlan(plan)
	case protocol.VerdictHold:
		return j.explain(j.hold(plan), problem.PlanFailed)
	case protocol.VerdictFinish:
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
	before, err := j.checkout.list(j.checkout.repositoryName())
	if err != nil {
		return nil, err
	}
	plan := planned{archive: sync.OnceValues(func() ([]byte, error) { return j.checkout.packPlan(before) })}
	var beside errgroup.Group
	beside.Go(func() (err error) {
		plan.state, err = j.readState(j.work)
		return err
	})
	if dependencies != nil {
		beside.Go(func() error { return j.gateway.store(j.work, protocol.Dependencies, dependencies) })
	}
	saved, err := j.engine.Plan(j.work, engine.PlanOptions{
		File: j.checkout.planFile(), VarFiles: j.varFiles, NoLock: j.assignment.ReadOnly, Targets: j.assignment.Targets,
		Destroy: j.assignment.Destroy, Replace: j.assignment.Replace, RefreshOnly: j.assignment.RefreshOnly,
	})
	if besideErr := beside.Wait(); err == nil {
		err = besideErr
	}
	if err != nil {
		return nil, err
	}
	plan.text = saved.Text
	plan.detail = sync.OnceValues(func() (*engine.Detail, error) { return j.engine.Detail(j.work, j.checkout.planFile(), j.lock) })
	if !saved.Listed {
		detail, err := plan.detail()
		if err != nil {
			return nil, err
		}
		saved.Changes = detail.Changes
	}
	for _, change := range saved.Changes {
		j.journal.Log(fmt.Sprintf("%s: Plan to %s", change.Address, change.Action))
	}
	plan.report = protocol.PlanReport{HasChanges: saved.HasChanges, Changes: saved.Changes, State: plan.state.State, Digest: names.Digest(saved.Text)}
	return &plan, nil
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

func (j *job) ask(report protocol.PlanReport) (protocol.Verdict, error) {
	defer j.journal.step("gate")()
	hidden := &j.journal.hidden
	if j.assignment.Pinned {
		hidden = &j.journal.secrets // Drift handling matches addresses, which an output's value may well be part of.
	}
	report.Changes = redactChanges(report.Changes, hidden)
	var reply protocol.PlanReply
	call, err := post(protocol.PlanRoute, report, into(&reply))
	if err == nil {
		err = j.gateway.do(j.work, call)
	}
	return reply.Verdict, err
}

func (j *job) storeText(plan *planned) error {
	return j.gateway.store(j.work, protocol.PlanText, []byte(j.journal.clean(redact.Outputs(plan.text, j.journal.listed), protocol.MaxTextBytes)))
}

// detail also packs the plan, which is likely to wait.
func (j *job) detail(plan *planned) (protocol.PlanReport, error) {
	defer j.journal.step("show")()
	report := plan.report
	var group errgroup.Group
	group.Go(func() error { return j.storeText(plan) })
	group.Go(func() error {
		_, _ = plan.archive() // It matters only if the plan is held.
		return nil
	})
	group.Go(func() error {
		detail, err := plan.detail()
		if err != nil {
			return err
		}
		report.Detailed, report.Changes, report.Digest = true, detail.Changes, detail.Digest
		if j.assignment.RefreshOnly {
			report.Digest = names.Digest(detail.Digest, plan.text) // What a refresh found is not among the changes.
		}
		return j.gateway.store(j.work, protocol.PlanJSON, detail.JSON)
	})
	err := group.Wait()
	return report, err
}

func (j *job) hold(plan *planned) error {
	defer j.journal.step("hold")()
	packed, err := plan.archive()
	if err != nil {
		return err
	}
	return j.gateway.store(j.work, protocol.PlanArchive, packed)
}

func (j *job) finish(plan *planned) error {
	if !plan.report.HasChanges {
		j.result.Outputs = reportOutputs(plan.state.Outputs, &j.journal.secrets)
		return nil
	}
	if plan.report.Detailed {
		return nil
	}
	return j.storeText(plan)
}
