package runner

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestEveryCommandCanFindAModuleWhoseSourceIsAVariable(t *testing.T) {
	eachEngine(t, func(w *world) {
		constant := map[string]string{"terraform": "const = true"}[w.assignment.Engine.Name]
		w.repository["app/main.tf"] = `variable "kind" { ` + constant + ` }
variable "tier" { ` + constant + ` }
module "store" { source = "../${var.kind}/${var.tier}" }`
		w.repository["app/terraform.tfvars"] = `tier = "loses"`
		w.repository[`it's "$odd".tfvars`] = "kind = \"cache\"\ntier = \"loses too\""
		w.repository["cache/gold/main.tf"] = `resource "terraform_data" "gold" { count = 2 }`
		w.assignment.Module.VarFiles = []string{`it's "$odd".tfvars`}
		w.assignment.Module.Variables = map[string]json.RawMessage{"tier": json.RawMessage(`"gold"`)}

		w.Expect(w.succeed(apply).State.Resources).To(BeEquivalentTo(2))
		w.asking(runjob.TaskMoveInState, "module.store.terraform_data.gold[0]", "terraform_data.moved").succeed()
		w.asking(runjob.TaskRemoveFromState, "module.store").succeed()
		w.asking(runjob.TaskListResources).succeed()
		w.Expect(string(w.artifacts[protocol.Answer])).To(Equal("terraform_data.moved"))
	})
}

func TestASavedPlanAppliesWithVariablesThatOverrideTheModulesOwnFile(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.repository["app/main.tf"] = `variable "size" { type = number }
variable "zones" { type = set(string) }
variable "disk" { type = object({ kind = string, gigabytes = optional(number, 8) }) }
variable "unset" { default = "default" }
output "all" { value = "${var.size} ${join(",", var.zones)} ${var.disk.gigabytes}" }`
		w.repository["app/terraform.tfvars"] = "size = 1\nzones = []"
		w.assignment.Module.Variables = map[string]json.RawMessage{
			"size": json.RawMessage(`"0.1"`), "zones": json.RawMessage(`["b","a","b"]`), "disk": json.RawMessage(`{"kind":1}`),
			"unset": json.RawMessage(`null`),
		}
		w.Expect(w.succeed(apply).Outputs).To(ConsistOf(HaveField("Value", MatchJSON(`"0.1 a,b 8"`))))
	})
}
