package inspect

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/rules/health"
)

type workspace = v1alpha1.TerraformWorkspace

// reasonDeleted marks a deleted workspace in the CLI's output. No condition has this reason.
const reasonDeleted = "Deleted"

func paint(level health.Level, style term.Style) func(string) string {
	switch level {
	case health.Stalled, health.Retrying:
		return style.Red
	case health.Working:
		return style.Cyan
	case health.Ready:
		return style.Green
	default:
		return style.Yellow
	}
}

// summary is a workspace in one line.
type summary struct {
	Namespace   string `json:"namespace"`
	Name        string `json:"name"`
	Environment string `json:"environment"`
	health.Diagnosis
	Commit      string                `json:"commit,omitempty"`
	Unmerged    bool                  `json:"unmerged,omitempty"`
	OtherRef    bool                  `json:"otherRef,omitempty"`
	Deleting    bool                  `json:"deleting,omitempty"`
	FailedApply *v1alpha1.FailedApply `json:"failedApply,omitempty"`
	HeldBy      string                `json:"heldBy,omitempty"`
	AppliedAt   metav1.Time           `json:"appliedAt,omitzero"`
	Drifted     bool                  `json:"drifted"`
	Suspended   bool                  `json:"suspended"`
	PendingPlan v1alpha1.PendingPlan  `json:"pendingPlan,omitzero"`
}

func summarise(ws *workspace) summary {
	status := &ws.Status
	diagnosed := health.Of(ws)
	s := summary{
		Namespace: ws.Namespace, Name: ws.Name, Environment: ws.Spec.Environment, Suspended: ws.Spec.Suspend,
		Diagnosis: diagnosed.Diagnosis, Drifted: diagnosed.Drift != nil,
		Deleting: ws.DeletionTimestamp != nil, FailedApply: status.FailedApply,
	}
	if applied := status.LastApplied; applied != nil {
		s.Commit = applied.Commit
		s.AppliedAt = applied.Time
		s.Unmerged = applied.Unmerged
		s.OtherRef = applied.OtherRef
	}
	if status.Hold != nil {
		s.HeldBy = status.Hold.PullRequest.String()
	}
	if status.PendingPlan != nil {
		s.PendingPlan = *status.PendingPlan
	}
	return s
}

func troubleFirst(a, b summary) int {
	urgency := cmp.Compare(slices.Index(health.Levels, a.Health), slices.Index(health.Levels, b.Health))
	return cmp.Or(urgency, cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

func (s summary) state() string {
	state := s.Reason
	if s.HeldBy != "" && s.Reason != v1alpha1.ReasonHeld {
		state += ",Held"
	}
	if s.Suspended && s.Reason != v1alpha1.ReasonSuspended {
		state += ",Suspended"
	}
	if s.Deleting && s.Reason != v1alpha1.ReasonDeleting && s.Reason != reasonDeleted {
		state += ",Deleting"
	}
	return state
}

func (s summary) applied() string {
	switch {
	case s.Unmerged:
		return shortCommit(s.Commit) + " (unmerged)"
	case s.OtherRef:
		return shortCommit(s.Commit) + " (other ref)"
	}
	return shortCommit(s.Commit)
}

// remark is what the other columns do not say.
func (s summary) remark() string {
	switch {
	case s.Health == health.Ready && s.HeldBy != "":
		return "held by " + s.HeldBy
	case s.Health == health.Ready:
		return ""
	case s.Reason == v1alpha1.ReasonAwaitingApproval && s.PendingPlan.ID != "":
		remark := fmt.Sprintf("plan %s: %s", s.PendingPlan.ID, s.PendingPlan.Signs())
		if s.PendingPlan.Cut {
			remark += "; its text is cut in its ConfigMap, so read it with `loam show`"
		}
		if failed := s.FailedApply; failed != nil {
			remark += fmt.Sprintf("; after run %s: %s", failed.Run, failed.Message)
		}
		return remark
	}
	return s.Message
}
