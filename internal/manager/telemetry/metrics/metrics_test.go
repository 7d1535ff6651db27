package metrics

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	registry "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/limits/calls"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/health"
)

// growth is how the counters, and the sums of the histograms, grew during work.
func growth(g Gomega, work func()) map[string]float64 {
	grown := map[string]float64{}
	add := func(sign float64) {
		families, err := registry.Registry.Gather()
		g.Expect(err).NotTo(HaveOccurred())
		for _, family := range families {
			for _, series := range family.GetMetric() {
				key := family.GetName()
				for _, label := range series.GetLabel() {
					key += " " + label.GetValue()
				}
				grown[key] += sign * cmp.Or(series.GetCounter().GetValue(), series.GetHistogram().GetSampleSum())
				if grown[key] == 0 || !strings.HasPrefix(key, "loam_") {
					delete(grown, key)
				}
			}
		}
	}
	add(-1)
	work()
	add(1)
	return grown
}

func at(second int64) metav1.Time { return metav1.Unix(1_000_000+second, 0) }

func summarised(health conditions.Health, reason string) (list []metav1.Condition) {
	conditions.Summarise(&list, 1, conditions.Summary{Health: health, Reason: reason})
	list[0].LastTransitionTime = at(0)
	return list
}

func TestARunIsMeasuredOnceAndItsPodInventsNoLabel(t *testing.T) {
	g := NewWithT(t)
	job := func(name, step string, took time.Duration) *v1alpha1.RunJob {
		return &v1alpha1.RunJob{Name: name, Report: &v1alpha1.JobReport{Steps: []v1alpha1.Step{
			{Name: step, Duration: metav1.Duration{Duration: took}}, {Name: "state", Duration: metav1.Duration{Duration: -time.Hour}},
		}}}
	}
	plan, apply := job("p", "plan", 2*time.Second), job("a", "invented", 3*time.Second)
	run := &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{CreationTimestamp: at(0)}, Spec: v1alpha1.RunSpec{Operation: v1alpha1.OperationApply},
	}
	g.Expect(growth(g, func() {
		for _, next := range []v1alpha1.RunStatus{
			{Phase: v1alpha1.PhasePlanning, Job: plan}, {Phase: v1alpha1.PhasePlanning, Job: plan},
			{Phase: v1alpha1.PhaseAwaitingApproval, Job: plan}, {Phase: v1alpha1.PhaseApplying, Job: apply},
			{Phase: v1alpha1.PhaseFailed, Job: apply}, {Phase: v1alpha1.PhaseFailed, Job: apply},
		} {
			before := run.Status
			next.StartedAt, next.Conditions = new(at(7)), summarised(conditions.Stalled, "Invented")
			run.Status = next
			RunMoved(&before, run)
		}
	})).To(Equal(map[string]float64{
		"loam_queue_wait_seconds": 7, "loam_run_step_seconds plan": 2, "loam_run_step_seconds Other": 3, "loam_runs_total Apply Other Failed": 1,
	}))
}

func TestOnlyNewInputsCountAsAChange(t *testing.T) {
	for applied, want := range map[string]map[string]float64{"new": {"loam_change_to_applied_seconds prod": 40}, "old": {}} {
		g := NewWithT(t)
		before := &v1alpha1.WorkspaceStatus{
			Conditions: summarised(conditions.Working, "Applying"), LastApplied: &v1alpha1.AppliedRun{Fingerprint: "old"},
		}
		ws := &v1alpha1.TerraformWorkspace{}
		ws.Spec.Environment, ws.Status.LastApplied = "prod", &v1alpha1.AppliedRun{Fingerprint: applied, Time: at(40)}
		g.Expect(growth(g, func() { WorkspaceMoved(before, ws) })).To(Equal(want))
	}
}

func TestCallsAreCountedByResult(t *testing.T) {
	g := NewWithT(t)
	g.Expect(growth(g, func() {
		calls.CountGit(nil)
		calls.CountGit(problem.New(problem.GitAuthFailed, "no"))
		calls.CountForge(problem.Retry(problem.ForgeRateLimited, "later"))
		calls.CountSTS(problem.New(problem.AssumeRoleFailed, "no"))
		calls.CountSTS(problem.Retry(problem.AssumeRoleFailed, "later"))
	})).To(Equal(map[string]float64{
		"loam_git_requests_total OK": 1, "loam_git_requests_total GitAuthFailed": 1,
		"loam_sts_requests_total Refused": 1, "loam_sts_requests_total Unavailable": 1,
		"loam_forge_requests_total ForgeRateLimited": 1,
	}))
}

func TestOnlyTroubleGivesAWorkspaceSeries(t *testing.T) {
	locked := &v1alpha1.FailedRun{Failure: v1alpha1.Failure{Reason: "StateLocked", Transient: true}}
	for name, test := range map[string]struct {
		status v1alpha1.WorkspaceStatus
		want   string
	}{
		"unseen":  {},
		"ready":   {status: v1alpha1.WorkspaceStatus{Conditions: summarised(conditions.Ready, "Applied")}},
		"at work": {status: v1alpha1.WorkspaceStatus{Conditions: summarised(conditions.Working, "Planning")}},
		"new inputs": {
			status: v1alpha1.WorkspaceStatus{Conditions: summarised(conditions.Working, "Planning"), LastFailure: locked, Fingerprint: "new"},
		},
		"another attempt": {
			v1alpha1.WorkspaceStatus{Conditions: summarised(conditions.Working, "Planning"), LastFailure: locked}, "[Retrying StateLocked]",
		},
		"behind another": {
			v1alpha1.WorkspaceStatus{Conditions: summarised(conditions.Working, "DependencyNotReady")}, "[Working DependencyNotReady]",
		},
		"invented reason": {v1alpha1.WorkspaceStatus{Conditions: summarised(conditions.Stalled, "Invented")}, "[Stalled Other]"},
	} {
		ws, got := &v1alpha1.TerraformWorkspace{Status: test.status}, ""
		Fleet{}.collectTrouble(t.Context(), ws, health.Of(ws), func(_ *prometheus.Desc, _ float64, labels ...string) {
			got += fmt.Sprint(labels)
		})
		NewWithT(t).Expect(got).To(Equal(test.want), name)
	}
}

func TestAnyStepNameGivesAListedLabel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		NewWithT(t).Expect(StepName(rapid.String().Draw(t, "name"))).To(Or(Equal(other), BeElementOf(steps)))
	})
}

func TestTheListsKeepUpWithTheCode(t *testing.T) {
	g := NewWithT(t)
	expectListed := func(glob, pattern string, label func(string) string) {
		files, err := filepath.Glob(glob)
		g.Expect(err).NotTo(HaveOccurred())
		var found int
		for _, file := range files {
			code, err := os.ReadFile(file)
			g.Expect(err).NotTo(HaveOccurred())
			for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(code), -1) {
				g.Expect(label(match[1])).To(Equal(match[1]), "list a step in labels.go, and make a reason with define")
				found++
			}
		}
		g.Expect(found).NotTo(BeZero())
	}
	expectListed("../../../problem/reasons.go", `(?m)^\t\w+ .*= .*"(\w+)"`, ReasonName)
	expectListed("../../../runner/*.go", `journal\.step\("(\w+)"\)`, StepName)
}
