package workspace

import (
	"cmp"
	"fmt"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/rules/gate"
)

func working(reason, format string, args ...any) conditions.Summary {
	return conditions.Summary{Health: conditions.Working, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func waiting(reason, format string, args ...any) conditions.Summary {
	return conditions.Summary{Health: conditions.Waiting, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func failed(failure *v1alpha1.FailedRun) *step {
	next := &step{summary: conditions.OfFailure(failure.Failure)}
	next.summary.Message = fmt.Sprintf("run %s: %s", failure.Run, failure.Message)
	if failure.RetryAt != nil {
		next.wake = failure.RetryAt.Time
		next.summary.Message += fmt.Sprintf(" (attempt %d; the next is at %s)", failure.Attempts, failure.RetryAt.UTC().Format(time.RFC3339))
	}
	return next
}

func settled(f facts) conditions.Summary {
	if err := cmp.Or(actionsError(f.ws), f.outputsErr, f.promotionErr); err != nil {
		return conditions.OfError(err)
	}
	applied := f.ws.Status.LastApplied
	message := fmt.Sprintf("commit %.12s is applied, by run %s", applied.Commit, applied.Run)
	if hold := f.ws.Status.Hold; hold != nil {
		message += fmt.Sprintf("; held by %s", hold.PullRequest)
	}
	for _, omission := range f.ws.Status.Published.Omissions() {
		message += "; " + omission
	}
	return conditions.Summary{Health: conditions.Ready, Reason: v1alpha1.ReasonApplied, Message: message}
}

func suspendedOrEnvironmentNotReady(f facts) *step {
	env := f.env
	if why := gate.Suspension(true, f.ws, env); why != "" {
		return &step{summary: waiting(v1alpha1.ReasonSuspended, "a run is due, but %s", why)}
	}
	if env.Status.ObservedGeneration != env.Generation {
		return &step{summary: working(v1alpha1.ReasonQueued, "waiting for environment %s to be checked", env.Name)}
	}
	summary := conditions.Read(env.Status.Conditions)
	if summary.Health == conditions.Ready {
		return nil
	}
	summary.Message = fmt.Sprintf("environment %s: %s", env.Name, summary.Message)
	return &step{summary: summary}
}

// ofRun is the workspace's summary while run is active.
func ofRun(run *v1alpha1.TerraformRun) conditions.Summary {
	summary := conditions.Read(run.Status.Conditions)
	if summary.Reason == "" {
		return working(v1alpha1.ReasonQueued, "run %s is queued", run.Name)
	}
	summary.Message = fmt.Sprintf("run %s: %s", run.Name, summary.Message)
	return summary
}
