package workspace

import (
	"fmt"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

// recordFailedApply remembers a partly done apply. lastFailure cannot: it schedules retries, and any later failure replaces it.
func recordFailedApply(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	if failure := run.Status.Failure; failure != nil && run.Status.Phase != v1alpha1.PhaseSucceeded && mayHaveChangedSomething(run) {
		status.FailedApply = &v1alpha1.FailedApply{Run: run.Name, Reason: failure.Reason, Message: failure.Message}
	}
}

// withLastFailure adds the unresolved failure to a summary that is about something else, such as the retry's plan.
func withLastFailure(f facts, summary conditions.Summary) conditions.Summary {
	reason, message := unresolvedFailure(f)
	if reason == "" || summary.Health == conditions.Ready || strings.Contains(summary.Message, message) {
		return summary
	}
	const room = protocol.MaxMessageBytes
	recalled := fmt.Sprintf(". The last failure was %s: %s", reason, message)
	summary.Message = redact.Clip(strings.TrimSuffix(summary.Message, "."), room) + redact.Clip(recalled, room)
	return summary
}

// unresolvedFailure is the most serious failure that no later apply has fixed, if there is one.
func unresolvedFailure(f facts) (reason, message string) {
	if failed := f.ws.Status.FailedApply; failed != nil {
		return failed.Reason, fmt.Sprintf("run %s: %s", failed.Run, failed.Message)
	}
	if err := actionsError(f.ws); err != nil {
		failure := conditions.Failure(err)
		return failure.Reason, failure.Message
	}
	if last := currentFailure(f); last != nil && last.Reason != string(problem.Cancelled) {
		return last.Reason, fmt.Sprintf("run %s: %s", last.Run, last.Message)
	}
	return "", ""
}
