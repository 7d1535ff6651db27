package gate

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
)

func TestUnaccountedCreatesWaitWhateverTheSettings(t *testing.T) {
	g := NewWithT(t)
	leaving := func(ids ...string) Facts {
		f := planOf()
		report := protocol.PlanReport{Format: "1.2", HasChanges: true, State: protocol.State(f.Run.Status.Plan.State)}
		for _, id := range ids {
			report.Unaccounted.Listed = append(report.Unaccounted.Listed,
				protocol.Creation{Stage: protocol.StageCreated, Address: "queue.a", ID: id, IDKey: id})
		}
		f.Run.Status.Plan, f.Workspace.Spec.RequireApproval = Summarise(f.Run, report, nil, names.Digest, monday), v1alpha1.ApproveNever
		return f
	}
	g.Expect(Decide(leaving()).Outcome).To(Equal(Open))
	f := leaving("one")
	g.Expect(Decide(f)).To(And(HaveField("Outcome", Wait), HaveField("Message", ContainSubstring(`queue.a with id "one"`))))
	approve(&f)
	g.Expect(Decide(f).Outcome).To(Equal(Open))

	for _, other := range []Facts{leaving(), leaving("two")} {
		g.Expect(other.Run.Status.Plan.ID).NotTo(Equal(f.Run.Status.Plan.ID))
		g.Expect(other.Run.Status.Plan.Content).NotTo(Equal(f.Run.Status.Plan.Content))
	}
}

func TestStatusHoldsABoundedListOfUnaccountedCreates(t *testing.T) {
	g := NewWithT(t)
	for _, id := range []string{"short", strings.Repeat("long", 2000)} {
		shown := Unaccounted(protocol.Creates{Listed: slices.Repeat([]protocol.Creation{{Address: "queue.a", ID: id}}, 5000)})
		g.Expect(shown.Count).To(BeEquivalentTo(5000))
		g.Expect(shown.Resources).NotTo(BeEmpty())
		encoded, err := json.Marshal(shown)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(len(encoded)).To(BeNumerically("<", 2*maxUnaccountedBytes))
	}
}
