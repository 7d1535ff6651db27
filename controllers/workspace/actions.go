package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
)

const (
	// maxFailedActions is below what a run reports, so a report that was cut overflows here too.
	maxFailedActions = 20
	namedActions     = 3
	dismissalLength  = 8
)

// recordActions keeps each action that did not succeed, until it has.
func recordActions(status *v1alpha1.WorkspaceStatus, run *v1alpha1.TerraformRun) {
	report, more := actionsOf(run)
	var failed v1alpha1.FailedActions
	if status.FailedActions != nil {
		failed = *status.FailedActions
	}
	failed.Addresses = slices.DeleteFunc(failed.Addresses, func(address string) bool { return slices.Contains(report.Succeeded, address) })
	if len(report.Unfinished) > 0 || more {
		failed.ID, failed.Run, failed.Message = names.Digest(string(run.UID))[:dismissalLength], run.Name, ""
		if failure := run.Status.Failure; failure != nil {
			failed.Message = failure.Message
		}
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(failed.Addresses, report.Unfinished))))
		failed.Addresses = all[:min(len(all), maxFailedActions)]
		failed.More = failed.More || more || len(all) > maxFailedActions
	}
	status.FailedActions = nil
	if len(failed.Addresses) > 0 || failed.More {
		status.FailedActions = &failed
	}
}

// actionsOf counts every planned action as unfinished if the apply left no report.
// more is set if the plan's summary does not list them all.
func actionsOf(run *v1alpha1.TerraformRun) (report v1alpha1.ActionReport, more bool) {
	job, plan := run.Status.Job, run.Status.Plan
	switch {
	case !mayHaveChangedSomething(run):
		return report, false
	case job.Report != nil:
		return job.Report.Actions, false
	}
	for _, change := range plan.Changes {
		if protocol.Action(change.Action) == protocol.Invoke {
			report.Unfinished = append(report.Unfinished, change.Address)
		}
	}
	return report, int(plan.Invoke) > len(report.Unfinished)
}

// noteDismissal clears the failed actions only if the annotation has their ID, so that an old annotation hides no later failure.
func noteDismissal(ws *v1alpha1.TerraformWorkspace) {
	if failed := ws.Status.FailedActions; failed != nil && ws.Annotations[v1alpha1.DismissAnnotation] == failed.ID {
		ws.Status.FailedActions = nil
	}
}

// actionsError says which actions keep the workspace from being Ready, or is nil.
func actionsError(ws *v1alpha1.TerraformWorkspace) error {
	failed := ws.Status.FailedActions
	if failed == nil {
		return nil
	}
	named := slices.Clone(failed.Addresses[:min(len(failed.Addresses), namedActions)])
	if failed.More || len(failed.Addresses) > namedActions {
		named = append(named, "actions that are not named here")
	}
	message := fmt.Sprintf("%s did not succeed, and a retry does not invoke an action again. Trigger it by another change; "+
		"or, once its work is done or not needed, run `loam dismiss %s`, or annotate the workspace with %s=%s",
		strings.Join(named, ", "), ws.Name, v1alpha1.DismissAnnotation, failed.ID)
	if failed.Message != "" {
		message += fmt.Sprintf(". Run %s: %s", failed.Run, failed.Message)
	}
	return problem.New(problem.ActionFailed, "%s", message)
}
