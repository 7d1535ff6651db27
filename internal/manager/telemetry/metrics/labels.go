package metrics

import (
	"slices"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/health"
)

// other stands for every label value that is not listed here. Steps and reasons come from pods, where module code runs.
const other = "Other"

var steps = []string{
	"source", "providers", "init", "schemas", "plan", "gate", "show", "hold", "apply", "state", "unlock", "pull", "push", "edit",
}

// statusReasons are the reasons that package problem does not define.
var statusReasons = []string{
	v1alpha1.ReasonApplied, v1alpha1.ReasonNoChanges, v1alpha1.ReasonPlanned, v1alpha1.ReasonMaintained, v1alpha1.ReasonSuperseded,
	v1alpha1.ReasonQueued, v1alpha1.ReasonAwaitingApproval, v1alpha1.ReasonOutsideApplyWindow,
	v1alpha1.ReasonSuspended, v1alpha1.ReasonDeleting,
	v1alpha1.ReasonDriftDetected, v1alpha1.ReasonNeverSettles, v1alpha1.ReasonHeld,
}

var healthLabels = map[health.Level]string{
	health.Working: "Working", health.Ready: "Ready", health.Waiting: "Waiting", health.Retrying: "Retrying", health.Stalled: "Stalled",
}

// StepName is the name of a step that the runner has, or "Other".
func StepName(name string) string { return listed(steps, name) }

// ReasonName is a reason that Loam gives, or "Other".
func ReasonName(reason string) string {
	if problem.Reason(reason).Known() {
		return reason
	}
	return listed(statusReasons, reason)
}

func listed(known []string, value string) string {
	if slices.Contains(known, value) {
		return value
	}
	return other
}
