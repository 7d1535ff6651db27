package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	registry "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/limits/calls"
)

var (
	registered = promauto.With(registry.Registry)

	runs = registered.NewCounterVec(prometheus.CounterOpts{
		Name: "loam_runs_total", Help: "Runs that ended.",
	}, []string{"operation", "result", "reason"})
	queueWait = registered.NewHistogram(prometheus.HistogramOpts{
		Name: "loam_queue_wait_seconds", Help: "From a run's creation to its first Job.",
		Buckets: []float64{1, 2, 5, 15, 30, 60, 180, 600, 1800, 3600},
	})
	stepTime = registered.NewHistogramVec(prometheus.HistogramOpts{
		Name: "loam_run_step_seconds", Help: "How long the steps of Jobs took, as their pods report it.",
		Buckets: []float64{0.1, 0.25, 0.5, 1, 2.5, 5, 15, 30, 60, 180, 600, 1800, 3600},
	}, []string{"step"})
	changeToApplied = registered.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "loam_change_to_applied_seconds",
		Help:    "From when a workspace stopped being Ready to the end of the run that applied its new inputs.",
		Buckets: []float64{2, 5, 15, 30, 60, 180, 600, 1800, 3600, 4 * 3600, 24 * 3600},
	}, []string{"environment"})
)

func init() { calls.Register(registry.Registry) }

// RunMoved measures a change of the run's status, once it is stored.
func RunMoved(before *v1alpha1.RunStatus, run *v1alpha1.TerraformRun) {
	status := &run.Status
	if before.StartedAt == nil && status.StartedAt != nil {
		queueWait.Observe(seconds(status.StartedAt.Sub(run.CreationTimestamp.Time)))
	}
	if job := EndedJob(before, status); job != nil && job.Report != nil {
		for _, step := range job.Report.Steps {
			stepTime.WithLabelValues(StepName(step.Name)).Observe(seconds(step.Duration.Duration))
		}
	}
	if !before.Phase.Finished() && status.Phase.Finished() {
		runs.WithLabelValues(string(run.Spec.Operation), string(status.Phase), ReasonName(conditions.Read(status.Conditions).Reason)).Inc()
	}
}

// WorkspaceMoved measures a change of the workspace's status, once it is stored.
func WorkspaceMoved(before *v1alpha1.WorkspaceStatus, ws *v1alpha1.TerraformWorkspace) {
	applied, ready := ws.Status.LastApplied, meta.FindStatusCondition(before.Conditions, v1alpha1.ConditionReady)
	changed := applied != nil && (before.LastApplied == nil || before.LastApplied.Fingerprint != applied.Fingerprint)
	if changed && ready != nil && ready.Status == metav1.ConditionFalse {
		changeToApplied.WithLabelValues(ws.Spec.Environment).Observe(seconds(applied.Time.Sub(ready.LastTransitionTime.Time)))
	}
}

// seconds is never negative: clocks differ, and a pod can report anything.
func seconds(d time.Duration) float64 { return max(d, 0).Seconds() }
