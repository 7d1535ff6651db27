package run

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestTheGateNeverOpensForAPlanThatWasReadFromText(t *testing.T) {
	planned := func(phase v1alpha1.RunPhase, plan v1alpha1.Plan) step {
		plan.ID, plan.HasChanges, plan.Add = "0123456789ab", true, 1
		run := &v1alpha1.TerraformRun{
			Spec:   v1alpha1.RunSpec{Operation: v1alpha1.OperationApply},
			Status: v1alpha1.RunStatus{Phase: phase, Inputs: &v1alpha1.RunInputs{}, Plan: &plan, Job: &v1alpha1.RunJob{PodUID: "pod"}},
		}
		return decide(facts{run: run, ws: &v1alpha1.TerraformWorkspace{}, env: &v1alpha1.TerraformEnvironment{}, jobExists: true})
	}
	g := NewWithT(t)
	for _, verdict := range []runjob.Verdict{"", "Detail"} {
		next := planned(v1alpha1.PhasePlanning, v1alpha1.Plan{Verdict: verdict})
		g.Expect(next.phase).To(Equal(v1alpha1.PhaseFailed))
		g.Expect(next.failure.Transient).To(BeTrue())
	}
	g.Expect(planned(v1alpha1.PhasePlanning, v1alpha1.Plan{Format: "1.2"}).verdict).To(Equal(runjob.VerdictApply))

	// Earlier releases stored a plan only after they had read its JSON.
	g.Expect(planned(v1alpha1.PhaseAwaitingApproval, v1alpha1.Plan{Verdict: runjob.VerdictStore}).start).To(Equal(runjob.TaskApply))
	g.Expect(planned(v1alpha1.PhaseApplying, v1alpha1.Plan{Verdict: runjob.VerdictApply}).phase).To(Equal(v1alpha1.PhaseApplying))
}
