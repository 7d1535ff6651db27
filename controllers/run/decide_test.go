package run

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/problem"
)

func TestWhatBecomesOfAnApply(t *testing.T) {
	noon := time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)
	report := func(f *facts, reason problem.Reason) {
		if f.run.Status.Job.Report = (&v1alpha1.JobReport{}); reason != "" {
			f.run.Status.Job.Report.Failure = &v1alpha1.Failure{Reason: string(reason)}
		}
	}
	unstarted := func(f *facts) { f.run.Status.Job.PodUID, f.now = "", noon.Add(time.Hour) }
	for _, tc := range []struct {
		name        string
		change      func(*facts)
		phase       v1alpha1.RunPhase
		reason      problem.Reason
		lost, stops bool
	}{
		{name: "a killed container is proven dead", change: func(f *facts) { f.job = job.Observation{Ended: true, Dead: true} },
			phase: v1alpha1.PhaseFailed, reason: problem.Interrupted},
		{name: "a pod on a lost node is not", change: func(f *facts) { f.job = job.Observation{Ended: true} },
			phase: v1alpha1.PhaseFailed, reason: problem.Interrupted, lost: true},
		{name: "deleting the run and the workspace stops nothing", change: func(f *facts) {
			f.run.DeletionTimestamp, f.ws.DeletionTimestamp = new(metav1.NewTime(noon)), new(metav1.NewTime(noon))
		}, phase: v1alpha1.PhaseApplying, reason: v1alpha1.ReasonApplying},
		{name: "a cancel waits for the engine", change: func(f *facts) { f.run.Spec.Cancel = true },
			phase: v1alpha1.PhaseApplying, reason: v1alpha1.ReasonApplying, stops: true},
		{name: "a cancel that comes too late", change: func(f *facts) {
			f.run.Spec.Cancel = true
			report(f, "")
		}, phase: v1alpha1.PhaseSucceeded, reason: v1alpha1.ReasonApplied},
		{name: "a cancel does not hide an unsaved state", change: func(f *facts) {
			f.run.Spec.Cancel = true
			report(f, problem.StateUnsaved)
		}, phase: v1alpha1.PhaseFailed, reason: problem.StateUnsaved},
		{name: "a destroy that is called off is stopped", change: func(f *facts) {
			f.run.Spec.Operation, f.run.Annotations = v1alpha1.OperationDestroy, map[string]string{v1alpha1.CauseAnnotation: "deleted"}
		}, phase: v1alpha1.PhaseApplying, reason: v1alpha1.ReasonApplying, stops: true},
		{name: "a destroy is stopped before the workspace's status knows that it is kept", change: func(f *facts) {
			f.run.Spec.Operation, f.run.Annotations = v1alpha1.OperationDestroy, map[string]string{v1alpha1.CauseAnnotation: "deleted"}
			f.ws.Status.Destroy, f.ws.Annotations = &v1alpha1.DestroyStatus{}, map[string]string{v1alpha1.KeepAnnotation: "true"}
		}, phase: v1alpha1.PhaseApplying, reason: v1alpha1.ReasonApplying, stops: true},
		{name: "a pod that never starts", change: unstarted, phase: v1alpha1.PhaseFailed, reason: problem.PodNotStarted},
		{name: "a pod that had no gateway to reach", change: func(f *facts) {
			unstarted(f)
			f.leadingSince = f.now
		}, phase: v1alpha1.PhaseApplying, reason: v1alpha1.ReasonApplying},
	} {
		t.Run(tc.name, func(t *testing.T) {
			g := NewWithT(t)
			f := facts{
				now: noon, ws: &v1alpha1.TerraformWorkspace{}, env: &v1alpha1.TerraformEnvironment{}, jobExists: true, startDeadline: time.Minute,
				run: &v1alpha1.TerraformRun{
					Spec: v1alpha1.RunSpec{Operation: v1alpha1.OperationApply},
					Status: v1alpha1.RunStatus{
						Phase: v1alpha1.PhaseApplying, Inputs: &v1alpha1.RunInputs{}, Plan: &v1alpha1.Plan{},
						Job: &v1alpha1.RunJob{PodUID: "pod", RequestedAt: metav1.NewTime(noon)},
					},
				},
			}
			tc.change(&f)
			next := decide(f)
			g.Expect(next.phase).To(Equal(tc.phase))
			g.Expect(next.summary.Reason).To(BeEquivalentTo(tc.reason))
			g.Expect(next.lost).To(Equal(tc.lost))
			g.Expect(next.phase.HasJob() && next.failure != nil).To(Equal(tc.stops))
		})
	}
}
