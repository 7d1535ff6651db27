//go:build cluster

package e2e

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

func TestARunShowsItsPlanAndStopsBeforeADelete(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"one"`)})
	ws := w.Workspace("app", Polled)

	first := ws.WaitApplied(w.Repo.Head())
	w.Expect(first.State.Location).To(Equal("embedded://" + w.Namespace + "/app"))
	w.Expect(first.State.Resources).To(BeEquivalentTo(1))
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "one"}))
	w.Expect(ws.Run(1).WaitPhase(v1alpha1.PhaseSucceeded).Plan.ChangeCounts).To(Equal(v1alpha1.ChangeCounts{Add: 1}))
	w.Expect(ws.Run(1).Plan()).To(ContainSubstring("terraform_data.main will be created"))
	w.Expect(ws.Run(1).Log()).To(ContainSubstring("Apply complete"))
	w.Eventually(ws.Jobs).Should(BeEmpty())

	w.Expect(ws.OneOff("look", v1alpha1.OperationPlan).WaitPhase(v1alpha1.PhaseSucceeded).Plan.HasChanges).To(BeFalse())

	w.Repo.Push(Files{"app/main.tf": OutputBlock("value", `"none"`)})
	waiting := ws.WaitReason(v1alpha1.ReasonAwaitingApproval)
	w.Expect(waiting.PendingPlan.ChangeCounts).To(Equal(v1alpha1.ChangeCounts{Destroy: 1}))
	w.Expect(ws.Run(2).Plan()).To(ContainSubstring("terraform_data.main will be destroyed"))
	w.Eventually(ws.Jobs).Should(BeEmpty())
	w.Expect(ws.Status().State.Applies).To(BeEquivalentTo(1))
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "one"}))
}

func TestEachFailureHasItsReasonAndKeepsLastApplied(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"one"`)})
	ws := w.Workspace("app", Polled, ApproveNever)
	applied := ws.WaitReady().LastApplied

	for _, step := range []struct {
		code, message string
		reason        problem.Reason
	}{
		{ModuleCall("gone", "git::"+w.DemoEnv("GIT_URL")+"/no-such-module.git"), "extra.tf:1", problem.InitFailed},
		{OutputBlock("broken", `tonumber("x")`), "extra.tf:2", problem.PlanFailed},
		{ScriptResource("exit 7"), "terraform_data.script", problem.ApplyFailed},
	} {
		w.Repo.Push(Files{"app/extra.tf": step.code})
		failed := ws.WaitReason(step.reason)
		w.Expect(Ready(failed).Message).To(ContainSubstring(step.message))
		w.Expect(failed.LastApplied).To(Equal(applied))
	}

	slow := w.Repo.Push(Files{"app/extra.tf": ScriptResource("echo $((6 * 7))-started; sleep 120")})
	var live *Run
	w.Eventually(func() *Run {
		for _, r := range ws.Runs() {
			if r.Status.Phase == v1alpha1.PhaseApplying && r.Status.Inputs.Commit == slow {
				live = &Run{World: w, Name: r.Name}
			}
		}
		return live
	}).ShouldNot(BeNil())
	w.Eventually(live.Log).Should(ContainSubstring("42-started"), "the log grows while the engine works")
	live.Wait("progress", func(s v1alpha1.RunStatus) bool { return strings.Contains(s.Progress, "terraform_data.script") })

	for _, pod := range ws.Pods() {
		w.Must(client.IgnoreNotFound(Cluster.Delete(w.Ctx, &pod, client.GracePeriodSeconds(0))))
	}
	w.Expect(live.WaitPhase(v1alpha1.PhaseFailed).Failure.Reason).To(BeEquivalentTo(problem.Interrupted))
	w.Expect(ws.Status().LastApplied).To(Equal(applied))

	mended := w.Repo.Push(Files{"app/extra.tf": OutputBlock("mended", "true")})
	waitAccounted(ws, func(s Status) bool { return IsReady(s) && s.LastApplied.Commit == mended })
	w.Expect(ws.Status().LastFailure).To(BeNil())
}

func TestARestartRepeatsNothingAndForgetsNothing(t *testing.T) {
	w := NewWorld(t, Files{
		"done/main.tf":    ValueModule(`"one"`),
		"failing/main.tf": ScriptResource("exit 1"),
		"slow/main.tf":    ScriptResource("sleep 5") + OutputBlock("value", `"finished"`),
	})
	done, failing := w.Workspace("done"), w.Workspace("failing", ApproveNever)
	before := done.WaitReady()
	backingOff := failing.WaitReason(problem.ApplyFailed)
	w.Expect(meta.IsStatusConditionTrue(backingOff.Conditions, v1alpha1.ConditionReconciling)).To(BeTrue())
	slow := w.Workspace("slow")
	slow.Run(1).WaitPhase(v1alpha1.PhaseApplying, v1alpha1.PhaseSucceeded)

	w.RestartManager(func() {
		for _, job := range done.Jobs() {
			w.Must(client.IgnoreNotFound(Cluster.Delete(w.Ctx, &job, client.PropagationPolicy("Background"))))
		}
		for _, finished := range done.Runs() {
			w.Must(Cluster.Delete(w.Ctx, &finished))
		}
		w.Must(Cluster.Delete(w.Ctx, &corev1.Secret{ObjectMeta: w.Meta("done-outputs")}))
	})

	w.Eventually(done.Outputs).Should(Equal(Data{"value": "one"}), "the Secret returns from the store")
	w.Expect(slow.WaitReady().RunNumber).To(BeEquivalentTo(1))
	w.Expect(slow.Outputs()).To(Equal(Data{"value": "finished"}))

	retried := failing.Run(2).WaitPhase(v1alpha1.PhaseFailed)
	w.Expect(retried.StartedAt.Time).To(BeTemporally(">=", backingOff.LastFailure.RetryAt.Add(-time.Second)))
	again := failing.Wait("a second failure", func(s Status) bool { return s.LastFailure.Attempts >= 2 })
	w.Expect(again.LastFailure.RetryAt.Sub(retried.FinishedAt.Time)).To(BeNumerically(">", 15*time.Second), "the delay doubles")

	after := done.WaitReady()
	w.Expect(after.RunNumber).To(Equal(before.RunNumber))
	w.Expect(after.LastApplied).To(Equal(before.LastApplied))
	w.Expect(done.Pods()).To(BeEmpty())
}

func TestANewWorkspaceOfTheSameNameStartsAfresh(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": VariableBlock("text", "string") + OutputBlock("value", "var.text")})
	old := w.Workspace("app", Variables(`{"text": "old"}`))
	before := old.WaitReady()
	old.Delete()

	ws := w.Workspace("app", Variables(`{"text": "new"}`))
	applied := ws.WaitReady().LastApplied
	w.Expect(applied.UID).NotTo(Equal(before.LastApplied.UID))
	w.Expect((&Run{World: w, Name: applied.Run}).WaitPhase(v1alpha1.PhaseSucceeded).Inputs.WorkspaceUID).To(Equal(ws.Object().UID))
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "new"}))
}
