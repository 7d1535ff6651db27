package health

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

var (
	checkFails = metav1.Condition{Type: v1alpha1.ConditionChecksFailed, Status: "True", Reason: "CheckFailed", Message: "check"}
	drifted    = metav1.Condition{Type: v1alpha1.ConditionDrifted, Status: "True", Reason: "DriftDetected", Message: "drift"}
	unchecked  = metav1.Condition{Type: v1alpha1.ConditionDrifted, Status: "Unknown", Reason: "PlanFailed", Message: "plan"}
	noDrift    = metav1.Condition{Type: v1alpha1.ConditionDrifted, Status: "False", Reason: "NoDrift", Message: "same"}
	gitDown    = metav1.Condition{Type: v1alpha1.ConditionSourceReady, Status: "False", Reason: "GitUnavailable", Message: "git"}
	fetched    = metav1.Condition{Type: v1alpha1.ConditionSourceReady, Status: "True", Reason: "Fetched", Message: "read"}
)

func workspace(health conditions.Health, others ...metav1.Condition) *v1alpha1.TerraformWorkspace {
	ws := &v1alpha1.TerraformWorkspace{}
	ws.Status.Conditions = others
	conditions.Summarise(&ws.Status.Conditions, 0, conditions.Summary{Health: health, Reason: "Why", Message: "summary"})
	return ws
}

func edited(ws *v1alpha1.TerraformWorkspace) *v1alpha1.TerraformWorkspace {
	ws.Generation++
	return ws
}

func TestDiagnosis(t *testing.T) {
	unseen := Diagnosis{Working, ReasonUnseen, "the manager has not seen this version of the workspace yet"}
	for name, c := range map[string]struct {
		ws       *v1alpha1.TerraformWorkspace
		want     Diagnosis
		warnings []string
	}{
		"a new workspace is unseen": {edited(&v1alpha1.TerraformWorkspace{}), unseen, nil},
		"an edit hides a failure":   {edited(workspace(conditions.Stalled)), unseen, nil},
		"an edit keeps a warning":   {edited(workspace(conditions.Ready, drifted)), unseen, []string{"DriftDetected: drift"}},
		"working":                   {workspace(conditions.Working), Diagnosis{Working, "Why", "summary"}, nil},
		"waiting":                   {workspace(conditions.Waiting), Diagnosis{Waiting, "Why", "summary"}, nil},
		"retrying":                  {workspace(conditions.Retrying), Diagnosis{Retrying, "Why", "summary"}, nil},
		"ready":                     {workspace(conditions.Ready, noDrift, fetched), Diagnosis{Ready, "Ready", "summary"}, nil},
		"drift degrades":            {workspace(conditions.Ready, drifted), Diagnosis{Degraded, "DriftDetected", "drift"}, nil},
		"a failed drift check too":  {workspace(conditions.Ready, unchecked), Diagnosis{Degraded, "PlanFailed", "plan"}, nil},
		"a git outage too":          {workspace(conditions.Ready, gitDown), Diagnosis{Degraded, "GitUnavailable", "git"}, nil},
		"a failure outranks drift": {
			workspace(conditions.Stalled, drifted), Diagnosis{Stalled, "Why", "summary"}, []string{"DriftDetected: drift"},
		},
		"drift outranks a git outage": {
			workspace(conditions.Ready, gitDown, drifted), Diagnosis{Degraded, "DriftDetected", "drift"}, []string{"GitUnavailable: git"},
		},
		"a failing check outranks drift": {
			workspace(conditions.Ready, drifted, checkFails), Diagnosis{Degraded, "CheckFailed", "check"}, []string{"DriftDetected: drift"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(Of(c.ws).Diagnosis).To(Equal(c.want))
			g.Expect(Of(c.ws).Warnings).To(Equal(c.warnings))
		})
	}
}

func TestAnAlertLastsThroughTheNextAttempt(t *testing.T) {
	for name, c := range map[string]struct {
		health      conditions.Health
		transient   bool
		fingerprint string
		want        Diagnosis
	}{
		"a retry of the same inputs":      {conditions.Working, true, "failed", Diagnosis{Retrying, "StateLocked", "locked"}},
		"a run of new inputs":             {conditions.Working, true, "new", Diagnosis{Working, "Why", "summary"}},
		"a run after a lasting failure":   {conditions.Working, false, "failed", Diagnosis{Working, "Why", "summary"}},
		"a retry that waits for approval": {conditions.Waiting, true, "failed", Diagnosis{Waiting, "Why", "summary"}},
	} {
		ws := workspace(c.health)
		ws.Status.Fingerprint = c.fingerprint
		ws.Status.LastFailure = &v1alpha1.FailedRun{
			Failure: v1alpha1.Failure{Reason: "StateLocked", Message: "locked", Transient: c.transient}, Fingerprint: "failed",
		}
		g := NewWithT(t)
		g.Expect(Of(ws).Alerting).To(Equal(c.want), name)
		g.Expect(Of(ws).Reported.Reason).To(Equal("Why"), name)
	}
}

func TestAnyConditionsGiveOneConsistentStatus(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		condition := rapid.SampledFrom([]metav1.Condition{checkFails, drifted, unchecked, noDrift, gitDown, fetched})
		others := rapid.SliceOfDistinct(condition, func(c metav1.Condition) string { return c.Type }).Draw(t, "conditions")
		written := conditions.Health(rapid.IntRange(int(conditions.Working), int(conditions.Stalled)).Draw(t, "health"))
		ws := workspace(written, slices.Clone(others)...)
		ws.Generation = rapid.Int64Range(0, 1).Draw(t, "generation")
		before := ws.DeepCopy()

		status := Of(ws)
		g.Expect(ws).To(Equal(before), "metrics pass the cache's own object")
		g.Expect(status.Health).To(BeElementOf(Levels))
		g.Expect(status.Stale).To(Equal(ws.Generation == 1))
		g.Expect(status.Reported.Health).To(Equal([]Level{Working, Ready, Waiting, Retrying, Stalled}[written]))
		g.Expect(status.Alerting).To(Equal(status.Reported))
		g.Expect(status.Drift != nil).To(Equal(slices.Contains(others, drifted)))
		g.Expect(status.DriftFree).To(Equal(slices.Contains(others, noDrift)))

		var faults []string
		for _, c := range others {
			if c != noDrift && c != fetched {
				faults = append(faults, c.Reason+": "+c.Message)
			}
		}
		shown := status.Warnings
		if status.Health == Degraded {
			shown = append(shown, status.Reason+": "+status.Message)
		}
		g.Expect(shown).To(ConsistOf(faults), "each fault is shown once")
		g.Expect(status.Health == Ready).To(Equal(written == conditions.Ready && !status.Stale && len(faults) == 0))

		ws.Status.Conditions = rapid.Permutation(ws.Status.Conditions).Draw(t, "order")
		g.Expect(Of(ws).Diagnosis).To(Equal(status.Diagnosis))
	})
}
