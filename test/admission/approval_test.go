package admission_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
)

const withdrawal = `spec: {approval: null}`

func approval(plan, by string) string {
	return fmt.Sprintf(`spec: {approval: {plan: %q, by: %q}}`, plan, by)
}

func planned(phase v1alpha1.RunPhase) v1alpha1.RunStatus {
	return v1alpha1.RunStatus{
		Phase: phase, Inputs: &v1alpha1.RunInputs{Environment: "prod"}, Plan: &v1alpha1.Plan{ID: planID, Time: metav1.Now()},
	}
}

func waiting() v1alpha1.RunStatus { return planned(v1alpha1.PhaseAwaitingApproval) }

func spent(phase v1alpha1.RunPhase) v1alpha1.RunStatus {
	status := planned(phase)
	status.ApplyStartedAt = new(metav1.Now())
	return status
}

func TestNobodyCreatesAnApprovedRun(t *testing.T) {
	w := newWorld(t)
	run := w.newRun()
	run.Spec.Approval = &v1alpha1.Approval{Plan: planID, By: manager}
	w.Expect(w.as(manager).Create(t.Context(), run)).To(beRefused("cannot be created with spec.approval"))
	w.Expect(server.Client.Create(t.Context(), run)).To(beRefused("cannot be created with spec.approval"))
}

func TestApprovingTakesTheVerbOnThatEnvironmentInThatNamespace(t *testing.T) {
	w := newWorld(t)
	patchRuns := rule("patch", "terraformruns")
	w.bind("editor", "loam-editor")
	w.grant("dev-approver", patchRuns, rule("approve", "terraformenvironments", "dev"))
	w.grant("neighbour", patchRuns)
	newWorld(t).bind("neighbour", "loam-approver")
	for _, user := range []string{"editor", "dev-approver", "neighbour", manager} {
		w.Expect(w.patch(w.as(user), w.run(waiting()), approval(planID, user))).
			To(beRefused(user + " lacks the verb approve on terraformenvironments/prod in namespace " + w.namespace))
	}

	w.bind("approver", "loam-approver")
	w.grant("prod-approver", patchRuns, rule("approve", "terraformenvironments", "prod"))
	for _, user := range []string{"approver", "prod-approver"} {
		w.Expect(w.patch(w.as(user), w.run(waiting()), approval(planID, user))).To(Succeed())
	}
}

func TestARefusedApprovalSaysWhy(t *testing.T) {
	w := newWorld(t)
	approver, right := w.bind("approver", "loam-approver"), approval(planID, "approver")
	for name, c := range map[string]struct {
		status         v1alpha1.RunStatus
		patch, message string
	}{
		"another's name":   {waiting(), approval(planID, "editor"), `set it to "approver"`},
		"another plan":     {waiting(), approval("000000000000", "approver"), `wrong plan id "000000000000": this run waits with plan ` + planID},
		"an empty id":      {waiting(), approval("", "approver"), "wrong plan id"},
		"not yet seen":     {v1alpha1.RunStatus{}, right, "no plan to approve yet (phase Queued)"},
		"still planning":   {planned(v1alpha1.PhasePlanning), right, "no plan to approve yet (phase Planning)"},
		"waits for no id":  {v1alpha1.RunStatus{Phase: v1alpha1.PhaseAwaitingApproval}, approval("", "approver"), "no plan to approve yet"},
		"applying":         {spent(v1alpha1.PhaseApplying), right, "plan " + planID + " is spent"},
		"applied":          {spent(v1alpha1.PhaseSucceeded), right, "is spent"},
		"failed its apply": {spent(v1alpha1.PhaseFailed), right, "is spent"},
		"superseded":       {planned(v1alpha1.PhaseSuperseded), right, "the plan is stale"},
		"cancelled":        {planned(v1alpha1.PhaseCancelled), right, "has ended (phase Cancelled)"},
	} {
		t.Run(name, func(t *testing.T) {
			w := world{NewWithT(t), t, w.namespace}
			w.Expect(w.patch(approver, w.run(c.status), c.patch)).To(beRefused(c.message))
		})
	}
}

func TestADeletedRunCannotBeApproved(t *testing.T) {
	w := newWorld(t)
	run := w.run(waiting())
	w.Expect(kube.AddFinalizer(t.Context(), w.as(manager), run)).To(Succeed())
	w.Expect(w.bind("editor", "loam-editor").Delete(t.Context(), run)).To(Succeed())
	w.Expect(w.patch(w.bind("approver", "loam-approver"), run, approval(planID, "approver"))).To(beRefused("is being deleted"))
}

func TestOnlyApproversChangeAnApprovalAndOnlyWhileTheRunWaits(t *testing.T) {
	w := newWorld(t)
	first, second, editor := w.bind("first", "loam-approver"), w.bind("second", "loam-approver"), w.bind("editor", "loam-editor")
	run := w.run(waiting())
	w.Expect(w.patch(first, run, approval(planID, "first"))).To(Succeed())
	w.Expect(w.patch(editor, run, withdrawal)).To(beRefused("lacks the verb approve"))
	w.Expect(w.patch(editor, run, approval(planID, "editor"))).To(beRefused("lacks the verb approve"))
	w.Expect(w.patch(second, run, withdrawal)).To(Succeed())
	w.Expect(w.patch(second, run, approval(planID, "second"))).To(Succeed())

	w.move(run, spent(v1alpha1.PhaseApplying))
	w.Expect(w.patch(second, run, withdrawal)).To(beRefused("cannot be withdrawn"))
	w.Expect(w.patch(first, run, approval(planID, "first"))).To(beRefused("is spent"))
}

func TestOtherUpdatesOfAnApprovedRunPass(t *testing.T) {
	w := newWorld(t)
	approver, editor := w.bind("approver", "loam-approver"), w.bind("editor", "loam-editor")
	for _, status := range []v1alpha1.RunStatus{waiting(), spent(v1alpha1.PhaseApplying)} {
		run := w.run(waiting())
		w.Expect(w.patch(approver, run, approval(planID, "approver"))).To(Succeed())
		w.move(run, status)
		w.Expect(kube.AddFinalizer(t.Context(), w.as(manager), run)).To(Succeed())
		w.Expect(kube.RemoveFinalizer(t.Context(), w.as(manager), run)).To(Succeed())
		w.Expect(w.patch(editor, run, `metadata: {labels: {team: a}}`)).To(Succeed())
		w.Expect(w.patch(editor, run, `spec: {cancel: true}`)).To(Succeed())
	}
}
