package inspect

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/conditions"
)

type workspace = v1alpha1.TerraformWorkspace

// health orders workspaces: the lower, the more they need a person.
type health int

const (
	stalled health = iota
	retrying
	waiting
	// degraded workspaces are applied, but have drifted or cannot read git.
	degraded
	working
	ready
	healths
)

// Reasons that no condition has.
const (
	reasonUnseen  = "Unseen"
	reasonDeleted = "Deleted"
)

func (h health) String() string {
	return [...]string{"stalled", "retrying", "waiting", "degraded", "working", "ready"}[h]
}

func (h health) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

func (h health) paint(style term.Style) func(string) string {
	return [...]func(string) string{style.Red, style.Red, style.Yellow, style.Yellow, style.Cyan, style.Green}[h]
}

// summary is a workspace in one line.
type summary struct {
	Namespace   string               `json:"namespace"`
	Name        string               `json:"name"`
	Environment string               `json:"environment"`
	Health      health               `json:"health"`
	Reason      string               `json:"reason"`
	Message     string               `json:"message"`
	Commit      string               `json:"commit,omitempty"`
	Unmerged    bool                 `json:"unmerged,omitempty"`
	HeldBy      string               `json:"heldBy,omitempty"`
	AppliedAt   metav1.Time          `json:"appliedAt,omitzero"`
	Drifted     bool                 `json:"drifted"`
	Suspended   bool                 `json:"suspended"`
	PendingPlan v1alpha1.PendingPlan `json:"pendingPlan,omitzero"`
}

func summarise(ws *workspace) summary {
	status := &ws.Status
	s := summary{
		Namespace: ws.Namespace, Name: ws.Name, Environment: ws.Spec.Environment, Suspended: ws.Spec.Suspend,
		Drifted: meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionDrifted),
	}
	s.Health, s.Reason, s.Message = diagnose(ws)
	if applied := status.LastApplied; applied != nil {
		s.Commit, s.AppliedAt, s.Unmerged = applied.Commit, applied.Time, applied.Unmerged
	}
	if status.Hold != nil {
		s.HeldBy = status.Hold.PullRequest.String()
	}
	if status.PendingPlan != nil {
		s.PendingPlan = *status.PendingPlan
	}
	return s
}

func diagnose(ws *workspace) (_ health, reason, message string) {
	all := ws.Status.Conditions
	read := conditions.Read(all)
	switch {
	case ws.Status.ObservedGeneration != ws.Generation:
		return working, reasonUnseen, "the manager has not seen this version of the workspace yet"
	case read.Health == conditions.Stalled:
		return stalled, read.Reason, read.Message
	case read.Health == conditions.Retrying:
		return retrying, read.Reason, read.Message
	case read.Health == conditions.Waiting:
		return waiting, read.Reason, read.Message
	case read.Health == conditions.Working:
		return working, read.Reason, read.Message
	}
	for _, kind := range []string{v1alpha1.ConditionDrifted, v1alpha1.ConditionSourceReady} {
		if found := meta.FindStatusCondition(all, kind); found != nil && troubling(*found) {
			return degraded, found.Reason, found.Message
		}
	}
	return ready, v1alpha1.ConditionReady, read.Message
}

// troubling tells of drift, of a drift check that failed, and of git that cannot be read.
func troubling(c metav1.Condition) bool {
	return c.Type == v1alpha1.ConditionDrifted && c.Status != metav1.ConditionFalse ||
		c.Type == v1alpha1.ConditionSourceReady && c.Status == metav1.ConditionFalse
}

func troubleFirst(a, b summary) int {
	return cmp.Or(cmp.Compare(a.Health, b.Health), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

func (s summary) state() string {
	state := s.Reason
	if s.HeldBy != "" && s.Reason != v1alpha1.ReasonHeld {
		state += ",Held"
	}
	if s.Suspended && s.Reason != v1alpha1.ReasonSuspended {
		state += ",Suspended"
	}
	return state
}

func (s summary) applied() string {
	if s.Unmerged {
		return shortCommit(s.Commit) + " (unmerged)"
	}
	return shortCommit(s.Commit)
}

// remark is what the other columns do not say.
func (s summary) remark() string {
	switch {
	case s.Health == ready && s.HeldBy != "":
		return "held by " + s.HeldBy
	case s.Health == ready:
		return ""
	case s.Reason == v1alpha1.ReasonAwaitingApproval && s.PendingPlan.ID != "":
		return fmt.Sprintf("plan %s: %s", s.PendingPlan.ID, counts(s.PendingPlan.ChangeCounts))
	}
	return s.Message
}
