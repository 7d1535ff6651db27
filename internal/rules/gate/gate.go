// Package gate decides whether a plan may be applied. It is the only place that does.
package gate

import (
	"fmt"
	"strings"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/window"
)

// Facts are all that the gate looks at. The run has a plan, which holds the verdicts of today's policies.
type Facts struct {
	Now         time.Time
	Run         *v1alpha1.TerraformRun
	Workspace   *v1alpha1.TerraformWorkspace
	Environment *v1alpha1.TerraformEnvironment
	// Settings is today's digest of the workspace's and the environment's specs.
	Settings string
}

// Outcome is what becomes of a plan.
type Outcome int

// The outcomes. The zero value applies nothing.
const (
	// Wait keeps the plan until something changes.
	Wait Outcome = iota
	// Open applies the plan.
	Open
	// Done ends a run that has nothing to apply.
	Done
	// Refuse fails the run.
	Refuse
	// Supersede drops the plan for a new one.
	Supersede
)

// Decision is an outcome, and why.
type Decision struct {
	Outcome Outcome
	Reason  string
	Message string
	// Approval is the one that was accepted, if one was needed.
	Approval *v1alpha1.Approval
	// Until is when time alone changes a decision to wait.
	Until time.Time
}

// Decide judges the run's plan.
func Decide(f Facts) Decision {
	plan, operation := f.Run.Status.Plan, f.Run.Spec.Operation
	if refusal := checkState(f.Run.Status.Inputs.State, plan.State, f.Workspace.ExpectsState()); refusal != nil {
		return Decision{Outcome: Refuse, Reason: string(refusal.Reason), Message: refusal.Message}
	}
	if !plan.HasChanges || operation.ReadOnly() {
		return Decision{Outcome: Done}
	}
	if why := outdated(f); why != "" {
		return Decision{Outcome: Supersede, Reason: v1alpha1.ReasonSuperseded, Message: why}
	}
	if order := f.Run.Status.Inputs.Order; order != nil && order.Content != plan.Content {
		return Decision{Outcome: Refuse, Reason: string(problem.PlanChanged), Message: fmt.Sprintf(
			"the plan (%s) is no longer the one that the pull request showed, so nothing was applied; "+
				"read the new one there, and comment `loam apply` again", Counts(plan))}
	}
	decision := judgeChanges(f)
	if expiry := expiry(f); decision.Until.IsZero() || expiry.Before(decision.Until) {
		decision.Until = expiry
	}
	return decision
}

func judgeChanges(f Facts) Decision {
	plan := f.Run.Status.Plan
	wait := func(reason, format string, args ...any) Decision {
		return Decision{Reason: reason, Message: fmt.Sprintf("plan %s (%s) ", plan.ID, Counts(plan)) + fmt.Sprintf(format, args...)}
	}
	if denials := verdicts(plan, v1alpha1.PolicyDeny, false); len(denials) > 0 {
		denied := wait(string(problem.PolicyDenied), "is denied by %s. Change the code, or ask the owners of environment %s",
			strings.Join(denials, "; "), f.Environment.Name)
		denied.Outcome = Refuse
		return denied
	}
	if unknown := verdicts(plan, v1alpha1.PolicyDeny, true); len(unknown) > 0 {
		return wait(string(problem.PolicyError), "is held by %s. The owners of environment %s must mend the policy",
			strings.Join(unknown, "; "), f.Environment.Name)
	}
	opens, err := window.Next(f.Environment.Spec.ApplyWindows, f.Now)
	if err != nil {
		return wait(string(problem.EnvironmentInvalid), "is held: %v", err)
	}

	need := needOf(f)
	approval := need.metBy(f)
	suspension := Suspension(f.Run.Automatic(), f.Workspace, f.Environment)
	decision := Decision{Outcome: Open}
	switch {
	case need.required() && approval == nil:
		decision = wait(v1alpha1.ReasonAwaitingApproval, "waits for approval: %s%s. %s", need.explain(plan), sideEffects(plan), need.advice(f))
	case suspension != "":
		decision = wait(v1alpha1.ReasonSuspended, "waits: %s", suspension)
	case opens.After(f.Now):
		decision = wait(v1alpha1.ReasonOutsideApplyWindow, "waits for the next apply window, which opens at %s", opens.Format(time.RFC3339))
		decision.Until = opens
	}
	decision.Approval = approval
	return decision
}

