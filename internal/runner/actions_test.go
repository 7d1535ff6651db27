package runner

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestAFailedApplyReportsTheActionsThatNoRetryInvokes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	w.repository["app/main.tf"] = `
terraform {
  required_providers {
    local = { source = "hashicorp/local" }
  }
}
action "local_command" "step" {
  for_each = { fine = "true", broken = "false", skipped = "true", not_due = "true" }
  config { command = each.value }
}
resource "terraform_data" "made" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.step["fine"], action.local_command.step["broken"], action.local_command.step["skipped"]]
    }
  }
}
resource "terraform_data" "tainted" {
  provisioner "local-exec" { command = "no-such-tool" }
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.step["not_due"]]
    }
  }
}`
	w.succeed(hold)
	w.assignment.Task = runjob.TaskApply
	result := w.run()
	w.expectProblem(result, problem.ApplyFailed, true, "the program no-such-tool was not found", "runner.image")
	w.Expect(result.Actions).To(Equal(protocol.Actions{
		Succeeded:  []string{`action.local_command.step["fine"]`},
		Unfinished: []string{`action.local_command.step["broken"]`, `action.local_command.step["skipped"]`},
	}))
	w.Expect(result.Log).To(ContainSubstring("Action complete"))
}
