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
)

func TestARunShowsItsPlanAndStopsBeforeADelete(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": storing(`"one"`)})
	ws := w.workspace("app", polled)

	first := ws.waitApplied(w.repo.head())
	w.Expect(first.State.Location).To(Equal("embedded://" + w.namespace + "/app"))
	w.Expect(first.State.Resources).To(BeEquivalentTo(1))
	w.Expect(ws.outputs()).To(Equal(data{"value": "one"}))
	w.Expect(ws.run(1).waitPhase(v1alpha1.PhaseSucceeded).Plan.ChangeCounts).To(Equal(v1alpha1.ChangeCounts{Add: 1}))
	w.Expect(ws.run(1).plan()).To(ContainSubstring("terraform_data.main will be created"))
	w.Expect(ws.run(1).log()).To(ContainSubstring("Apply complete"))
	w.Eventually(ws.jobs).Should(BeEmpty())

	w.Expect(ws.oneOff("look", v1alpha1.OperationPlan).waitPhase(v1alpha1.PhaseSucceeded).Plan.HasChanges).To(BeFalse())

	w.repo.push(files{"app/main.tf": output("value", `"none"`)})
	waiting := ws.waitReason(v1alpha1.ReasonAwaitingApproval)
	w.Expect(waiting.PendingPlan.ChangeCounts).To(Equal(v1alpha1.ChangeCounts{Destroy: 1}))
	w.Expect(ws.run(2).plan()).To(ContainSubstring("terraform_data.main will be destroyed"))
	w.Eventually(ws.jobs).Should(BeEmpty())
	w.Expect(ws.status().State.Applies).To(BeEquivalentTo(1))
	w.Expect(ws.outputs()).To(Equal(data{"value": "one"}))
}

func TestEachFailureHasItsReasonAndKeepsLastApplied(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": storing(`"one"`)})
	ws := w.workspace("app", polled, unattended)
	applied := ws.waitReady().LastApplied

	for _, step := range []struct {
		code, message string
		reason        problem.Reason
	}{
		{calling("gone", "git::"+w.demo("GIT_URL")+"/no-such-module.git"), "extra.tf:1", problem.InitFailed},
		{output("broken", `tonumber("x")`), "extra.tf:2", problem.PlanFailed},
		{running("exit 7"), "terraform_data.script", problem.ApplyFailed},
	} {
		w.repo.push(files{"app/extra.tf": step.code})
		failed := ws.waitReason(step.reason)
		w.Expect(ready(failed).Message).To(ContainSubstring(step.message))
		w.Expect(failed.LastApplied).To(Equal(applied))
	}

	slow := w.repo.push(files{"app/extra.tf": running("echo $((6 * 7))-started; sleep 120")})
	var live *run
	w.Eventually(func() *run {
		for _, r := range ws.runs() {
			if r.Status.Phase == v1alpha1.PhaseApplying && r.Status.Inputs.Commit == slow {
				live = &run{w, r.Name}
			}
		}
		return live
	}).ShouldNot(BeNil())
	w.Eventually(live.log).Should(ContainSubstring("42-started"), "the log grows while the engine works")
	live.wait("progress", func(s v1alpha1.RunStatus) bool { return strings.Contains(s.Progress, "terraform_data.script") })

	for _, pod := range ws.pods() {
		w.must(client.IgnoreNotFound(cluster.Delete(w.ctx, &pod, client.GracePeriodSeconds(0))))
	}
	w.Expect(live.waitPhase(v1alpha1.PhaseFailed).Failure.Reason).To(BeEquivalentTo(problem.Interrupted))
	w.Expect(ws.status().LastApplied).To(Equal(applied))

	mended := w.repo.push(files{"app/extra.tf": output("mended", "true")})
	ws.waitAccounted(func(s status) bool { return isReady(s) && s.LastApplied.Commit == mended })
	w.Expect(ws.status().LastFailure).To(BeNil())
}

func TestARestartRepeatsNothingAndForgetsNothing(t *testing.T) {
	w := newWorld(t, files{
		"done/main.tf":    storing(`"one"`),
		"failing/main.tf": running("exit 1"),
		"slow/main.tf":    running("sleep 5") + output("value", `"finished"`),
	})
	done, failing := w.workspace("done"), w.workspace("failing", unattended)
	before := done.waitReady()
	backingOff := failing.waitReason(problem.ApplyFailed)
	w.Expect(meta.IsStatusConditionTrue(backingOff.Conditions, v1alpha1.ConditionReconciling)).To(BeTrue())
	slow := w.workspace("slow")
	slow.run(1).waitPhase(v1alpha1.PhaseApplying, v1alpha1.PhaseSucceeded)

	w.restartManager(func() {
		for _, job := range done.jobs() {
			w.must(client.IgnoreNotFound(cluster.Delete(w.ctx, &job, client.PropagationPolicy("Background"))))
		}
		for _, finished := range done.runs() {
			w.must(cluster.Delete(w.ctx, &finished))
		}
		w.must(cluster.Delete(w.ctx, &corev1.Secret{ObjectMeta: w.meta("done-outputs")}))
	})

	w.Eventually(done.outputs).Should(Equal(data{"value": "one"}), "the Secret returns from the store")
	w.Expect(slow.waitReady().RunNumber).To(BeEquivalentTo(1))
	w.Expect(slow.outputs()).To(Equal(data{"value": "finished"}))

	retried := failing.run(2).waitPhase(v1alpha1.PhaseFailed)
	w.Expect(retried.StartedAt.Time).To(BeTemporally(">=", backingOff.LastFailure.RetryAt.Add(-time.Second)))
	again := failing.wait("a second failure", func(s status) bool { return s.LastFailure.Attempts >= 2 })
	w.Expect(again.LastFailure.RetryAt.Sub(retried.FinishedAt.Time)).To(BeNumerically(">", 15*time.Second), "the delay doubles")

	after := done.waitReady()
	w.Expect(after.RunNumber).To(Equal(before.RunNumber))
	w.Expect(after.LastApplied).To(Equal(before.LastApplied))
	w.Expect(done.pods()).To(BeEmpty())
}

func TestANewWorkspaceOfTheSameNameStartsAfresh(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": variable("text", "string") + output("value", "var.text")})
	old := w.workspace("app", variables(`{"text": "old"}`))
	before := old.waitReady()
	old.delete()

	ws := w.workspace("app", variables(`{"text": "new"}`))
	applied := ws.waitReady().LastApplied
	w.Expect(applied.UID).NotTo(Equal(before.LastApplied.UID))
	w.Expect((&run{w, applied.Run}).waitPhase(v1alpha1.PhaseSucceeded).Inputs.WorkspaceUID).To(Equal(ws.object().UID))
	w.Expect(ws.outputs()).To(Equal(data{"value": "new"}))
}
