package workspace

import (
	"fmt"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/conditions"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/redact"
)

// absorbFailedApply keeps a record apart from lastFailure, which schedules retries, and which any later fault or repair replaces.
func absorbFailedApply(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	if failure := run.Status.Failure; failure != nil && run.Status.Phase != v1alpha1.PhaseSucceeded && mayHaveChangedSomething(run) {
		status.FailedApply = &v1alpha1.FailedApply{Run: run.Name, Reason: failure.Reason, Message: failure.Message}
	}
}

// recallFailure adds what is still unmended to a summary that tells of something else, such as the retry's plan.
func recallFailure(f facts, summary conditions.Summary) conditions.Summary {
	earlier := f.ws.Status.FailedApply
	if last := currentFailure(f); earlier == nil && last != nil && last.Reason != string(problem.Cancelled) {
		earlier = &v1alpha1.FailedApply{Run: last.Run, Reason: last.Reason, Message: last.Message}
	}
	if earlier == nil || summary.Health == conditions.Ready || strings.HasPrefix(summary.Message, "run "+earlier.Run+": ") {
		return summary
	}
	const room = protocol.MaxMessageBytes
	recalled := fmt.Sprintf(". The last failure was %s: run %s: %s", earlier.Reason, earlier.Run, earlier.Message)
	summary.Message = redact.Clip(strings.TrimSuffix(summary.Message, "."), room) + redact.Clip(recalled, room)
	return summary
}
