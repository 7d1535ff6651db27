package checks

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/health"
)

func TestAFailedCheckStaysUntilARunHasSeenItPass(t *testing.T) {
	g := NewWithT(t)
	ws := &v1alpha1.TerraformWorkspace{}
	ws.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue}}
	after := func(spec v1alpha1.RunSpec, phase v1alpha1.RunPhase, failed ...protocol.FailedCheck) *metav1.Condition {
		job := &v1alpha1.RunJob{Report: &v1alpha1.JobReport{FailedChecks: Summarise(failed)}}
		RecordResult(&ws.Status, &v1alpha1.TerraformRun{Spec: spec, Status: v1alpha1.RunStatus{Phase: phase, Job: job}})
		Report(ws)
		return meta.FindStatusCondition(ws.Status.Conditions, v1alpha1.ConditionChecksFailed)
	}
	apply, check := v1alpha1.RunSpec{Operation: v1alpha1.OperationApply}, v1alpha1.RunSpec{Operation: v1alpha1.OperationDriftCheck}
	failing := And(HaveField("Status", metav1.ConditionTrue), HaveField("Message", HavePrefix("check.site: it is down. Mend")))

	g.Expect(after(apply, v1alpha1.PhaseSucceeded)).To(BeNil())
	g.Expect(after(check, v1alpha1.PhaseSucceeded, protocol.FailedCheck{Address: "check.site", Message: "it is down."})).To(failing)
	g.Expect(health.Of(ws).Health).To(Equal(health.Degraded))
	g.Expect(after(check, v1alpha1.PhaseFailed)).To(failing)
	g.Expect(after(v1alpha1.RunSpec{Operation: v1alpha1.OperationCorrect}, v1alpha1.PhaseSucceeded)).To(failing)
	g.Expect(after(v1alpha1.RunSpec{Operation: v1alpha1.OperationApply, Targets: []string{"a.b"}}, v1alpha1.PhaseSucceeded)).To(failing)
	g.Expect(after(apply, v1alpha1.PhaseSucceeded)).To(HaveField("Status", metav1.ConditionFalse))
	g.Expect(health.Of(ws).Health).To(Equal(health.Ready))
}

func TestFailedChecksAreBounded(t *testing.T) {
	g := NewWithT(t)
	reported := make([]protocol.FailedCheck, 1000)
	reported[0].Message = strings.Repeat("x", 1<<20)
	failed := Summarise(reported)
	g.Expect(failed.More).To(BeEquivalentTo(990))
	g.Expect(len(describe(failed))).To(BeNumerically("<", 1000))
}
