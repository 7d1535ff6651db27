package gate

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
)

var monday = time.Date(2030, 1, 7, 7, 0, 0, 0, time.UTC)

func planOf(changes ...protocol.Change) Facts {
	state := protocol.State{Lineage: "l", Serial: 5, Resources: 2}
	run := &v1alpha1.TerraformRun{
		Spec: v1alpha1.RunSpec{Operation: v1alpha1.OperationApply},
		Status: v1alpha1.RunStatus{
			Phase:  v1alpha1.PhaseAwaitingApproval,
			Inputs: &v1alpha1.RunInputs{State: v1alpha1.StateStatus{Applies: 1, StateVersion: StateVersion(state)}},
		},
	}
	run.Status.Plan = Summarise(run, protocol.PlanReport{HasChanges: true, Changes: changes, State: state}, nil, names.Digest, monday)
	return Facts{Now: monday, Run: run, Workspace: &v1alpha1.TerraformWorkspace{}, Environment: &v1alpha1.TerraformEnvironment{}}
}

func approve(f *Facts) {
	f.Run.Spec.Approval = &v1alpha1.Approval{Plan: v1alpha1.PlanID(f.Run.Status.Plan.ID), By: "approver"}
}

func TestDecide(t *testing.T) {
	policy := func(action v1alpha1.PolicyAction, errored bool) func(*Facts) {
		return func(f *Facts) {
			f.Run.Status.Plan.Policies = []v1alpha1.PolicyVerdict{{Name: "rule", Action: action, Message: "because", Errored: errored}}
		}
	}
	replacing := func(f *Facts) {
		*f = planOf(protocol.Change{Address: "aws_rds_cluster.main", Action: protocol.Replace, Attributes: []string{"availability_zones"}})
	}
	inGit := func(f *Facts) { f.Workspace.Spec.ApprovedPlan = v1alpha1.PlanID(f.Run.Status.Plan.ID) }
	always := func(f *Facts) { f.Environment.Spec.RequireApproval = v1alpha1.ApproveAlways }
	ordered := func(f *Facts) {
		order := v1alpha1.ApplyOrder{ID: 7, By: "writer", Content: f.Run.Status.Plan.Content}
		f.Run.Status.Inputs.Order, f.Workspace.Status.Hold = new(order), &v1alpha1.Hold{Order: new(order)}
	}
	inForge := func(f *Facts) { f.Environment.Spec.PullRequests.ApproveInForge = true }
	ofARequest := func(f *Facts) {
		f.Run.Spec.Operation, f.Run.Spec.PullRequest = v1alpha1.OperationPlan, &v1alpha1.RunPullRequest{}
	}
	doing := func(action protocol.Action) func(*Facts) {
		return func(f *Facts) { *f = planOf(protocol.Change{Address: "a.b", Action: action}) }
	}
	never := func(f *Facts) { f.Workspace.Spec.RequireApproval = v1alpha1.ApproveNever }
	floor := func(f *Facts) { f.Environment.Spec.RequireApproval = v1alpha1.ApproveDestructive }
	type changes = []func(*Facts)
	for _, tc := range []struct {
		name    string
		changes changes
		outcome Outcome
		message string
	}{
		{"an update opens", nil, Open, ""},
		{"a replacement names its cause", changes{replacing}, Wait, "aws_rds_cluster.main: availability_zones forces replacement"},
		{"git meets the workspace's demand", changes{replacing, inGit}, Open, ""},
		{"git does not meet the environment's", changes{always, inGit}, Wait, "does not set approveInGit"},
		{"a standing approval holds for the same id", changes{always, approve, func(f *Facts) {
			f.Workspace.Status.StandingApproval, f.Run.Spec.Approval = f.Run.Spec.Approval, nil
		}}, Open, ""},
		{"a forget waits", changes{doing(protocol.Forget)}, Wait, "0 to destroy, 1 to forget) waits for approval: a.b would be forgotten"},
		{"unless the workspace opts out", changes{doing(protocol.Forget), never}, Open, ""},
		{"which a floor forbids", changes{doing(protocol.Forget), never, floor}, Wait, "would be forgotten"},
		{"a move opens", changes{doing(protocol.Move), floor}, Open, ""},
		{"an import opens", changes{doing(protocol.Import), floor}, Open, ""},
		{"an action is counted", changes{doing(protocol.Invoke), always}, Wait, "0 to destroy, 1 to invoke)"},
		{"an unknown kind waits whatever the mode", changes{doing("transmute"), never}, Wait, "a.b has a change that Loam does not know"},
		{"and can be approved", changes{doing(protocol.Unknown), approve}, Open, ""},
		{"a plan of outputs says so", changes{func(f *Facts) { *f = planOf() }, always}, Wait, "only the state and its outputs change"},
		{"no approval lifts a denial", changes{policy(v1alpha1.PolicyDeny, false), approve}, Refuse, "policy rule: because"},
		{"no approval lifts a denying policy's error", changes{policy(v1alpha1.PolicyDeny, true), approve}, Wait, "must mend the policy"},
		{"another policy's error asks for approval", changes{policy(v1alpha1.PolicyRequireApproval, true)}, Wait, "waits for approval"},
		{"an approved plan waits for its window", changes{always, approve, func(f *Facts) {
			f.Environment.Spec.ApplyWindows = []v1alpha1.ApplyWindow{{Schedule: "0 9 * * 1-4", Duration: metav1.Duration{Duration: time.Hour},
				TimeZone: "Europe/Paris"}}
		}}, Wait, "2030-01-07T09:00:00+01:00"},
		{"an old plan is replaced", changes{always, approve, func(f *Facts) { f.Now = monday.Add(24 * time.Hour) }}, Supersede, "older than"},
		{"new inputs replace a plan", changes{func(f *Facts) { f.Workspace.Status.Fingerprint = "new" }}, Supersede, "inputs changed"},
		{"a plan of another ref has other inputs", changes{func(f *Facts) {
			f.Run.Spec.Ref, f.Workspace.Status.Fingerprint = &v1alpha1.RunRef{Name: "topic"}, "own"
		}}, Open, ""},
		{"new settings replace a plan of another ref", changes{func(f *Facts) {
			f.Run.Spec.Ref, f.Settings = &v1alpha1.RunRef{Name: "topic"}, "new"
		}}, Supersede, "settings changed"},
		{"the plan that a request showed opens", changes{ordered}, Open, ""},
		{"any other plan is refused, even if approved",
			changes{ordered, inForge, approve, func(f *Facts) { f.Run.Status.Plan.Content = "other" }}, Refuse, "no longer the one"},
		{"an order that was called off drops its plan", changes{ordered, func(f *Facts) { f.Workspace.Status.Hold = nil }}, Supersede,
			"called off"},
		{"the forge meets no demand of the environment by default", changes{always, ordered}, Wait, "waits for approval"},
		{"nor one of the workspace", changes{replacing, ordered}, Wait, "waits for approval"},
		{"the forge meets both where the environment says so", changes{replacing, always, ordered, inForge}, Open, ""},
		{"but only for an order", changes{always, inForge}, Wait, "waits for approval"},
		{"and lifts no denial", changes{policy(v1alpha1.PolicyDeny, false), ordered, inForge}, Refuse, "policy rule"},
		{"a request's plan is never applied", changes{ofARequest}, Done, ""},
		{"a state that is gone stops the run", changes{func(f *Facts) { f.Run.Status.Plan.State = v1alpha1.StateVersion{} }}, Refuse, "is gone"},
		{"another lineage stops the run", changes{func(f *Facts) { f.Run.Status.Plan.State.Lineage = "other" }}, Refuse, "replaced by another"},
		{"an older serial waits", changes{func(f *Facts) { f.Run.Status.Plan.State.Serial = 4 }}, Wait, "went back from serial 5 to 4"},
		{"state met for the first time waits", changes{func(f *Facts) { f.Run.Status.Inputs.State = v1alpha1.StateStatus{} }}, Wait,
			"already held 2 resources"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := planOf(protocol.Change{Address: "a.b", Action: protocol.Update})
			for _, change := range tc.changes {
				change(&f)
			}
			NewWithT(t).Expect(Decide(f)).To(And(HaveField("Outcome", tc.outcome), HaveField("Message", ContainSubstring(tc.message))))
		})
	}
}

