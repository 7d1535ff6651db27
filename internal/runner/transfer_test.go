package runner

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
)

func TestStateMovesToS3WithItsLineage(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.repository["app/main.tf"] = `resource "terraform_data" "a" { input = "only-in-state" }`
		w.assignment.Task = runjob.TaskPull
		w.expectProblem(w.run(), problem.StateMissing, false)
		w.assignment.Task = runjob.TaskPush
		w.expectProblem(w.run(), problem.StateUnsaved, false, "no copy", "export-state LOCATION --unsaved", "DiscardUnsavedState")
		w.assignment.Task = runjob.TaskPlan
		applied := w.succeed(apply).State
		w.assignment.Task = runjob.TaskPull
		w.Expect(w.succeed().State).To(Equal(applied))

		w.assignment.Task, w.state = runjob.TaskPush, nil
		w.Expect(w.succeed().State.Lineage).To(Equal(applied.Lineage), "embedded state takes a push too")

		c := w.useLockedS3()
		c.deny("PUT " + stateObject + "$")
		w.expectProblem(w.run(), problem.StateUnsaved, true, "AccessDenied")
		c.deny()
		pushed := w.succeed().State
		w.Expect(pushed).To(And(HaveField("Lineage", applied.Lineage), HaveField("Resources", int32(1))))
		w.assignment.Over = &protocol.State{}
		w.Expect(w.succeed().State).To(Equal(pushed), "a repeat writes nothing")

		w.artifacts[protocol.UnsavedState] = stateOf("other", 99, "x").Document
		w.expectProblem(w.run(), problem.StateUnsaved, false, "merge it by hand")
		w.Expect(c.objects[stateObject]).To(ContainSubstring("only-in-state"))
		w.Expect(w.stdout.String()).NotTo(ContainSubstring("only-in-state"))
	})
}

func TestPushMendsADigestWithoutItsState(t *testing.T) {
	eachEngine(t, func(w *world) {
		c := w.useLockedS3()
		c.objects[stateObject] = string(stateOf("a", 1, "old").Document)
		c.items[digestItem] = tableItem{"LockID": {digestItem}, "Digest": {strings.Repeat("0", 32)}}
		w.assignment.Task, w.artifacts[protocol.UnsavedState] = runjob.TaskPush, stateOf("a", 2, "new").Document
		w.Expect(w.succeed().Log).To(ContainSubstring("Deleting the item " + digestItem))
		w.Expect(c.objects[stateObject]).To(ContainSubstring(`"new"`))
		w.Expect(c.items).To(HaveKey(digestItem))
	})
}

func TestRescuedStateIsWrittenBack(t *testing.T) {
	eachEngine(t, func(w *world) {
		c := w.useLockedS3()
		c.objects[stateObject] = string(stateOf("a", 1, "").Document)
		c.deny("PUT " + stateObject + "$")
		failed := w.run(apply)
		w.expectProblem(failed, problem.StateUnsaved, false)
		c.deny()
		w.assignment.Task, w.assignment.Over = runjob.TaskPush, failed.State
		w.Expect(w.succeed().State).To(And(HaveField("Lineage", "a"), HaveField("Resources", int32(1))))
	})
}

func TestCompleteApplyOutwaitsItsBackend(t *testing.T) {
	eachEngine(t, func(w *world) {
		c, refused := w.useLockedS3(), 0
		c.denies = func(call string) bool {
			if !strings.HasSuffix(call, " "+stateObject) || c.objects[stateObject] == "" || c.locked() {
				return false
			}
			refused++
			return refused <= finalReadTries
		}
		w.Expect(w.succeed(apply).State.Resources).To(BeEquivalentTo(1))
		w.Expect(refused).To(BeNumerically(">", finalReadTries))
	})
}

func TestCLIWorkspaceIsCreatedAndNeverMistakenForTheDefault(t *testing.T) {
	eachEngine(t, func(w *world) {
		c := w.useLockedS3()
		c.deny("GET "+stateObject, "HEAD "+stateObject, "PUT "+stateObject)
		w.repository["app/main.tf"] = `output "name" { value = terraform.workspace }`
		w.assignment.Module.Workspace, w.assignment.ReadOnly = "blue", true
		w.expectProblem(w.run(), problem.StateMissing, true, `"blue"`)
		w.assignment.ReadOnly = false
		// The engine misses a workspace in one way beside no other, and in another way beside some.
		for _, name := range []string{"blue", "green"} {
			w.assignment.Module.Workspace = name
			w.succeed(hold)
			w.Expect(w.reports[0].State.Lineage).NotTo(BeEmpty())
			w.Expect(c.objects).To(HaveKey("/state/env:/" + name + "/app"))
		}
		w.assignment.Task = runjob.TaskApply
		w.Expect(w.succeed().Outputs).To(Equal([]protocol.Output{{Name: "name", Value: []byte(`"green"`)}}))
	})
}

// stateOf has one output, unless the value is empty.
func stateOf(lineage string, serial int, value string) *engine.State {
	if value != "" {
		value = fmt.Sprintf(`"o":{"type":"string","value":%q}`, value)
	}
	state, err := engine.ParseState(fmt.Appendf(nil, `{"version":4,"lineage":%q,"serial":%d,"outputs":{%s}}`, lineage, serial, value))
	if err != nil {
		panic(err)
	}
	return state
}

func TestOnlyAPushThatLosesNothingIsSafe(t *testing.T) {
	for name, c := range map[string]struct {
		current *engine.State
		over    *protocol.State
		safe    bool
	}{
		"no state":                        {current: stateOf("", 0, ""), safe: true},
		"a placeholder":                   {current: stateOf("b", 9, ""), safe: true},
		"a placeholder where none was":    {current: stateOf("b", 1, ""), over: &protocol.State{}, safe: true},
		"an older serial":                 {current: stateOf("a", 4, "x"), safe: true},
		"the expected state":              {current: stateOf("a", 3, "x"), over: &protocol.State{Lineage: "a", Serial: 3}, safe: true},
		"an older serial, written since":  {current: stateOf("a", 4, "x"), over: &protocol.State{Lineage: "a", Serial: 3}},
		"a state that has vanished since": {current: stateOf("", 0, ""), over: &protocol.State{Lineage: "a", Serial: 3}},
		"the same serial":                 {current: stateOf("a", 5, "x")},
		"a newer serial, destroyed":       {current: stateOf("a", 6, "")},
		"another lineage":                 {current: stateOf("b", 1, "x")},
		"another lineage, as expected":    {current: stateOf("b", 1, "x"), over: &protocol.State{Lineage: "b", Serial: 1}},
	} {
		NewWithT(t).Expect(wouldLose(stateOf("a", 5, "kept"), c.current, c.over) == "").To(Equal(c.safe), name)
	}
}
