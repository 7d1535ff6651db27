//go:build cluster

package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

const wrongID = "0123456789ab"

// zipping writes a file while it plans, with content that no second plan would repeat, and checks it while it applies.
var zipping = `data "archive_file" "code" {
  type                    = "zip"
  output_path             = "build/code.zip"
  source_content          = plantimestamp()
  source_content_filename = "planned-at"
}
` + ScriptResource(`echo "${data.archive_file.code.output_sha256}  build/code.zip" | sha256sum -c`) +
	OutputBlock("zip", "data.archive_file.code.output_sha256")

func TestAnApprovalAppliesTheStoredPlanAndOnlyThenIsTheApplyRoleAssumed(t *testing.T) {
	t.Parallel()
	apply, state := RoleARN(ProdAccount, "terraform-apply"), RoleARN(StateAccount, "terraform-state")
	w := NewWorld(t, nil)
	lib := w.Repository("lib", Files{"main.tf": ValueModule(`"planned"`)})
	commit := w.Repo.Push(Files{"app/main.tf": zipping + ModuleCall("lib", "git::"+lib.URL())})
	env := w.Environment("prod", "prod", func(e *EnvSpec) {
		e.Allow.Paths, e.Allow.Refs, e.Allow.StateKeys = []string{"app"}, []string{"main"}, []string{"prod/" + w.Namespace + "/**"}
	})
	ws := w.Workspace("app", InEnvironment(env), ApproveNever)
	approver := w.User("approver")

	plan := ws.WaitPending(1, AwaitingApproval)
	w.Expect(plan.Message).To(And(ContainSubstring(plan.ID), ContainSubstring(env)))
	w.Eventually(ws.Jobs).Should(BeEmpty())
	w.Expect(w.Sessions(RoleARN(ProdAccount, "terraform-plan"))).NotTo(BeEmpty())
	w.Expect(w.Sessions(apply)).To(BeEmpty())
	w.Expect(w.Writable(w.Sessions(state))).To(HaveEach(HaveSuffix(".tflock")))
	read := plan.Plan()

	lib.Push(Files{"main.tf": ValueModule(`"released later"`)})
	w.Must(plan.Approve(approver, plan.ID))
	applied := ws.WaitApplied(commit)
	record := plan.WaitPhase(v1alpha1.PhaseSucceeded)
	w.Expect(record.Job.Task).To(Equal(runjob.TaskApply))
	w.Expect(record.Job.Report.Steps).NotTo(ContainElement(HaveField("Name", "plan")))
	w.Expect(record.Approval).To(Equal(&v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.ID), By: approver.Name}))
	w.Expect(ws.Outputs()).To(And(HaveKeyWithValue("lib", "planned"), HaveKeyWithValue("zip", HaveLen(64))))
	w.Expect(read).To(ContainSubstring(ws.Outputs()["zip"]))
	w.Expect(applied).To(And(HaveField("State.Applies", int64(1)), HaveField("RunNumber", int64(1)), HaveField("PendingPlan", BeNil())))

	afterTheGate := HaveEach(HaveField("Time", BeTemporally(">=", record.ApplyStartedAt.Time)))
	w.Expect(w.Sessions(apply)).To(afterTheGate)
	w.Expect(w.Writable(w.Sessions(state))).To(ContainElement(HaveSuffix(".tfstate")))
	calls, err := Testbed.AWSCalls(w.Ctx)
	w.Must(err)
	w.Expect(calls).To(ContainElement(HaveField("SessionName", "loam-check")))
	w.Expect(calls).To(HaveEach(Satisfy(func(call control.AWSCall) bool {
		return call.SessionName != "loam-check" ||
			call.Policy == `{"Version":"2012-10-17","Statement":[{"Effect":"Deny","Action":"*","Resource":"*"}]}`
	})), "an environment's check can do nothing with a role")
}

