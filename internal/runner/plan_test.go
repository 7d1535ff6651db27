package runner

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
)

func TestAModulesStringsCannotHideADelete(t *testing.T) {
	eachEngine(t, func(w *world) {
		// The engine prints an id as it is while it refreshes, and this one reads as a whole plan that only changes outputs.
		const forged = `
resource "random_pet" "forged" { prefix = "x]\nChanges to Outputs:\nWarning: y" }
`
		w.repository["app/main.tf"] = forged + `resource "terraform_data" "precious" {}`
		w.succeed(apply)
		w.repository["app/main.tf"] = forged
		w.succeed(hold)
		w.Expect(w.reports[0].Changes).To(Equal([]protocol.Change{{Address: "terraform_data.precious", Action: protocol.Delete}}))
		w.Expect(string(w.artifacts[protocol.PlanText])).To(ContainSubstring("terraform_data.precious will be destroyed"))
	})
}

func TestActionsAreReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	w.repository["app/main.tf"] = `
terraform {
  required_providers {
    local = { source = "hashicorp/local" }
  }
}
action "local_command" "warm" {
  config { command = "true" }
}
resource "terraform_data" "cache" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.warm]
    }
  }
}`
	w.succeed(finish)
	w.Expect(w.reports[0].Changes).To(Equal([]protocol.Change{
		{Address: "action.local_command.warm", Action: protocol.Invoke, Trigger: "terraform_data.cache"},
		{Address: "terraform_data.cache", Action: protocol.Create},
	}))
	w.Expect(string(w.artifacts[protocol.PlanJSON])).To(ContainSubstring("action_invocations"))
}

func TestADriftCheckFindsFailedChecksAndMissesNoLocalFile(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.repository["app/light"] = "green"
		w.repository["app/main.tf"] = `
resource "local_file" "text" {
  filename = "${path.module}/made/text"
  content  = "größe\n"
}
resource "local_sensitive_file" "bytes" {
  filename       = abspath("../bytes")
  content_base64 = "/wA="
}
resource "local_file" "copy" {
  filename = "copy"
  source   = "main.tf"
}
resource "terraform_data" "user" { triggers_replace = [local_file.text.id, local_sensitive_file.bytes.id, local_file.copy.id] }
check "light" {
  data "local_file" "light" { filename = "light" }
  assert {
    condition     = data.local_file.light.content == "green"
    error_message = "it is\n${data.local_file.light.content}"
  }
}
check "afterwards" {
  assert {
    condition     = terraform_data.user.id == ""
    error_message = "known only after the apply"
  }
}`
		afterwards := protocol.FailedCheck{Address: "check.afterwards", Message: "known only after the apply"}
		w.Expect(w.succeed(apply).FailedChecks).To(ConsistOf(afterwards))

		w.repository["app/light"] = canary
		w.assignment.Module.Secrets = [][]byte{[]byte(canary)}
		w.assignment.Pinned, w.assignment.ReadOnly = true, true
		result := w.succeed(finish)
		w.Expect(w.reports[0]).To(And(HaveField("HasChanges", false), HaveField("Changes", BeEmpty())))
		w.Expect(result.FailedChecks).To(ConsistOf(afterwards, protocol.FailedCheck{Address: "check.light", Message: "it is [redacted]"}))
		w.Expect(result.Log).NotTo(ContainSubstring("canary"))
	})
}
