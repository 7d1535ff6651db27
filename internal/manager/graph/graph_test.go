package graph

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestACommitIsProvenOnlyByAnUnbrokenSoak(t *testing.T) {
	noon := time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)
	condition := func(kind string, status metav1.ConditionStatus, reason string, after time.Duration) metav1.Condition {
		return metav1.Condition{Type: kind, Status: status, Reason: reason, LastTransitionTime: metav1.NewTime(noon.Add(after))}
	}
	ready := condition(v1alpha1.ConditionReady, "True", v1alpha1.ReasonApplied, 0)
	for _, tc := range []struct {
		name       string
		conditions []metav1.Condition
		after      time.Duration
	}{
		{"healthy since its apply", []metav1.Condition{ready}, time.Hour},
		{"Ready again later", []metav1.Condition{condition(v1alpha1.ConditionReady, "True", v1alpha1.ReasonApplied, time.Hour)}, 2 * time.Hour},
		{
			"its drift ended later",
			[]metav1.Condition{ready, condition(v1alpha1.ConditionDrifted, "False", v1alpha1.ReasonNoDrift, time.Hour)},
			2 * time.Hour,
		},
		{"drifted", []metav1.Condition{ready, condition(v1alpha1.ConditionDrifted, "True", v1alpha1.ReasonDriftDetected, 0)}, 0},
		{
			"its checks passed later",
			[]metav1.Condition{ready, condition(v1alpha1.ConditionChecksFailed, "False", v1alpha1.ReasonChecksPassed, time.Hour)},
			2 * time.Hour,
		},
		{"a check fails", []metav1.Condition{ready, condition(v1alpha1.ConditionChecksFailed, "True", v1alpha1.ReasonCheckFailed, 0)}, 0},
		{"not Ready", []metav1.Condition{condition(v1alpha1.ConditionReady, "False", "ApplyFailed", 0)}, 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			g := NewWithT(t)
			commit, at := Proven(&workspace{Status: v1alpha1.WorkspaceStatus{
				Conditions: tc.conditions, LastApplied: &v1alpha1.AppliedRun{Commit: "abc", Time: metav1.NewTime(noon)},
			}}, time.Hour)
			if tc.after == 0 {
				g.Expect(commit).To(BeEmpty())
				return
			}
			g.Expect(commit).To(Equal("abc"))
			g.Expect(at).To(Equal(noon.Add(tc.after)))
		})
	}
}
