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
	"github.com/loam-operator/loam/test/testbed/control"
)

const (
	awaitingApproval problem.Reason = v1alpha1.ReasonAwaitingApproval
	wrongID                         = "0123456789ab"
)

// zipping writes a file while it plans, with content that no second plan would repeat, and checks it while it applies.
var zipping = `data "archive_file" "code" {
  type                    = "zip"
  output_path             = "build/code.zip"
  source_content          = plantimestamp()
  source_content_filename = "planned-at"
}
` + running(`echo "${data.archive_file.code.output_sha256}  build/code.zip" | sha256sum -c`) +
	output("zip", "data.archive_file.code.output_sha256")

func TestAnApprovalAppliesTheStoredPlanAndOnlyThenIsTheApplyRoleAssumed(t *testing.T) {
	t.Parallel()
	apply, state := roleARN(prodAccount, "terraform-apply"), roleARN(stateAccount, "terraform-state")
	w := newWorld(t, nil)
	lib := w.repository("lib", files{"main.tf": storing(`"planned"`)})
	commit := w.repo.push(files{"app/main.tf": zipping + calling("lib", "git::"+lib.url())})
	env := w.environment("prod", "prod", func(e *envSpec) {
		e.Allow.Paths, e.Allow.Refs, e.Allow.StateKeys = []string{"app"}, []string{"main"}, []string{"prod/" + w.namespace + "/**"}
	})
	ws, approver := w.workspace("app", inEnvironment(env), unattended), w.user("approver")

	plan := ws.waitPending(1, awaitingApproval)
	w.Expect(plan.message).To(And(ContainSubstring(plan.id), ContainSubstring(env)))
	w.Eventually(ws.jobs).Should(BeEmpty())
	w.Expect(w.sessions(roleARN(prodAccount, "terraform-plan"))).NotTo(BeEmpty())
	w.Expect(w.sessions(apply)).To(BeEmpty())
	w.Expect(w.writable(w.sessions(state))).To(HaveEach(HaveSuffix(".tflock")))
	read := plan.plan()

	lib.push(files{"main.tf": storing(`"released later"`)})
	w.must(plan.approve(approver, plan.id))
	applied := ws.waitApplied(commit)
	record := plan.waitPhase(v1alpha1.PhaseSucceeded)
	w.Expect(record.Job.Task).To(Equal(runjob.TaskApply))
	w.Expect(record.Job.Report.Steps).NotTo(ContainElement(HaveField("Name", "plan")))
	w.Expect(record.Approval).To(Equal(&v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.id), By: approver.name}))
	w.Expect(ws.outputs()).To(And(HaveKeyWithValue("lib", "planned"), HaveKeyWithValue("zip", HaveLen(64))))
	w.Expect(read).To(ContainSubstring(ws.outputs()["zip"]))
	w.Expect(applied).To(And(HaveField("State.Applies", int64(1)), HaveField("RunNumber", int64(1)), HaveField("PendingPlan", BeNil())))

	afterTheGate := HaveEach(HaveField("Time", BeTemporally(">=", record.ApplyStartedAt.Time)))
	w.Expect(w.sessions(apply)).To(afterTheGate)
	w.Expect(w.writable(w.sessions(state))).To(ContainElement(HaveSuffix(".tfstate")))
	calls, err := testbed.AWSCalls(w.ctx)
	w.must(err)
	w.Expect(calls).To(ContainElement(HaveField("SessionName", "loam-check")))
	w.Expect(calls).To(HaveEach(Satisfy(func(call control.AWSCall) bool {
		return call.SessionName != "loam-check" || call.Policy == `{"Version":"2012-10-17","Statement":[{"Effect":"Deny","Action":"*","Resource":"*"}]}`
	})), "an environment's check can do nothing with a role")
}

