package run

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestAKilledPodWithoutARecordMayHaveCreatedAllOfItsPlan(t *testing.T) {
	g := NewWithT(t)
	status := v1alpha1.RunStatus{Phase: v1alpha1.PhaseApplying, Job: &v1alpha1.RunJob{}}
	g.Expect(killedWhileApplying(status)).To(BeFalse(), "no pod was served")
	status.Job.PodUID = "pod"
	g.Expect(killedWhileApplying(status)).To(BeTrue())
	status.Job.Report = &v1alpha1.JobReport{Failure: &v1alpha1.Failure{Message: "The state was saved."}}
	g.Expect(killedWhileApplying(status)).To(BeFalse())
	status.Job.Report.Failure.Message = "The state may be incomplete: look for resources"
	g.Expect(killedWhileApplying(status)).To(BeTrue())

	record := withPlanned(protocol.Creates{}, &v1alpha1.Plan{
		ChangeCounts: v1alpha1.ChangeCounts{Add: 5},
		Changes: []v1alpha1.ResourceChange{{Address: "a.a", Action: "replace"}, {Address: "a.b", Action: "update"},
			{Address: "a.c", Action: "create"}},
	})
	g.Expect(record.Listed).To(HaveExactElements(And(HaveField("Address", "a.a"), HaveField("Replaces", true)), HaveField("Address", "a.c")))
	g.Expect(record.Unlisted).To(BeEquivalentTo(3))
}
