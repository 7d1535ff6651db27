package runner

import (
	"archive/zip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	apply  = runjob.VerdictApply
	hold   = runjob.VerdictStore
	finish = runjob.VerdictFinish
)

func TestApplyKeepsTypesAndSecrets(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.repository["envs/dev.tfvars"] = "account = \"1.10\"\r\nbig = 1\r\n"
		w.repository["app/main.tf"] = `
variable "account" {}
variable "big" {}
variable "text" {}
variable "password" {}
resource "terraform_data" "main" {
  for_each = toset([var.password])
  input    = var.password
  provisioner "local-exec" { command = "echo '${var.password}' ${base64encode("me:${var.password}")} $FROM_ENV" }
}
output "typed" { value = [var.account, var.big, var.text, null, basename(dirname(path.cwd))] }
output "nested" { value = { (var.password) = 1 } }
output "marked" {
  value     = "made-up-value"
  sensitive = true
}`
		w.assignment.Module.VarFiles = []string{"envs/dev.tfvars"}
		w.assignment.Module.Env = map[string]string{"FROM_ENV": "visible"}
		w.assignment.Module.Secrets = [][]byte{[]byte(canary + "\n")}
		w.assignment.Module.Variables = map[string]json.RawMessage{
			"big": []byte(`12345678901234567890123`), "text": []byte(`"${not.code}\n"`), "password": []byte(`"` + canary + `"`),
		}

		result := w.succeed(apply)
		w.Expect(w.reports[0].State).To(BeZero())
		w.Expect(w.reports[0].Changes).To(Equal([]protocol.Change{
			{Address: `terraform_data.main["[redacted]"]`, Real: `terraform_data.main["` + canary + `"]`, Action: protocol.Create},
		}))
		w.Expect(result.State).To(And(HaveField("Resources", int32(1)), HaveField("Lineage", Not(BeEmpty()))))
		w.Expect(result.Outputs).To(HaveExactElements(
			And(HaveField("Name", "marked"), HaveField("Sensitive", true)),
			And(HaveField("Name", "nested"), HaveField("Sensitive", true)),
			protocol.Output{Name: "typed", Value: []byte(`["1.10",12345678901234567890123,"${not.code}\n",null,"infra"]`)},
		))
		w.Expect(result.Log).To(ContainSubstring("visible"))
		w.Expect(string(w.artifacts[protocol.PlanText])).To(ContainSubstring("1 to add"))
		for _, text := range []string{result.Log, w.stdout.String(), string(w.artifacts[protocol.PlanText])} {
			w.Expect(text).NotTo(MatchRegexp("canary|Y2FuYXJ5|made-up-value"))
		}

		again := w.succeed(finish)
		w.Expect(w.reports[0]).To(And(HaveField("HasChanges", false), HaveField("State", *result.State)))
		w.Expect(again.Outputs).To(Equal(result.Outputs))
	})
}

func TestHeldPlanIsAppliedOnceInAFreshPod(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.repository["shared/main.tf"] = `resource "terraform_data" "shared" {}`
		w.repository["app/main.tf"] = `
variable "token" { ephemeral = true }
variable "sizes" { type = set(number) }
module "shared" { source = "../shared" }
data "archive_file" "code" {
  type        = "zip"
  source_file = "main.tf"
  output_path = "../build/code.zip"
}
resource "terraform_data" "main" {
  input = [data.archive_file.code.output_sha, var.sizes]
  provisioner "local-exec" { command = "test -s ../build/code.zip && test ${var.token} = short-lived" }
}`
		w.assignment.Module.Variables = map[string]json.RawMessage{"token": []byte(`"short-lived"`), "sizes": []byte(`["2", 1]`)}
		w.succeed(hold)
		first := w.reports[0]
		w.Expect(w.state).To(BeNil())
		w.Expect(len(w.artifacts[protocol.PlanArchive])+len(w.artifacts[protocol.Dependencies])).To(BeNumerically("<", 100<<10),
			"no provider is stored")
		w.Expect(string(w.artifacts[protocol.PlanJSON])).To(And(ContainSubstring("resource_changes"), Not(ContainSubstring("planned_values"))))

		w.assignment.Pinned = true
		w.succeed(hold)
		w.Expect(w.reports[0].Digest).To(Equal(first.Digest))

		w.assignment.Task = runjob.TaskApply
		w.Expect(w.succeed().State.Resources).To(BeEquivalentTo(2))
		w.expectProblem(w.run(), problem.PlanStale, true)
	})
}

func TestEveryKindOfChangeIsReported(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.repository["app/main.tf"] = `
resource "terraform_data" "deleted" {}
resource "terraform_data" "forgotten" {}
resource "terraform_data" "old" {}
resource "terraform_data" "replaced" { triggers_replace = 1 }
resource "terraform_data" "updated" { input = 1 }`
		w.succeed(apply)
		w.repository["app/main.tf"] = `
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
moved {
  from = terraform_data.old
  to   = terraform_data.moved
}
import {
  to = terraform_data.imported
  id = "x"
}
resource "terraform_data" "imported" {}
resource "terraform_data" "moved" {}
resource "terraform_data" "replaced" { triggers_replace = 2 }
resource "terraform_data" "updated" { input = 2 }`
		w.assignment.ReadOnly = true
		w.succeed(finish)
		want := []protocol.Change{
			{Address: "terraform_data.deleted", Action: protocol.Delete},
			{Address: "terraform_data.forgotten", Action: protocol.Forget},
			{Address: "terraform_data.imported", Action: protocol.Import},
			{Address: "terraform_data.moved", Action: protocol.Move, From: "terraform_data.old"},
			{Address: "terraform_data.replaced", Action: protocol.Replace},
			{Address: "terraform_data.updated", Action: protocol.Update},
		}
		want[4].Attributes, want[5].Attributes = []string{"triggers_replace"}, []string{"input", "output"}
		w.Expect(w.reports[0].Changes).To(Equal(want))
	})
}