func TestOnlyAnApproverApprovesAndOnlyLoamWritesWhatTheyRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": storing("1")})
	ws := w.workspace("app", attended)
	viewer, editor, approver := w.user("viewer"), w.user("editor"), w.user("approver")
	plan := ws.waitPending(1, awaitingApproval)

	w.Expect(plan.approve(viewer, plan.id)).To(MatchError(ContainSubstring("forbidden")))
	w.Expect(plan.approve(editor, plan.id)).To(MatchError(And(ContainSubstring("approve"), ContainSubstring(w.local))))
	w.Expect(plan.approve(user{approver.Client, editor.name}, plan.id)).To(MatchError(ContainSubstring(approver.name)))
	w.Expect(plan.approve(approver, wrongID)).To(MatchError(ContainSubstring(plan.id)))
	w.Expect(plan.approve(approver, "latest")).To(MatchError(ContainSubstring("12 characters")))
	w.Expect(approver.Create(w.ctx, w.manifest("other"))).To(MatchError(ContainSubstring("forbidden")))
	w.Expect(editor.Create(w.ctx, &v1alpha1.TerraformRun{ObjectMeta: w.meta("approved-from-birth"), Spec: v1alpha1.RunSpec{
		Workspace: ws.name, Operation: v1alpha1.OperationApply, Approval: &v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.id), By: editor.name},
	}})).To(MatchError(ContainSubstring("denied request")))

	// Not even the cluster's administrator can write these.
	merge := func(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }
	record := &v1alpha1.TerraformRun{ObjectMeta: w.meta(plan.name)}
	text := &corev1.ConfigMap{ObjectMeta: w.meta(plan.waitPhase(v1alpha1.PhaseAwaitingApproval).PlanConfigMap)}
	w.Expect(cluster.Status().Patch(w.ctx, record, merge(`{"status": {"plan": {"add": 0}}}`))).To(MatchError(ContainSubstring("denied request")))
	w.Expect(cluster.Patch(w.ctx, text, merge(`{"data": {"plan": "No changes."}}`))).To(MatchError(ContainSubstring("denied request")))

	w.Expect(ws.waitPending(1, awaitingApproval).id).To(Equal(plan.id))
	w.Expect(ws.status().State.Applies).To(BeZero())
}

func TestAnApprovalDoesNotCarryOverToOtherInputs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": variable("a", "string") + variable("b", "string") + storing("[var.a, var.b, local.c]")})
	template := func(value string) func(*envSpec) {
		return func(e *envSpec) { e.Templates = data{"locals.tf": "locals {\n  c = " + value + "\n}\n"} }
	}
	// The closed window keeps each approved plan waiting while its inputs change.
	env := w.environment("closed", "local", template("1"), dailyWindow(time.Now().UTC().Add(6*time.Hour)))
	secret, approver := w.secret("values", data{"b": canary()}), w.user("approver")
	ws := w.workspace("app", inEnvironment(env), attended, variables(`{"a": "one"}`), variablesFrom(v1alpha1.VariableSource{SecretRef: named("values")}))

	plan := ws.waitPending(1, awaitingApproval)
	var earlier []string
	for i, change := range []func(){
		func() { ws.edit(variables(`{"a": "two"}`)) },
		func() { w.update(secret, func() { secret.StringData = data{"b": canary()} }) },
		func() { w.editEnvironment(env, template("2")) },
	} {
		old := plan
		w.must(old.approve(approver, old.id))
		ws.waitPending(i+1, v1alpha1.ReasonOutsideApplyWindow)
		change()
		old.waitPhase(v1alpha1.PhaseSuperseded)
		plan, earlier = ws.waitPending(i+2, awaitingApproval), append(earlier, old.id)
		w.Expect(earlier).NotTo(ContainElement(plan.id))
		w.Expect(plan.approve(approver, old.id)).To(MatchError(ContainSubstring(plan.id)))
	}
	w.Expect(ws.status().State.Applies).To(BeZero())
}

