package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

func TestAMissingProgramStaysInSightWhileItsRetryWaits(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": running("no-such-tool --version")})
	ws := w.workspace("app")
	namesTheRemedy := And(ContainSubstring("the program no-such-tool was not found"), ContainSubstring("runner.image"))
	w.Expect(ready(ws.waitReason(problem.ApplyFailed)).Message).To(namesTheRemedy)

	ws.reconcile()
	waiting := ws.wait("the retry's plan", func(s status) bool { return s.PendingPlan != nil })
	w.Expect(ready(waiting).Message).To(namesTheRemedy)
	w.Expect(w.loamOK("status", "app")).To(namesTheRemedy)

	w.repo.push(files{"app/main.tf": running("true")})
	ws.edit(unattended)
	w.Expect(ws.waitReady().FailedApply).To(BeNil())
}

func TestAFailedActionIsNotReadyUntilItSucceedsOrIsDismissed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": variable("program", "string") + `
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
	failing := variables(`{"program": "false"}`)
	ws := w.workspace("app", failing, func(s *spec) { s.Engine.Name = v1alpha1.Terraform })
	retried := func() status {
		ws.wait("the action to fail", func(s status) bool { return s.FailedActions != nil })
		ws.reconcile()
		return ws.waitReason(problem.ActionFailed)
	}
	s := retried()
	w.Expect(stalled(s)).To(BeTrue())
	w.Expect(ready(s).Message).To(ContainSubstring("action.local_command.announce"))
	ws.expectNoChanges(s)

	ws.edit(variables(`{"program": "true"}`))
	ws.waitReady()

	ws.edit(failing)
	retried()
	w.Expect(w.loam("dismiss", "app", "--id", s.FailedActions.ID)).To(failsSaying("not the id of the latest failure"))
	w.Expect(w.loamAs(w.user("editor").flags(), "yes\n", "dismiss", "app")).To(HaveField("Code", 0))
	ws.waitReady()
}