func TestBadInputIsExplained(t *testing.T) {
	const macLock = "provider \"HOST/hashicorp/random\" {\n  version = \"3.9.0\"\n" +
		"  hashes = [\"h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=\"]\n}\n"
	for name, c := range map[string]struct {
		code      string
		edit      func(*world)
		reason    problem.Reason
		transient bool
		says      string
	}{
		"syntax": {code: "\nlocals {\n  a = = 1\n}", reason: problem.InitFailed, says: "app/main.tf:3"},
		"required version": {code: `terraform { required_version = "< 1" }`, reason: problem.InitFailed,
			says: "set engine.version to a version that required_version allows"},
		"unknown argument": {code: `resource "terraform_data" "a" { nope = 1 }`, reason: problem.PlanFailed,
			says: `app/main.tf:1: Unsupported argument`},
		"missing variable": {code: `variable "size" {}`, reason: problem.InvalidVariable, says: `"size"`},
		"mistyped variable": {code: `variable "size" { type = number }`, reason: problem.InvalidVariable, says: "number", edit: func(w *world) {
			w.assignment.Module.Variables = map[string]json.RawMessage{"size": []byte(`"large"`)}
		}},
		"failing resource": {code: "resource \"terraform_data\" \"a\" {\n  provisioner \"local-exec\" { command = \"exit 3\" }\n}",
			reason: problem.ApplyFailed, transient: true, says: "app/main.tf:2: terraform_data.a"},
		"lock file of another platform": {code: `resource "random_pet" "a" {}`, reason: problem.InitFailed,
			says: "providers lock -platform=linux_", edit: func(w *world) {
				w.repository[lockName] = strings.Replace(macLock, "HOST", w.registry(), 1)
			}},
		"old version": {reason: problem.EngineUnavailable, says: "1.5.0 or later",
			edit: func(w *world) { w.assignment.Engine.Version = "1.4.7" }},
		"damaged lock file": {reason: problem.InitFailed, says: "app/.terraform.lock.hcl:1",
			edit: func(w *world) { w.repository[lockName] = "<<<<<<< HEAD\n" }},
		"another version": {reason: problem.EngineUnavailable, says: "nor the manager's mirror",
			edit: func(w *world) { w.assignment.Engine.Version = "1.5.0" }},
		"reserved variable": {reason: problem.InvalidEnvVar, says: "TF_HTTP_ADDRESS", edit: func(w *world) {
			w.assignment.Module.Env = map[string]string{"TF_HTTP_ADDRESS": "x"}
		}},
		"file outside": {reason: problem.InvalidPath, says: "../x",
			edit: func(w *world) { w.assignment.Module.Files = []protocol.File{{Path: "../x"}} }},
		"state refused": {reason: problem.StoreCorrupt, transient: true, says: "the gateway says", edit: func(w *world) {
			w.intercept = func(out http.ResponseWriter, call string) bool {
				return call == "GET /state" && refuse(out, http.StatusNotFound, problem.StoreCorrupt)
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			eachEngine(t, func(w *world) {
				w.repository["app/main.tf"] = c.code
				if c.edit != nil {
					c.edit(w)
				}
				w.expectProblem(w.run(apply), c.reason, c.transient, c.says)
			})
		})
	}
}

func TestDestroyNeedsNoModuleHostAndCanBeRepeated(t *testing.T) {
	eachEngine(t, func(w *world) {
		remote := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
			packed := zip.NewWriter(out)
			file, _ := packed.Create("main.tf")
			_, _ = file.Write([]byte(`resource "terraform_data" "a" {}`))
			_ = packed.Close()
		}))
		defer remote.Close()
		w.repository["app/main.tf"] = `module "m" { source = "` + remote.URL + `/m.zip" }`
		w.assignment.Destroy = true
		w.succeed(finish)
		w.Expect(w.reports[0].HasChanges).To(BeFalse())
		w.assignment.Destroy = false
		w.succeed(apply)

		remote.Close()
		w.assignment.Destroy, w.assignment.Pinned = true, true
		w.Expect(w.succeed(apply).State).To(And(HaveField("Resources", BeZero()), HaveField("Lineage", Not(BeEmpty()))))
		w.Expect(w.reports[0].Changes).To(Equal([]protocol.Change{{Address: "module.m.terraform_data.a", Action: protocol.Delete}}))
		w.succeed(finish)
		w.Expect(w.reports[0].HasChanges).To(BeFalse())
		w.assignment.Task, w.assignment.Pinned = runjob.TaskPull, false
		w.succeed()
	})
}
