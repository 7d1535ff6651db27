package runner

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
)

func (w *world) asking(task runjob.Task, addresses ...string) *world {
	w.assignment.Task, w.assignment.State.Addresses = task, addresses
	return w
}

func TestAnEditKeepsTheStateBeforeUnlessItFails(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.repository["app/main.tf"] = `resource "terraform_data" "a" { count = 2 }
resource "terraform_data" "b" { for_each = toset(["x \"y\""]) }`
		applied := w.succeed(apply).State

		w.asking(runjob.TaskMoveInState, `terraform_data.a[1]`, "module.m.terraform_data.c").succeed()
		w.expectProblem(w.asking(runjob.TaskMoveInState, "terraform_data.a[0]", "module.m.terraform_data.c").run(), problem.InvalidRequest,
			true, "state mv")
		w.Expect(engine.ParseState(w.artifacts[protocol.StateBefore])).To(HaveField("State", *applied))

		w.expectProblem(w.asking(runjob.TaskRemoveFromState, "module.m", "terraform_data.z").run(), problem.InvalidRequest, false,
			"nothing at terraform_data.z")
		w.asking(runjob.TaskRemoveFromState, "terraform_data.a[0]", "terraform_data.a").succeed()
		w.asking(runjob.TaskListResources).succeed()
		w.Expect(string(w.artifacts[protocol.Answer])).To(Equal(`terraform_data.b["x \"y\""]` + "\nmodule.m.terraform_data.c"))
	})
}

func TestAnImportGeneratesConfigurationAndWritesNoState(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.repository["app/main.tf"] = `resource "terraform_data" "declared" {}`
		w.assignment.ReadOnly, w.assignment.State.ImportID = true, `${file("absent")}`
		w.asking(runjob.TaskImport, "terraform_data.found").succeed()
		w.Expect(w.artifacts[protocol.Answer]).To(ContainSubstring(`resource "terraform_data" "found"`))
		w.asking(runjob.TaskImport, "terraform_data.declared").succeed()
		w.Expect(w.artifacts[protocol.Answer]).To(BeEmpty())
		w.Expect(w.state).To(BeEmpty())
	})
}

func TestAPushNeedsTheSameLineageAndAHigherSerial(t *testing.T) {
	for name, c := range map[string]struct {
		current           *engine.State
		recorded, refusal string
	}{
		"over an older serial":             {current: stateOf("a", 4, "old"), recorded: "a"},
		"over the same serial":             {current: stateOf("a", 5, "old"), refusal: "set its serial to 6"},
		"over a newer, emptied state":      {current: stateOf("a", 9, ""), refusal: "set its serial to 10"},
		"over another lineage":             {current: stateOf("b", 1, "old"), recorded: "a", refusal: "lineage"},
		"where its own state was lost":     {current: stateOf("", 0, ""), recorded: "a"},
		"where another state was lost":     {current: stateOf("", 0, ""), recorded: "b", refusal: "lineage"},
		"where there never were resources": {current: stateOf("b", 9, "")},
	} {
		why := whyNotPush(stateOf("a", 5, "new"), c.current, c.recorded)
		NewWithT(t).Expect(why).To(And(ContainSubstring(c.refusal),
			WithTransform(func(s string) bool { return s == "" }, Equal(c.refusal == ""))), name)
	}
}
