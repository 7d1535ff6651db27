//go:build cluster

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestDriftIsReportedByReadOnlyChecksAndCorrectedThroughTheGate(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	lib := w.Repository("lib", Files{"main.tf": ValueModule(`"released"`)})
	w.Repo.Push(Files{"app/main.tf": ValueModule(`"wanted"`) + ReplacedResource("scaled", `"few"`) + ModuleCall("lib", "git::"+lib.URL())})
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")))
	applied := ws.WaitReady()
	bucket := w.Account(StateAccount)

	lib.Push(Files{"main.tf": ValueModule(`"released later"`)})
	ws.Edit(DriftChecks(v1alpha1.DriftReport, "terraform_data.scaled"))
	first := ws.Wait("a check", func(s Status) bool { return s.Drift.CheckedAt != nil })
	w.Expect(Drifted(first).Reason).To(Equal(v1alpha1.ReasonNoDrift), "an upstream release is not drift")
	w.Eventually(ws.FinishedChecks).Should(BeEmpty())

	bucket.RewriteState(applied.State, "wanted", "tampered", "few", "many")
	found := ws.WaitDrift(metav1.ConditionTrue, v1alpha1.ReasonDriftDetected)
	w.Expect(Drifted(found).Message).
		To(And(ContainSubstring("terraform_data.main"), ContainSubstring("input"), Not(ContainSubstring("scaled"))))
	w.Expect(Ready(found)).
		To(And(HaveField("Status", metav1.ConditionTrue), HaveField("LastTransitionTime", Ready(applied).LastTransitionTime)))
	w.Expect(found.LastApplied).To(Equal(applied.LastApplied))

	ofChecks := func(role v1alpha1.RoleARN) []control.AWSCall {
		return slices.DeleteFunc(w.Sessions(role), func(call control.AWSCall) bool { return !strings.Contains(call.SessionName, "app-drift-") })
	}
	w.Expect(ofChecks(RoleARN(DevAccount, "terraform-plan"))).NotTo(BeEmpty())
	w.Expect(ofChecks(RoleARN(DevAccount, "terraform-apply"))).To(BeEmpty())
	w.Expect(w.Writable(ofChecks(RoleARN(StateAccount, "terraform-state")))).To(BeEmpty())
	w.Expect(w.AWSCalls(func(call control.AWSCall) bool {
		return call.Service == "s3" && strings.Contains(call.CallerSession, "app-drift-")
	})).To(HaveEach(HaveField("Method", BeElementOf(http.MethodGet, http.MethodHead))), "a check takes no lock")

	ws.Edit(ApproveAlways, DriftChecks(v1alpha1.DriftCorrect, "terraform_data.scaled"))
	plan := ws.Run(2).WaitPhase(v1alpha1.PhaseAwaitingApproval).Plan
	w.Expect(Get[v1alpha1.TerraformRun](w, ws.Run(2).Name)).To(HaveField("Spec.Operation", v1alpha1.OperationCorrect))
	w.Expect(plan.Changes).To(ConsistOf(HaveField("Address", "terraform_data.main")))
	w.Expect(bucket.Object(applied.State.Location)).To(ContainSubstring("tampered"))
	w.Must(ws.Run(2).Approve(w.User("approver"), plan.ID))
	w.Expect(ws.WaitDrift(metav1.ConditionFalse, v1alpha1.ReasonNoDrift)).To(Satisfy(IsReady))
	w.Expect(bucket.Object(applied.State.Location)).To(And(
		Not(ContainSubstring("tampered")), ContainSubstring("many"), Not(ContainSubstring("released later"))))
}

func TestAFailedCheckLeavesAWorkspaceReady(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")))
	applied := ws.WaitReady()

	w.Fault(control.Fault{Service: control.S3, KeySuffix: w.Namespace + "/app.tfstate", Status: http.StatusForbidden})
	ws.Edit(DriftChecks(v1alpha1.DriftCorrect))
	failed := ws.Wait("a failed check", func(s Status) bool {
		return Drifted(s).Status == metav1.ConditionUnknown && s.Drift.CheckedAt != nil
	})
	w.Expect(Drifted(failed).Message).To(ContainSubstring("403"))
	w.Expect(failed).To(And(Satisfy(IsReady), HaveField("LastApplied", applied.LastApplied), HaveField("RunNumber", int64(1))))
}

func TestAResourceThatNeverSettlesIsNamedAndNotAppliedInALoop(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ReplacedResource("clock", "timestamp()")})
	ws := w.Workspace("app", ApproveNever, DriftChecks(v1alpha1.DriftCorrect))

	named := ws.WaitDrift(metav1.ConditionTrue, v1alpha1.ReasonNeverSettles)
	w.Expect(Drifted(named).Message).To(And(ContainSubstring("terraform_data.clock"), ContainSubstring("triggers_replace")))
	w.Expect(named.Drift.Unsettled).To(ConsistOf("terraform_data.clock"))

	later := ws.Wait("a whole further check", func(s Status) bool { return s.Drift.Checks >= named.Drift.Checks+2 })
	w.Expect(later).To(And(Satisfy(IsReady), HaveField("State.Applies", int64(2)), HaveField("RunNumber", int64(2))))
	w.Expect(Drifted(later).Reason).To(Equal(v1alpha1.ReasonNeverSettles))
	w.Eventually(ws.FinishedChecks).Should(HaveLen(1))
}
