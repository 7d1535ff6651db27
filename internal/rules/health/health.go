// Package health says how a workspace stands, for the CLI, the dashboard, metrics and notifications.
package health

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

// Level is a workspace's health in one word.
type Level string

// The levels.
const (
	Stalled  Level = "stalled"
	Retrying Level = "retrying"
	Waiting  Level = "waiting"
	// Degraded workspaces are applied, but have drifted, fail a check, or their drift check or their source fails.
	Degraded Level = "degraded"
	Working  Level = "working"
	Ready    Level = "ready"
)

// Levels lists the levels, most urgent first.
var Levels = []Level{Stalled, Retrying, Waiting, Degraded, Working, Ready}

// ReasonUnseen is the reason while status describes an earlier generation. No condition has it.
const ReasonUnseen = "Unseen"

// Diagnosis is a level, and why.
type Diagnosis struct {
	Health  Level  `json:"health"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Status is all that a workspace's conditions say about its health.
type Status struct {
	// Diagnosis is what people are shown.
	Diagnosis
	// Warnings are the degrading conditions that Diagnosis does not mention.
	Warnings []string
	// Stale is set while status describes an earlier generation.
	Stale bool
	// Reported is what the manager last wrote, even if Stale. It is never Degraded.
	Reported Diagnosis
	// Alerting is Reported, but stays Retrying while the next attempt runs, so that an attempt does not restart an alert's clock.
	Alerting Diagnosis
	// Drift is set while the infrastructure differs from the code, and DriftFree while it is known not to.
	Drift     *Diagnosis
	DriftFree bool
}

// Of diagnoses a workspace.
func Of(ws *v1alpha1.TerraformWorkspace) Status {
	all := ws.Status.Conditions
	s := Status{
		Stale:     ws.Status.ObservedGeneration != ws.Generation,
		Reported:  ofSummary(conditions.Read(all)),
		DriftFree: meta.IsStatusConditionFalse(all, v1alpha1.ConditionDrifted),
	}
	switch {
	case s.Stale:
		s.Diagnosis = Diagnosis{Working, ReasonUnseen, "the manager has not seen this version of the workspace yet"}
	case s.Reported.Health == Ready:
		s.Diagnosis = ofApplied(all, s.Reported.Message)
	default:
		s.Diagnosis = s.Reported
	}
	s.Alerting = s.Reported
	failure := ws.Status.LastFailure
	retried := failure != nil && failure.Transient && failure.Fingerprint == ws.Status.Fingerprint
	if retried && s.Reported.Health == Working {
		s.Alerting = ofSummary(conditions.OfFailure(failure.Failure))
	}
	for _, c := range all {
		if degrades(c) && c.Message != s.Message {
			s.Warnings = append(s.Warnings, c.Reason+": "+c.Message)
		}
		if c.Type == v1alpha1.ConditionDrifted && c.Status == metav1.ConditionTrue {
			s.Drift = &Diagnosis{Degraded, c.Reason, c.Message}
		}
	}
	return s
}

var levelOf = map[conditions.Health]Level{
	conditions.Stalled: Stalled, conditions.Retrying: Retrying, conditions.Waiting: Waiting, conditions.Working: Working,
	conditions.Ready: Ready,
}

func ofSummary(s conditions.Summary) Diagnosis {
	return Diagnosis{levelOf[s.Health], s.Reason, s.Message}
}

// ofApplied diagnoses a workspace whose Ready condition is true.
func ofApplied(all []metav1.Condition, message string) Diagnosis {
	for _, kind := range []string{v1alpha1.ConditionChecksFailed, v1alpha1.ConditionDrifted, v1alpha1.ConditionSourceReady} {
		if found := meta.FindStatusCondition(all, kind); found != nil && degrades(*found) {
			return Diagnosis{Degraded, found.Reason, found.Message}
		}
	}
	return Diagnosis{Ready, v1alpha1.ConditionReady, message}
}

// degrades is true for a module's failing check, for drift, for a failed drift check, and for a source that cannot be read.
func degrades(c metav1.Condition) bool {
	return c.Type == v1alpha1.ConditionChecksFailed && c.Status == metav1.ConditionTrue ||
		c.Type == v1alpha1.ConditionDrifted && c.Status != metav1.ConditionFalse ||
		c.Type == v1alpha1.ConditionSourceReady && c.Status == metav1.ConditionFalse
}
