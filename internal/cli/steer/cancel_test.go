package steer

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestCancelNeverGuessesAmongRuns(t *testing.T) {
	in := func(name string, phase v1alpha1.RunPhase) run {
		return run{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: v1alpha1.RunStatus{Phase: phase}}
	}
	g, ws := NewWithT(t), &workspace{}
	runs := []run{in("old", v1alpha1.PhaseSucceeded), in("apply", v1alpha1.PhaseApplying), in("preview", v1alpha1.PhasePlanning)}
	g.Expect(runToCancel(runs[:2], ws, "")).To(HaveField("Name", "apply"))
	g.Expect(runToCancel(runs, ws, "preview")).To(HaveField("Name", "preview"))
	for name, want := range map[string]string{"": "--run: apply, preview", "old": "ended already", "other": `no run "other"`} {
		g.Expect(runToCancel(runs, ws, name)).Error().To(MatchError(ContainSubstring(want)))
	}
	g.Expect(runToCancel(runs[:1], ws, "")).Error().To(MatchError(ContainSubstring("no run under way")))
}

func TestAPullRequestsPlanIsCancelledOnlyByName(t *testing.T) {
	g, ws := NewWithT(t), &workspace{}
	runs := []run{
		{ObjectMeta: metav1.ObjectMeta{Name: "proposed"}, Spec: v1alpha1.RunSpec{PullRequest: &v1alpha1.RunPullRequest{}}},
		{ObjectMeta: metav1.ObjectMeta{Name: "own"}},
	}
	g.Expect(runToCancel(runs, ws, "")).To(HaveField("Name", "own"))
	g.Expect(runToCancel(runs, ws, "proposed")).To(HaveField("Name", "proposed"))
	g.Expect(runToCancel(runs[:1], ws, "")).Error().To(MatchError(ContainSubstring("no run under way")))
}
