package run

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/problem"
)

func TestAPodThatGaveUpItsRoomIsReplacedWithoutAFailure(t *testing.T) {
	g, noon := NewWithT(t), time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)
	back := noon.Add(24 * time.Hour)
	f := facts{
		now: back, leadingSince: back, startDeadline: time.Minute, ws: &v1alpha1.TerraformWorkspace{}, env: &v1alpha1.TerraformEnvironment{},
		jobExists: true, job: job.Observation{Ended: true, Dead: true, GaveUp: true},
		run: &v1alpha1.TerraformRun{
			Spec: v1alpha1.RunSpec{Operation: v1alpha1.OperationApply},
			Status: v1alpha1.RunStatus{
				Phase: v1alpha1.PhaseApplying, Inputs: &v1alpha1.RunInputs{}, Plan: &v1alpha1.Plan{}, Approval: &v1alpha1.Approval{},
				Job: &v1alpha1.RunJob{Task: runjob.TaskApply, RequestedAt: metav1.NewTime(noon), Deadline: metav1.NewTime(noon.Add(time.Hour))},
			},
		},
	}
	next := decide(f)
	next.record(f)
	g.Expect(next.replace).To(BeTrue())
	g.Expect(f.run.Status).To(And(HaveField("Phase", v1alpha1.PhaseApplying), HaveField("Failure", BeNil()),
		HaveField("Approval", Not(BeNil()))))
	g.Expect(f.run.Status.Job.Deadline.Time).To(Equal(back.Add(f.ws.JobTimeout())))

	f.now = back.Add(f.startDeadline)
	g.Expect(decide(f).failure).
		To(And(HaveField("Reason", string(problem.PodNotStarted)), HaveField("Message", ContainSubstring("network policies"))),
			"pods that never reach a manager that runs are not replaced for ever")

	f.now, f.run.Status.Job.PodUID = back, "served"
	g.Expect(decide(f).replace).To(BeFalse(), "a pod that was served may have applied")
}