func TestAPlanMadeAgainKeepsItsID(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": storing("1")})
	ws := w.workspace("app", attended)
	first := ws.waitPending(1, awaitingApproval)

	ws.reconcile()
	first.waitPhase(v1alpha1.PhaseSuperseded)
	second := ws.waitPending(2, awaitingApproval)
	w.Expect(second.id).To(Equal(first.id))
	w.Expect(first.approve(w.user("approver"), first.id)).To(MatchError(ContainSubstring("denied request")))

	w.editEnvironment(w.local, func(e *envSpec) { e.PlanMaxAge = &metav1.Duration{Duration: 3 * time.Second} })
	second.waitPhase(v1alpha1.PhaseSuperseded)
	w.editEnvironment(w.local, func(e *envSpec) { e.PlanMaxAge = nil })
	w.Expect(ws.waitPending(3, awaitingApproval).id).To(Equal(first.id))
}

func TestACommittedApprovalAppliesExactlyItsPlanWhereTheEnvironmentAcceptsIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": storing("1")})
	w.editEnvironment(w.local, func(e *envSpec) { e.RequireApproval = v1alpha1.ApproveAlways })
	ws := w.workspace("app", polled)
	plan := ws.waitPending(1, awaitingApproval)

	ws.edit(approvedInGit(wrongID))
	w.Eventually(func() string { return ready(ws.status()).Message }).Should(And(ContainSubstring(wrongID), ContainSubstring(plan.id)))

	manifest, err := yaml.Marshal(w.manifest("app", polled, approvedInGit(plan.id)))
	w.must(err)
	w.repo.push(files{"app/workspace.yaml": string(manifest)})
	ws.edit(approvedInGit(plan.id))
	w.repo.waitPolls()
	w.Eventually(func() string { return ws.waitPending(1, awaitingApproval).message }).Should(ContainSubstring("approveInGit"))

	w.editEnvironment(w.local, func(e *envSpec) { e.ApproveInGit = true })
	w.Expect(ws.waitReady().LastApplied.Run).To(Equal(plan.name))
	w.Expect(plan.waitPhase(v1alpha1.PhaseSucceeded).Approval).To(Equal(&v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.id), By: "spec.approvedPlan"}))
}

func TestAnIDIsSpentEvenByAnApplyThatChangedNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": `resource "terraform_data" "main" {
  lifecycle {
    precondition {
      condition     = timestamp() == path.module
      error_message = "Fails only while applying."
    }
  }
}
`})
	ws := w.workspace("app", attended)
	spent := ws.waitPending(1, awaitingApproval)
	ws.edit(approvedInGit(spent.id))
	w.Expect(spent.waitPhase(v1alpha1.PhaseFailed).Failure.Reason).To(BeEquivalentTo(problem.ApplyFailed))

	next := ws.waitPending(2, awaitingApproval)
	w.Expect(next.id).NotTo(Equal(spent.id))
	w.Expect(next.message).To(ContainSubstring(spent.id))
	w.Expect(next.approve(w.user("approver"), spent.id)).To(MatchError(ContainSubstring(next.id)))
	w.Expect(ws.status().State.Applies).To(BeEquivalentTo(1))
}

func TestADestructivePlanSaysWhyItWaitsAndIsDroppedWhenTheStateChanges(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": replacing("db", `"zone-a"`) + replacing("old", "1")})
	ws := w.workspace("app", inEnvironment(w.environment("dev", "dev")), polled)
	state, bucket := ws.waitReady().State, w.account(stateAccount)

	w.repo.push(files{"app/main.tf": replacing("db", `"zone-b"`)})
	stale := ws.waitPending(2, awaitingApproval)
	w.Expect(stale.message).To(And(
		ContainSubstring("terraform_data.db: triggers_replace forces replacement"), ContainSubstring("terraform_data.old would be deleted")))

	bucket.rewriteState(state, "zone-a", "zone-c")
	w.must(stale.approve(w.user("approver"), stale.id))
	stale.waitPhase(v1alpha1.PhaseSuperseded)
	w.Expect(ws.waitPending(3, awaitingApproval).id).NotTo(Equal(stale.id))
	w.Expect(bucket.object(state.Location)).To(And(ContainSubstring("zone-c"), ContainSubstring(`"old"`), Not(ContainSubstring("zone-b"))))
}
