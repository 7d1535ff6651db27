//go:build cluster

package e2e

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

func TestAForgetWaitsAndIsNamedWithMovesAndImports(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ReplacedResource("handed_over", "1") + ReplacedResource("before", "1")})
	ws := w.Workspace("app")
	ws.WaitReady()

	commit := w.Repo.Push(Files{"app/main.tf": ReplacedResource("after", "1") + ReplacedResource("adopted", "null") + `
removed {
  from = terraform_data.handed_over
  lifecycle { destroy = false }
}
moved {
  from = terraform_data.before
  to   = terraform_data.after
}
import {
  to = terraform_data.adopted
  id = "elsewhere"
}`})
	ws.Edit(Polled)
	waiting := ws.Wait("a plan that waits", func(s Status) bool {
		return s.PendingPlan != nil && Ready(s).Reason == v1alpha1.ReasonAwaitingApproval
	})
	w.Expect(waiting.PendingPlan.ChangeCounts).To(Equal(v1alpha1.ChangeCounts{Forget: 1, Move: 1, Import: 1}))
	w.Expect(w.Loam("status", "app").Stdout).To(And(
		ContainSubstring("+0 ~0 -0, 1 to forget, 1 to move, 1 to import"), ContainSubstring("terraform_data.handed_over would be forgotten"),
		ContainSubstring("moves terraform_data.before to terraform_data.after"), ContainSubstring("imports terraform_data.adopted")))

	w.Must(ws.Run(2).Approve(w.User("approver"), waiting.PendingPlan.ID))
	ws.WaitApplied(commit)
}

func TestAPlanThatOnlyReadsNeedsNoApprovalAndADriftCheckFindsAFailedCheck(t *testing.T) {
	t.Parallel()
	module := `
resource "local_file" "made" {
  filename = "made.txt"
  content  = "on this pod only"
}
` + ReplacedResource("user", "local_file.made.id") + `
check "young" {
  assert {
    condition     = terraform_data.age.output == "young"
    error_message = "it has grown ${terraform_data.age.output}"
  }
}
resource "terraform_data" "age" {
  input = "young"
  lifecycle { ignore_changes = [input] }
}`
	const reading = `
check "reads" {
  data "local_file" "own" { filename = "main.tf" }
  assert {
    condition     = data.local_file.own.content == ""
    error_message = "the file is not empty"
  }
}`
	w := NewWorld(t, Files{"app/main.tf": module, "reader/main.tf": reading})
	failedChecks := func(s Status) metav1.Condition { return Condition(s.Conditions, v1alpha1.ConditionChecksFailed) }
	reader := w.Workspace("reader", ApproveAlways)
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")), DriftChecks(v1alpha1.DriftReport))

	read := reader.WaitReady()
	w.Expect(read.State.Applies).To(BeZero())
	w.Expect(failedChecks(read).Message).To(ContainSubstring("check.reads: the file is not empty"))

	clean := ws.Wait("a check", func(s Status) bool { return s.Drift.CheckedAt != nil })
	w.Expect(Drifted(clean).Reason).To(Equal(v1alpha1.ReasonNoDrift), "a local file is no drift")
	w.Expect(clean.FailedChecks).To(BeNil())

	w.Account(StateAccount).RewriteState(clean.State, `"young"`, `"old"`)
	failed := ws.Wait("a failed check", func(s Status) bool { return failedChecks(s).Status == metav1.ConditionTrue })
	w.Expect(failedChecks(failed).Message).To(ContainSubstring("check.young: it has grown old"))
	w.Expect(failed).To(And(Satisfy(IsReady), HaveField("RunNumber", int64(1))))
}

func TestDriftIsIgnoredAndCorrectedAtAddressesThatHoldASecret(t *testing.T) {
	t.Parallel()
	secret := Canary()
	holding := func(suffix, value string) string {
		return fmt.Sprintf("resource \"terraform_data\" \"%s_%s\" {\n  input = %q\n}\n", secret, suffix, value)
	}
	w := NewWorld(t, Files{"app/main.tf": VariableBlock("user", "string") + holding("kept", "kept-1") + holding("mended", "mended-1")})
	w.Secret("values", Data{"user": secret})
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")), VariablesFrom(v1alpha1.VariableSource{SecretRef: LocalRef("values")}))
	applied := ws.WaitReady()
	bucket := w.Account(StateAccount)

	bucket.RewriteState(applied.State, "kept-1", "kept-2", "mended-1", "mended-2")
	ws.Edit(DriftChecks(v1alpha1.DriftReport))
	w.Expect(ws.WaitDrift(metav1.ConditionTrue, v1alpha1.ReasonDriftDetected).Drift.Resources).To(HaveLen(2))

	// The pattern matches only the real address, and holds too little of the secret to reveal it.
	ws.Edit(DriftChecks(v1alpha1.DriftCorrect, "terraform_data.*"+secret[len(secret)-3:]+"_kept"))
	ws.WaitDrift(metav1.ConditionFalse, v1alpha1.ReasonNoDrift)
	w.Expect(bucket.Object(applied.State.Location)).To(And(ContainSubstring("kept-2"), Not(ContainSubstring("mended-2"))))
	w.ExpectHidden(secret)
}
