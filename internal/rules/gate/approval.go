package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

// GitApprover stands for the approver of a plan that spec.approvedPlan names.
const GitApprover = "spec.approvedPlan"

// forgeApprover starts the name of an approver who commented on a pull request.
const forgeApprover = "forge:"

// GivenOnRun reports whether a person set the approval on a run. One from git or a forge lapses when its source is withdrawn.
func GivenOnRun(approval *v1alpha1.Approval) bool {
	return approval != nil && approval.By != GitApprover && !strings.HasPrefix(approval.By, forgeApprover)
}

// WhyApproval says why the run's plan would wait for approval, or is empty.
func WhyApproval(f Facts) string {
	if need := needOf(f); need.required() {
		return need.explain(f.Run.Status.Plan)
	}
	return ""
}

const maxNamed = 5

// need is why a plan needs approval.
type need struct {
	byWorkspace, byEnvironment bool
	reasons                    []string
}

func (n need) required() bool { return n.byWorkspace || n.byEnvironment }

func needOf(f Facts) need {
	plan, recorded := f.Run.Status.Plan, f.Run.Status.Inputs.State
	own, floor := f.Workspace.Spec.RequireApproval, f.Environment.Spec.RequireApproval
	n := need{
		byWorkspace:   plan.Destructive() && own != v1alpha1.ApproveNever,
		byEnvironment: plan.Destructive() && floor == v1alpha1.ApproveDestructive,
	}
	add := func(by *bool, holds bool, format string, args ...any) {
		if holds {
			*by = true
			n.reasons = append(n.reasons, fmt.Sprintf(format, args...))
		}
	}
	add(&n.byWorkspace, plan.Unaccounted != nil, "%s", explainUnaccounted(plan.Unaccounted))
	add(&n.byEnvironment, floor == v1alpha1.ApproveAlways, "environment %s requires approval of every plan", f.Environment.Name)
	requiring := slices.Concat(verdicts(plan, v1alpha1.PolicyRequireApproval, false), verdicts(plan, v1alpha1.PolicyRequireApproval, true))
	for _, verdict := range requiring {
		add(&n.byEnvironment, true, "%s", verdict)
	}
	add(&n.byWorkspace, plan.Unknown > 0, "only a person can judge a change of an unknown kind")
	add(&n.byWorkspace, own == v1alpha1.ApproveAlways, "the workspace requires approval of every plan")
	add(&n.byWorkspace, !recorded.InUse() && plan.State.Resources > 0,
		"the state at %s already held %d resources when this workspace first met it", recorded.Location, plan.State.Resources)
	add(&n.byWorkspace, recorded.Lineage == plan.State.Lineage && plan.State.Serial < recorded.Serial,
		"the state went back from serial %d to %d", recorded.Serial, plan.State.Serial)
	add(&n.byWorkspace, plan.Ignored > 0, "the correction also changes %d resources whose drift is left alone", plan.Ignored)
	return n
}

func (n need) gitSuffices(f Facts) bool { return !n.byEnvironment || f.Environment.Spec.ApproveInGit }

// metBy finds an approval of exactly this plan.
func (n need) metBy(f Facts) *v1alpha1.Approval {
	plan := f.Run.Status.Plan
	if !n.required() {
		return nil
	}
	candidates := []*v1alpha1.Approval{f.Run.Spec.Approval, f.Workspace.Status.StandingApproval}
	if n.gitSuffices(f) {
		candidates = append(candidates, &v1alpha1.Approval{Plan: f.Workspace.Spec.ApprovedPlan, By: GitApprover})
	}
	if order := f.Run.Status.Inputs.Order; order != nil && f.Environment.Spec.PullRequests.ApproveInForge {
		candidates = append(candidates, &v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.ID), By: forgeApprover + order.By})
	}
	for _, approval := range candidates {
		if approval != nil && string(approval.Plan) == plan.ID {
			return approval
		}
	}
	return nil
}

func (n need) explain(plan *v1alpha1.Plan) string {
	return strings.Join(append(destructions(plan), n.reasons...), "; ")
}

func (n need) advice(f Facts) string {
	advice := "Read ConfigMap " + f.Run.Status.PlanConfigMap
	if cut := f.Run.Status.PlanCut; cut != nil {
		advice += " (" + cut.Advice(f.Run) + ")"
	}
	advice += ", then set spec.approval on run " + f.Run.Name
	if elsewhere := f.Run.Reference().Namespace; elsewhere != "" {
		advice += " in namespace " + elsewhere
	}
	if n.gitSuffices(f) {
		advice += ", or spec.approvedPlan on the workspace"
	}
	switch inGit := string(f.Workspace.Spec.ApprovedPlan); inGit {
	case "":
	case f.Run.Status.Plan.ID:
		advice += fmt.Sprintf(". spec.approvedPlan is not enough, because environment %s does not set approveInGit", f.Environment.Name)
	default:
		advice += fmt.Sprintf(". spec.approvedPlan names %s, which is another plan or a spent one", inGit)
	}
	if f.Run.Final() {
		advice += fmt.Sprintf(". The workspace was deleted; to keep its resources instead, run `loam keep %s`, or annotate it with %s=true",
			f.Workspace.Name, v1alpha1.KeepAnnotation)
	}
	return advice
}

func destructions(plan *v1alpha1.Plan) []string {
	var named []string
	for _, change := range plan.Changes {
		switch action := protocol.Action(change.Action); {
		case len(named) == maxNamed:
		case action == protocol.Delete:
			named = append(named, change.Address+" would be deleted")
		case action == protocol.Replace && len(change.Attributes) > 0:
			named = append(named, fmt.Sprintf("%s: %s forces replacement", change.Address, strings.Join(change.Attributes, ", ")))
		case action == protocol.Replace:
			named = append(named, change.Address+" would be replaced")
		case action == protocol.Forget:
			named = append(named, change.Address+" would be forgotten, and left unmanaged")
		case listOrder(action) == listOrder(protocol.Unknown):
			named = append(named, change.Address+" has a change that Loam does not know")
		}
	}
	if more := int(plan.Destroy+plan.Forget+plan.Unknown) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("%d more would be deleted, replaced or forgotten", more))
	}
	return named
}

// sideEffects names the first moves, imports and actions, which no approval waits for and an approver should know of.
func sideEffects(plan *v1alpha1.Plan) string {
	var named []string
	for _, change := range plan.Changes {
		switch action := protocol.Action(change.Action); {
		case len(named) == maxNamed:
		case action == protocol.Move:
			named = append(named, fmt.Sprintf("moves %s to %s", change.From, change.Address))
		case action == protocol.Import:
			named = append(named, "imports "+change.Address)
		case action == protocol.Invoke:
			named = append(named, "invokes "+change.Address)
		}
	}
	if len(named) == 0 {
		return ""
	}
	return ". It " + strings.Join(named, ", ")
}