// Suspension says what keeps a run from starting or applying, if anything does.
func Suspension(automatic bool, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment) string {
	switch {
	case env.Spec.Suspend:
		return fmt.Sprintf("environment %s is suspended, until its owners unset spec.suspend", env.Name)
	case ws.Spec.Suspend && automatic:
		return "the workspace is suspended; unset spec.suspend to go on"
	}
	return ""
}

func verdicts(plan *v1alpha1.Plan, action v1alpha1.PolicyAction, errored bool) []string {
	var found []string
	for _, verdict := range plan.Policies {
		if verdict.Action == action && verdict.Errored == errored {
			found = append(found, strings.TrimSuffix(fmt.Sprintf("policy %s: %s", verdict.Name, strings.TrimRight(verdict.Message, ".")), ": "))
		}
	}
	return found
}

// Denied reports whether a policy refuses the plan.
func Denied(plan *v1alpha1.Plan) bool { return len(verdicts(plan, v1alpha1.PolicyDeny, false)) > 0 }

// Counts says a plan's size, and what is left to apply where that is nothing.
func Counts(plan *v1alpha1.Plan) string {
	if plan.HasChanges && plan.Unaccounted == nil && plan.ChangeCounts == (v1alpha1.ChangeCounts{}) {
		return plan.Words() + "; only the state and its outputs change"
	}
	return plan.Words()
}

// checkState refuses a plan that was made against another state than the workspace's.
func checkState(recorded v1alpha1.StateStatus, found v1alpha1.StateVersion, expected bool) *problem.Problem {
	const wayOut = "restore it and set the loam.dev/reconcile annotation, or re-create the workspace to go on from what is there"
	switch {
	case expected && !recorded.InUse() && found.Lineage == "":
		return problem.New(problem.StateMissing,
			"there is no state at %s to take over, so nothing is created; correct spec.state, or unset adopt and movedFrom to start afresh",
			recorded.Location)
	case recorded.Resources == 0 || found.Lineage == recorded.Lineage:
		return nil
	case found.Lineage == "":
		return problem.New(problem.StateMissing, "the state at %s is gone, though it held %d resources at serial %d; %s",
			recorded.Location, recorded.Resources, recorded.Serial, wayOut)
	}
	return problem.New(problem.StateChanged, "the state at %s was replaced by another (lineage %s, not %s); %s",
		recorded.Location, found.Lineage, recorded.Lineage, wayOut)
}

func expiry(f Facts) time.Time { return f.Run.Status.Plan.Time.Add(f.Environment.PlanLifetime()) }

func outdated(f Facts) string {
	stored := f.Run.Status.Phase == v1alpha1.PhaseAwaitingApproval
	order, standing := f.Run.Status.Inputs.Order, f.Workspace.Status.Hold.Ordered()
	switch {
	case order != nil && (standing == nil || *standing != *order):
		return "the pull request's apply was called off"
	case f.Run.Spec.Ref != nil && f.Settings != f.Run.Status.Inputs.Settings:
		return "the workspace's or the environment's settings changed after this plan was made"
	case f.Run.Spec.Ref == nil && !f.Run.Final() && f.Workspace.Status.Fingerprint != f.Run.Status.Inputs.Fingerprint:
		return "the workspace's inputs changed after this plan was made"
	case stored && f.Run.Automatic() && f.Workspace.ReconcileRequested():
		return "a new run was requested"
	case stored && !f.Now.Before(expiry(f)):
		return fmt.Sprintf("the plan is older than %s", f.Environment.PlanLifetime())
	}
	return ""
}
