package e2e

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestAForgetWaitsAndIsNamedWithMovesAndImports(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": replacing("handed_over", "1") + replacing("before", "1")})
	ws := w.workspace("app")
	ws.waitReady()

	commit := w.repo.push(files{"app/main.tf": replacing("after", "1") + replacing("adopted", "null") + `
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
	ws.edit(polled)
	waiting := ws.wait("a plan that waits", func(s status) bool { return s.PendingPlan != nil && ready(s).Reason == v1alpha1.ReasonAwaitingApproval })
	w.Expect(waiting.PendingPlan.ChangeCounts).To(Equal(v1alpha1.ChangeCounts{Forget: 1, Move: 1, Import: 1}))
	w.Expect(w.loam("status", "app").Stdout).To(And(
		ContainSubstring("+0 ~0 -0, 1 to forget, 1 to move, 1 to import"), ContainSubstring("terraform_data.handed_over would be forgotten"),
		ContainSubstring("moves terraform_data.before to terraform_data.after"), ContainSubstring("imports terraform_data.adopted")))

	w.must(ws.run(2).approve(w.user("approver"), waiting.PendingPlan.ID))
	ws.waitApplied(commit)
}

func TestAPlanThatOnlyReadsNeedsNoApprovalAndADriftCheckFindsAFailedCheck(t *testing.T) {
	t.Parallel()
	module := `
resource "local_file" "made" {
  filename = "made.txt"
  content  = "on this pod only"
}
` + replacing("user", "local_file.made.id") + `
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
	w := newWorld(t, files{"app/main.tf": module, "reader/main.tf": reading})
	failedChecks := func(s status) metav1.Condition { return condition(s.Conditions, v1alpha1.ConditionChecksFailed) }
	reader := w.workspace("reader", attended)
	ws := w.workspace("app", inEnvironment(w.environment("dev", "dev")), checked(v1alpha1.DriftReport))

	read := reader.waitReady()
	w.Expect(read.State.Applies).To(BeZero())
	w.Expect(failedChecks(read).Message).To(ContainSubstring("check.reads: the file is not empty"))

	clean := ws.wait("a check", func(s status) bool { return s.Drift.CheckedAt != nil })
	w.Expect(drifted(clean).Reason).To(Equal(v1alpha1.ReasonNoDrift), "a local file is no drift")
	w.Expect(clean.FailedChecks).To(BeNil())

	w.account(stateAccount).rewriteState(clean.State, `"young"`, `"old"`)
	failed := ws.wait("a failed check", func(s status) bool { return failedChecks(s).Status == metav1.ConditionTrue })
	w.Expect(failedChecks(failed).Message).To(ContainSubstring("check.young: it has grown old"))
	w.Expect(failed).To(And(Satisfy(isReady), HaveField("RunNumber", int64(1))))
}

func TestDriftIsIgnoredAndCorrectedAtAddressesThatHoldASecret(t *testing.T) {
	t.Parallel()
	secret := canary()
	holding := func(suffix, value string) string {
		return fmt.Sprintf("resource \"terraform_data\" \"%s_%s\" {\n  input = %q\n}\n", secret, suffix, value)
	}
	w := newWorld(t, files{"app/main.tf": variable("user", "string") + holding("kept", "kept-1") + holding("mended", "mended-1")})
	w.secret("values", data{"user": secret})
	ws := w.workspace("app", inEnvironment(w.environment("dev", "dev")), variablesFrom(v1alpha1.VariableSource{SecretRef: named("values")}))
	applied, bucket := ws.waitReady(), w.account(stateAccount)

	bucket.rewriteState(applied.State, "kept-1", "kept-2", "mended-1", "mended-2")
	ws.edit(checked(v1alpha1.DriftReport))
	w.Expect(ws.waitDrift(metav1.ConditionTrue, v1alpha1.ReasonDriftDetected).Drift.Resources).To(HaveLen(2))

	// The pattern matches only the real address, and holds too little of the secret to reveal it.
	ws.edit(checked(v1alpha1.DriftCorrect, "terraform_data.*"+secret[len(secret)-3:]+"_kept"))
	ws.waitDrift(metav1.ConditionFalse, v1alpha1.ReasonNoDrift)
	w.Expect(bucket.object(applied.State.Location)).To(And(ContainSubstring("kept-2"), Not(ContainSubstring("mended-2"))))
	w.expectHidden(secret)
}
