//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

func TestAMissingProgramStaysInSightWhileItsRetryWaits(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ScriptResource("no-such-tool --version")})
	ws := w.Workspace("app")
	namesTheRemedy := And(ContainSubstring("the program no-such-tool was not found"), ContainSubstring("runner.image"))
	w.Expect(Ready(ws.WaitReason(problem.ApplyFailed)).Message).To(namesTheRemedy)

	ws.Reconcile()
	waiting := ws.Wait("the retry's plan", func(s Status) bool { return s.PendingPlan != nil })
	w.Expect(Ready(waiting).Message).To(namesTheRemedy)
	w.Expect(w.LoamOK("status", "app")).To(namesTheRemedy)

	w.Repo.Push(Files{"app/main.tf": ScriptResource("true")})
	ws.Edit(ApproveNever)
	w.Expect(ws.WaitReady().FailedApply).To(BeNil())
}

func TestAFailedActionIsNotReadyUntilItSucceedsOrIsDismissed(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": VariableBlock("program", "string") + `
terraform {
  required_providers {
    local = { source = "hashicorp/local" }
  }
}
action "local_command" "announce" {
  config { command = var.program }
}
resource "terraform_data" "release" {
  input = var.program
  lifecycle {
    action_trigger {
      events  = [after_create, after_update]
      actions = [action.local_command.announce]
    }
  }
}`})
	failing := Variables(`{"program": "false"}`)
	ws := w.Workspace("app", failing, func(s *Spec) { s.Engine.Name = v1alpha1.Terraform })
	retried := func() Status {
		ws.Wait("the action to fail", func(s Status) bool { return s.FailedActions != nil })
		ws.Reconcile()
		return ws.WaitReason(problem.ActionFailed)
	}
	s := retried()
	w.Expect(Stalled(s)).To(BeTrue())
	w.Expect(Ready(s).Message).To(ContainSubstring("action.local_command.announce"))
	ws.ExpectNoChanges(s)

	ws.Edit(Variables(`{"program": "true"}`))
	ws.WaitReady()

	ws.Edit(failing)
	retried()
	w.Expect(w.Loam("dismiss", "app", "--id", s.FailedActions.ID)).To(failsSaying("not the id of the latest failure"))
	w.Expect(w.LoamAs(w.User("editor").Flags(), "yes\n", "dismiss", "app")).To(HaveField("Code", 0))
	ws.WaitReady()
}
