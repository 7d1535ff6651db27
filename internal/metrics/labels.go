package metrics

import (
	"slices"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/conditions"
	"github.com/loam-operator/loam/internal/problem"
)

// other stands for every label value that is not listed here. Steps and reasons come from pods, where module code runs.
const other = "Other"

var steps = []string{"source", "providers", "init", "plan", "gate", "show", "hold", "apply", "state", "unlock", "pull", "push", "edit"}

var reasons = []problem.Reason{
	v1alpha1.ReasonApplied, v1alpha1.ReasonNoChanges, v1alpha1.ReasonPlanned, v1alpha1.ReasonMaintained, v1alpha1.ReasonSuperseded,
	v1alpha1.ReasonQueued, v1alpha1.ReasonAwaitingApproval, v1alpha1.ReasonOutsideApplyWindow, v1alpha1.ReasonSuspended, v1alpha1.ReasonDeleting,
	v1alpha1.ReasonDriftDetected, v1alpha1.ReasonNeverSettles, v1alpha1.ReasonHeld,
	problem.EnvironmentNotFound, problem.EnvironmentInvalid, problem.EnvironmentInUse, problem.NotAllowed, problem.NotificationFailed, problem.AssumeRoleFailed,
	problem.WorkspaceNotFound, problem.InvalidSource, problem.InvalidCredential, problem.GitAuthFailed, problem.HostKeyRejected, problem.RepositoryNotFound,
	problem.RefNotFound, problem.GitUnavailable, problem.InvalidPath, problem.NoConfiguration, problem.UnsetPlaceholder, problem.InvalidConfiguration,
	problem.InvalidVariable, problem.InvalidBackend, problem.ValueNotFound, problem.InvalidEnvVar, problem.TooLarge, problem.DependencyNotReady,
	problem.DependencyCycle, problem.AwaitingPromotion, problem.PodNotStarted, problem.EngineUnavailable, problem.ChecksumMismatch, problem.InitFailed,
	problem.PlanFailed, problem.ApplyFailed, problem.PlanStale, problem.Interrupted, problem.TimedOut, problem.Cancelled,
	problem.PolicyDenied, problem.PolicyError, problem.OutputsConflict, problem.InternalError, problem.StateClaimed, problem.StateMoved,
	problem.StateMissing, problem.StateChanged, problem.StateLocked, problem.StateUnsaved, problem.StoreFull, problem.StoreCorrupt,
	problem.InvalidRequest, problem.ForgeAuthFailed, problem.ForgeRateLimited, problem.ForgeRefused, problem.ForgeUnavailable, problem.MergeConflict, problem.PlanChanged,
}

var healths = map[conditions.Health]string{
	conditions.Working: "Working", conditions.Ready: "Ready", conditions.Waiting: "Waiting", conditions.Retrying: "Retrying", conditions.Stalled: "Stalled",
}

// StepName is the name of a step that the runner has, or "Other".
func StepName(name string) string { return listed(steps, name) }

// ReasonName is a reason that Loam gives, or "Other".
func ReasonName(reason string) string { return listed(reasons, reason) }

func listed[T ~string](known []T, value string) string {
	if slices.Contains(known, T(value)) {
		return value
	}
	return other
}