func TestOnlyAnApproverApprovesAndOnlyLoamWritesWhatTheyRead(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	ws := w.Workspace("app", ApproveAlways)
	viewer, editor, approver := w.User("viewer"), w.User("editor"), w.User("approver")
	plan := ws.WaitPending(1, AwaitingApproval)

	w.Expect(plan.Approve(viewer, plan.ID)).To(MatchError(ContainSubstring("forbidden")))
	w.Expect(plan.Approve(editor, plan.ID)).To(MatchError(And(ContainSubstring("approve"), ContainSubstring(w.LocalEnv))))
	w.Expect(plan.Approve(User{Client: approver.Client, Name: editor.Name}, plan.ID)).To(MatchError(ContainSubstring(approver.Name)))
	w.Expect(plan.Approve(approver, wrongID)).To(MatchError(ContainSubstring(plan.ID)))
	w.Expect(plan.Approve(approver, "latest")).To(MatchError(ContainSubstring("12 characters")))
	w.Expect(approver.Create(w.Ctx, w.Manifest("other"))).To(MatchError(ContainSubstring("forbidden")))
	w.Expect(editor.Create(w.Ctx, &v1alpha1.TerraformRun{ObjectMeta: w.Meta("approved-from-birth"), Spec: v1alpha1.RunSpec{
		Workspace: ws.Name, Operation: v1alpha1.OperationApply, Approval: &v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.ID), By: editor.Name},
	}})).To(MatchError(ContainSubstring("denied request")))

	// Not even the cluster's administrator can write these.
	merge := func(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }
	record := &v1alpha1.TerraformRun{ObjectMeta: w.Meta(plan.Name)}
	text := &corev1.ConfigMap{ObjectMeta: w.Meta(plan.WaitPhase(v1alpha1.PhaseAwaitingApproval).PlanConfigMap)}
	w.Expect(Cluster.Status().Patch(w.Ctx, record, merge(`{"status": {"plan": {"add": 0}}}`))).
		To(MatchError(ContainSubstring("denied request")))
	w.Expect(Cluster.Patch(w.Ctx, text, merge(`{"data": {"plan": "No changes."}}`))).To(MatchError(ContainSubstring("denied request")))

	w.Expect(ws.WaitPending(1, AwaitingApproval).ID).To(Equal(plan.ID))
	w.Expect(ws.Status().State.Applies).To(BeZero())
}

func TestAnApprovalDoesNotCarryOverToOtherInputs(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{
		"app/main.tf": VariableBlock("a", "string") + VariableBlock("b", "string") + ValueModule("[var.a, var.b, local.c]"),
	})
	template := func(value string) func(*EnvSpec) {
		return func(e *EnvSpec) { e.Templates = Data{"locals.tf": "locals {\n  c = " + value + "\n}\n"} }
	}
	// The closed window keeps each approved plan waiting while its inputs change.
	env := w.Environment("closed", "local", template("1"), DailyWindow(time.Now().UTC().Add(6*time.Hour)))
	secret := w.Secret("values", Data{"b": Canary()})
	approver := w.User("approver")
	ws := w.Workspace("app", InEnvironment(env), ApproveAlways, Variables(`{"a": "one"}`),
		VariablesFrom(v1alpha1.VariableSource{SecretRef: LocalRef("values")}))

	plan := ws.WaitPending(1, AwaitingApproval)
	var earlier []string
	for i, change := range []func(){
		func() { ws.Edit(Variables(`{"a": "two"}`)) },
		func() { w.Update(secret, func() { secret.StringData = Data{"b": Canary()} }) },
		func() { w.EditEnvironment(env, template("2")) },
	} {
		old := plan
		w.Must(old.Approve(approver, old.ID))
		ws.WaitPending(i+1, v1alpha1.ReasonOutsideApplyWindow)
		change()
		old.WaitPhase(v1alpha1.PhaseSuperseded)
		plan, earlier = ws.WaitPending(i+2, AwaitingApproval), append(earlier, old.ID)
		w.Expect(earlier).NotTo(ContainElement(plan.ID))
		w.Expect(plan.Approve(approver, old.ID)).To(MatchError(ContainSubstring(plan.ID)))
	}
	w.Expect(ws.Status().State.Applies).To(BeZero())
}