func TestAPlansIDCoversTheRunsOptions(t *testing.T) {
	ids := map[string]bool{}
	specs := []v1alpha1.RunSpec{
		{}, {Targets: []string{"a.b"}}, {Targets: []string{"a.c"}}, {Replace: []string{"a.b"}}, {RefreshOnly: true},
		{Ref: &v1alpha1.RunRef{Name: "topic"}},
	}
	for _, spec := range specs {
		run := planOf().Run
		run.Spec = spec
		ids[Summarise(run, protocol.PlanReport{}, nil, names.Digest, monday).ID] = true
	}
	NewWithT(t).Expect(ids).To(HaveLen(len(specs)))
}

func TestOneDeleteAmongManyChangesIsNamed(t *testing.T) {
	g := NewWithT(t)
	var changes []protocol.Change
	for i := range 1000 {
		changes = append(changes, protocol.Change{Address: fmt.Sprintf("a.b[%d]", i), Action: protocol.Create})
	}
	f := planOf(append(changes, protocol.Change{Address: "z.z", Action: protocol.Delete})...)
	g.Expect(f.Run.Status.Plan.Changes).To(HaveLen(maxListedChanges))
	g.Expect(Decide(f).Message).To(ContainSubstring("(1000 to add, 0 to change, 1 to destroy) waits for approval: z.z would be deleted"))
}

func TestAPlansContentIsItsInputsAndChangesAlone(t *testing.T) {
	g := NewWithT(t)
	content := func(fingerprint, changes string, applies int64) string {
		run := planOf().Run
		run.Status.Inputs.Fingerprint, run.Status.Inputs.State.Applies = fingerprint, applies
		return Summarise(run, protocol.PlanReport{Digest: changes, State: protocol.State{Serial: applies}}, nil, names.Digest, monday).Content
	}
	g.Expect(content("inputs", "changes", 1)).To(Equal(content("inputs", "changes", 2)))
	g.Expect(content("inputs", "changes", 1)).NotTo(BeElementOf(content("others", "changes", 1), content("inputs", "others", 1)))
}
