package runner

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/creates"
)

func stages(record protocol.Creates) map[string]protocol.Stage {
	all := map[string]protocol.Stage{}
	for _, entry := range record.Listed {
		all[entry.Address] = entry.Stage
	}
	return all
}

func TestCreatesOfAKilledApplyAreNamedUntilTheyAreImported(t *testing.T) {
	eachEngine(t, func(w *world) {
		const odd = `terraform_data.odd["a \"b\" $${c}\n"]`
		const resources = `
resource "terraform_data" "odd" { for_each = toset(["a \"b\" $${c}\n"]) }
resource "terraform_data" "postgres" {}
`
		trigger := filepath.Join(w.t.TempDir(), "kill")
		w.assignment.Module.Secrets = [][]byte{[]byte("postgres")}
		w.repository["app/main.tf"] = resources + `
resource "terraform_data" "slow" {
  depends_on = [terraform_data.odd, terraform_data.postgres]
  provisioner "local-exec" { command = "until test -e ` + trigger + `; do sleep 0.05; done; kill -9 $PPID" }
}
resource "terraform_data" "last" { depends_on = [terraform_data.slow] }`
		done := w.start(w.t.Context(), apply)

		// This is all that is left of a pod that dies with its engine.
		var record protocol.Creates
		w.Eventually(func() map[string]protocol.Stage {
			w.change(func() { record = w.creates })
			return stages(record)
		}).Should(Equal(map[string]protocol.Stage{
			odd: protocol.StageCreated, "terraform_data.[redacted]": protocol.StageCreated,
			"terraform_data.slow": protocol.StageStarted, "terraform_data.last": protocol.StagePlanned,
		}))
		w.Expect(os.WriteFile(trigger, nil, 0o600)).To(Succeed())
		result := w.wait(done)
		w.expectProblem(result, problem.Interrupted, true, protocol.MayBeIncomplete)
		w.Expect(result.Creates).To(Equal(&record))

		w.assignment.Creates = record
		w.repository["app/main.tf"] = resources + creates.Notice(record) + `
import {
  to = terraform_data.postgres
  id = "` + record.Listed[1].ID + `"
}`
		w.succeed(hold)
		left := w.reports[0].Unaccounted
		w.Expect(stages(left)).To(And(HaveLen(2), HaveKey("terraform_data.slow"), HaveKey("terraform_data.last")))
		w.Expect(string(w.artifacts[protocol.PlanText])).To(HavePrefix(creates.Notice(left)))

		w.assignment.Task = runjob.TaskApply
		w.Expect(w.succeed().Creates.Count()).To(BeZero())
		w.Expect(string(w.state)).To(And(ContainSubstring(record.Listed[0].ID), ContainSubstring(record.Listed[1].ID)))
	})
}

func TestAKilledReplacementIsNamedThoughTheNextPlanIsEmpty(t *testing.T) {
	eachEngine(t, func(w *world) {
		const first = `resource "terraform_data" "a" { triggers_replace = 1 }`
		w.repository["app/main.tf"] = first
		w.Expect(w.succeed(apply).Creates.Count()).To(BeZero())

		w.repository["app/main.tf"] = `
resource "terraform_data" "a" {
  triggers_replace = 2
  provisioner "local-exec" { command = "kill -9 $PPID" }
}`
		w.assignment.Creates = *w.run(apply).Creates
		w.repository["app/main.tf"] = first
		w.succeed(hold)
		w.Expect(w.reports[0]).To(And(HaveField("Changes", BeEmpty()), HaveField("HasChanges", true)))
		w.Expect(w.reports[0].Unaccounted.Listed).To(HaveExactElements(And(HaveField("Stage", protocol.StageStarted),
			HaveField("Replaces", true))))

		w.assignment.Task = runjob.TaskApply
		w.Expect(w.succeed().Creates.Count()).To(BeZero())
	})
}

func TestNothingIsCreatedBeforeItIsOnRecord(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	w.repository["app/main.tf"] = `resource "terraform_data" "a" {}`
	w.intercept = func(out http.ResponseWriter, call string) bool {
		return call == "POST /creates" && refuse(out, http.StatusForbidden, problem.NotAllowed)
	}
	result := w.run(apply)
	w.expectProblem(result, problem.NotAllowed, true)
	w.Expect(result.Log).NotTo(ContainSubstring("Creating"))
}
