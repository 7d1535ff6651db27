//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

func TestOutputsReachAnotherNamespaceWithTheirTypesAndSecrecyOnceShared(t *testing.T) {
	t.Parallel()
	const typed = `{"account":"012345678901","empty":"","lines":"a\nb\n","list":[1,"1.10","no"],"nested":{"none":null},"on":true}`
	password := Canary()
	producing := func(unused string) Files {
		return Files{"producer/main.tf": OutputBlock("typed", typed) + ConstantModule(unused) +
			"output \"password\" {\n  value = \"" + password + "\"\n  sensitive = true\n}\n"}
	}
	w := NewWorld(t, producing("one"))
	w.Repo.Push(Files{"consumer/main.tf": VariableBlock("typed", "any") + VariableBlock("password", "string") +
		OutputBlock("typed", "var.typed") +
		OutputBlock("dsn", `"db:${var.password}"`) + ScriptResource("echo connecting with ${var.password}")})
	other := w.Neighbour()
	producer := w.Workspace("producer", Polled)
	consumer := other.Workspace("consumer", Polled, producer.Feeds("typed"), producer.Feeds("password"))

	producer.WaitReady()
	w.Expect(Ready(consumer.WaitReason(problem.NotAllowed)).Message).To(ContainSubstring("shareWith"))
	w.ExpectRuns(0, consumer)

	producer.Edit(func(s *Spec) { s.Outputs.ShareWith = []string{other.Namespace} })
	w.Expect(consumer.WaitReady().Outputs).To(HaveKeyWithValue("typed", HaveField("Raw", MatchJSON(typed))))
	w.Expect(consumer.Outputs()).To(HaveKeyWithValue("dsn", "db:"+password))
	other.ExpectHidden(password)

	producer.WaitApplied(w.Repo.Push(producing("two")))
	w.Repo.WaitPolls()
	w.ExpectRuns(1, consumer)
}

func TestAChainIsAppliedOnceInOrderAndDestroyedInReverse(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	release := func(version string) string {
		pushMarked(w, Files{
			"network":  ConstantModule("network" + version),
			"database": VariableBlock("value", "string") + OutputBlock("value", `"${var.value} database`+version+`"`),
			"app":      ConstantModule("app" + version),
		})
		return w.Repo.Head()
	}
	release("1")
	network, database := &Workspace{World: w, Name: "network"}, &Workspace{World: w, Name: "database"}
	// Only the last one polls, so it is the first to see a commit.
	app := w.Workspace("app", DestroyedOnDeletion, Polled, DependsOn(database))
	w.Expect(Ready(app.WaitReason(problem.DependencyNotReady)).Message).To(ContainSubstring(database.Key()))
	w.Workspace("database", DestroyedOnDeletion, network.Feeds("value"))
	w.Workspace("network", DestroyedOnDeletion)
	app.WaitReady()
	w.ExpectOneAfterAnother(network.Run(1), database.Run(1), app.Run(1))

	app.WaitApplied(release("2"))
	w.Expect(database.Outputs()).To(Equal(Data{"value": "network2 database2"}))
	w.Expect(database.Run(2).Succeeded().Inputs.Changed).To(ConsistOf("file database/main.tf", "variable value"))
	w.ExpectOneAfterAnother(network.Run(2), database.Run(2), app.Run(2))
	w.ExpectRuns(2, network, database, app)

	chain := []*Workspace{network, database, app}
	for _, ws := range chain {
		ws.BeginDeletion()
	}
	for _, ws := range chain {
		ws.WaitDeleted()
	}
	w.Expect(destructionOrder(w, chain...)).To(HaveExactElements("app", "database", "network"))
}

// destructionOrder names these workspaces in the order in which the ledger saw their resources go.
func destructionOrder(w *World, workspaces ...*Workspace) (names []string) {
	marks, err := Testbed.Marks(w.Ctx)
	w.Must(err)
	for _, mark := range marks {
		for _, ws := range workspaces {
			if mark.Event == MarkDestroyed && mark.Workspace == ws.Key() {
				names = append(names, ws.Name)
			}
		}
	}
	return names
}

func TestACycleIsNamedUntilItIsBroken(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"hen/main.tf": ConstantModule("hen"), "egg/main.tf": VariableBlock("value", "string")})
	hen := w.Workspace("hen", DependsOn(&Workspace{World: w, Name: "egg"}))
	egg := w.Workspace("egg", hen.Feeds("value"))

	for ws, next := range map[*Workspace]*Workspace{hen: egg, egg: hen} {
		stuck := ws.WaitReason(problem.DependencyCycle)
		w.Expect(Ready(stuck).Message).To(ContainSubstring("%s -> %s -> %[1]s", ws.Key(), next.Key()))
		w.Expect(Stalled(stuck)).To(BeTrue())
	}
	w.ExpectRuns(0, hen, egg)

	hen.Edit(func(s *Spec) { s.DependsOn = nil })
	egg.WaitReady()
}
