package client

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

func TestAnAnsweredPlanWaitsOnlyForSomethingElse(t *testing.T) {
	approved := v1alpha1.RunSpec{Approval: &v1alpha1.Approval{}}
	for name, c := range map[string]struct {
		spec   v1alpha1.RunSpec
		reason string
		want   bool
	}{
		"unanswered":                 {v1alpha1.RunSpec{}, v1alpha1.ReasonAwaitingApproval, true},
		"approved, not yet judged":   {approved, v1alpha1.ReasonAwaitingApproval, false},
		"approved, outside a window": {approved, v1alpha1.ReasonOutsideApplyWindow, true},
		"cancelled":                  {v1alpha1.RunSpec{Cancel: true}, v1alpha1.ReasonAwaitingApproval, false},
	} {
		run := &v1alpha1.TerraformRun{Spec: c.spec, Status: v1alpha1.RunStatus{Phase: v1alpha1.PhaseAwaitingApproval}}
		conditions.Summarise(&run.Status.Conditions, 0, conditions.Summary{Health: conditions.Waiting, Reason: c.reason})
		NewWithT(t).Expect(Waits(run)).To(Equal(c.want), name)
	}
}