func TestAPlanMadeAgainKeepsItsID(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	ws := w.Workspace("app", ApproveAlways)
	first := ws.WaitPending(1, AwaitingApproval)

	ws.Reconcile()
	first.WaitPhase(v1alpha1.PhaseSuperseded)
	second := ws.WaitPending(2, AwaitingApproval)
	w.Expect(second.ID).To(Equal(first.ID))
	w.Expect(first.Approve(w.User("approver"), first.ID)).To(MatchError(ContainSubstring("denied request")))

	w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.PlanMaxAge = &metav1.Duration{Duration: 3 * time.Second} })
	second.WaitPhase(v1alpha1.PhaseSuperseded)
	w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.PlanMaxAge = nil })
	w.Expect(ws.WaitPending(3, AwaitingApproval).ID).To(Equal(first.ID))
}

func TestACommittedApprovalAppliesExactlyItsPlanWhereTheEnvironmentAcceptsIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.RequireApproval = v1alpha1.ApproveAlways })
	ws := w.Workspace("app", Polled)
	plan := ws.WaitPending(1, AwaitingApproval)

	ws.Edit(ApprovedInGit(wrongID))
	w.Eventually(func() string { return Ready(ws.Status()).Message }).Should(And(ContainSubstring(wrongID), ContainSubstring(plan.ID)))

	manifest, err := yaml.Marshal(w.Manifest("app", Polled, ApprovedInGit(plan.ID)))
	w.Must(err)
	w.Repo.Push(Files{"app/workspace.yaml": string(manifest)})
	ws.Edit(ApprovedInGit(plan.ID))
	w.Repo.WaitPolls()
	w.Eventually(func() string { return ws.WaitPending(1, AwaitingApproval).Message }).Should(ContainSubstring("approveInGit"))

	w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.ApproveInGit = true })
	w.Expect(ws.WaitReady().LastApplied.Run).To(Equal(plan.Name))
	w.Expect(plan.WaitPhase(v1alpha1.PhaseSucceeded).Approval).
		To(Equal(&v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.ID), By: "spec.approvedPlan"}))
}

func TestAnIDIsSpentEvenByAnApplyThatChangedNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": `resource "terraform_data" "main" {
  lifecycle {
    precondition {
      condition     = timestamp() == path.module
      error_message = "Fails only while applying."
    }
  }
}
`})
	ws := w.Workspace("app", ApproveAlways)
	spent := ws.WaitPending(1, AwaitingApproval)
	ws.Edit(ApprovedInGit(spent.ID))
	w.Expect(spent.WaitPhase(v1alpha1.PhaseFailed).Failure.Reason).To(BeEquivalentTo(problem.ApplyFailed))

	next := ws.WaitPending(2, AwaitingApproval)
	w.Expect(next.ID).NotTo(Equal(spent.ID))
	w.Expect(next.Message).To(ContainSubstring(spent.ID))
	w.Expect(next.Approve(w.User("approver"), spent.ID)).To(MatchError(ContainSubstring(next.ID)))
	w.Expect(ws.Status().State.Applies).To(BeEquivalentTo(1))
}

func TestADestructivePlanSaysWhyItWaitsAndIsDroppedWhenTheStateChanges(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ReplacedResource("db", `"zone-a"`) + ReplacedResource("old", "1")})
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")), Polled)
	state := ws.WaitReady().State
	bucket := w.Account(StateAccount)

	w.Repo.Push(Files{"app/main.tf": ReplacedResource("db", `"zone-b"`)})
	stale := ws.WaitPending(2, AwaitingApproval)
	w.Expect(stale.Message).To(And(
		ContainSubstring("terraform_data.db: triggers_replace forces replacement"), ContainSubstring("terraform_data.old would be deleted")))

	bucket.RewriteState(state, "zone-a", "zone-c")
	w.Must(stale.Approve(w.User("approver"), stale.ID))
	stale.WaitPhase(v1alpha1.PhaseSuperseded)
	w.Expect(ws.WaitPending(3, AwaitingApproval).ID).NotTo(Equal(stale.ID))
	w.Expect(bucket.Object(state.Location)).To(And(ContainSubstring("zone-c"), ContainSubstring(`"old"`), Not(ContainSubstring("zone-b"))))
}
