// Package checks reports the check blocks of a module that do not hold. The engine only warns of them.
package checks

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	maxListed    = 10
	maxTextBytes = 256
)

// Summarise is what a pod reported, within fixed bounds. It is nil when no check failed.
func Summarise(reported []protocol.FailedCheck) *v1alpha1.FailedChecks {
	if len(reported) == 0 {
		return nil
	}
	listed := min(len(reported), maxListed)
	failed := &v1alpha1.FailedChecks{More: int32(len(reported) - listed)}
	for _, check := range reported[:listed] {
		failed.Checks = append(failed.Checks, v1alpha1.FailedCheck{
			Address: redact.Clip(check.Address, maxTextBytes), Message: redact.Clip(check.Message, maxTextBytes),
		})
	}
	return failed
}

// RecordResult copies a finished run's failed checks to its workspace, if the run evaluated every check of the applied code.
// A correction can skip some, so the drift check that follows it counts instead.
func RecordResult(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	operation := run.Spec.Operation
	applied := operation == v1alpha1.OperationApply && run.Applied()
	checked := operation == v1alpha1.OperationDriftCheck && run.Status.Phase == v1alpha1.PhaseSucceeded
	if applied || checked {
		status.FailedChecks = run.Status.Job.Report.FailedChecks
	}
}

// Report sets the condition ChecksFailed from the workspace's status. It is absent until a check has failed.
func Report(ws *v1alpha1.TerraformWorkspace) {
	set := func(failed bool, reason, message string) {
		conditions.Set(&ws.Status.Conditions, ws.Generation, v1alpha1.ConditionChecksFailed, failed, reason, message)
	}
	if failed := ws.Status.FailedChecks; failed != nil {
		set(true, v1alpha1.ReasonCheckFailed, describe(failed))
	} else if meta.FindStatusCondition(ws.Status.Conditions, v1alpha1.ConditionChecksFailed) != nil {
		set(false, v1alpha1.ReasonChecksPassed, "no check failed at the last look")
	}
}

func describe(failed *v1alpha1.FailedChecks) string {
	var named []string
	for _, check := range failed.Checks {
		named = append(named, strings.TrimRight(check.Address+": "+check.Message, ":. "))
	}
	if failed.More > 0 {
		named = append(named, fmt.Sprintf("%d more", failed.More))
	}
	return strings.Join(named, "; ") + ". Mend the cause; the next drift check or apply looks again"
}
