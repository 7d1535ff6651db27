package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

// record is a run in one line.
type record struct {
	Run         string             `json:"run"`
	Operation   v1alpha1.Operation `json:"operation"`
	Phase       v1alpha1.RunPhase  `json:"phase"`
	Reason      string             `json:"reason,omitempty"`
	Message     string             `json:"message,omitempty"`
	Cause       string             `json:"cause"`
	PullRequest string             `json:"pullRequest,omitempty"`
	Commit      string             `json:"commit,omitempty"`
	Plan        *v1alpha1.Plan     `json:"plan,omitempty"`
	ApprovedBy  string             `json:"approvedBy,omitempty"`
	CreatedAt   metav1.Time        `json:"createdAt"`
	FinishedAt  *metav1.Time       `json:"finishedAt,omitempty"`
}

func recordOf(r *run) record {
	read := conditions.Read(r.Status.Conditions)
	made := record{
		Run: r.Name, Operation: r.Spec.Operation, Phase: cmp.Or(r.Status.Phase, v1alpha1.PhaseQueued),
		Reason: read.Reason, Message: read.Message,
		Cause: cmp.Or(r.Annotations[v1alpha1.CauseAnnotation], "a one-off"),
		Plan:  r.Status.Plan, CreatedAt: r.CreationTimestamp, FinishedAt: r.Status.FinishedAt,
	}
	if r.Status.Inputs != nil {
		made.Commit = r.Status.Inputs.Commit
	}
	if request := r.Spec.PullRequest; request != nil {
		// The commit that was planned may be a merge that only the manager has.
		made.PullRequest = request.Name
		made.Commit = request.Head
		made.Cause = "pull request " + request.Name
	}
	if r.Status.Approval != nil {
		made.ApprovedBy = r.Status.Approval.By
	}
	return made
}

func newHistory(s *session.Session) *cobra.Command {
	command := &cobra.Command{Use: "history NAME", Short: "List the kept runs, newest first: who approved what, at which commit"}
	output := session.OutputFlag(command)
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		runs, err := s.Runs(ctx, ws)
		if err != nil {
			return err
		}
		records := []record{}
		rows := [][]term.Cell{term.Cells("RUN", "OPERATION", "PHASE", "COMMIT", "PLAN", "CHANGES", "APPROVED BY", "AGE", "CAUSE")}
		for i := range slices.Backward(runs) {
			r := recordOf(&runs[i])
			records = append(records, r)
			rows = append(rows, r.row(term.For(s.Out)))
		}
		if output.JSON {
			return s.PrintJSON(records)
		}
		width, _ := term.Size(s.Out)
		_, err = fmt.Fprint(s.Out, term.Table(rows, width))
		return err
	})
}

func (r record) row(style term.Style) []term.Cell {
	id, changed := "-", "-"
	if r.Plan != nil {
		id = r.Plan.ID
		changed = r.Plan.Signs()
	}
	paint := map[v1alpha1.RunPhase]func(string) string{
		v1alpha1.PhaseSucceeded: style.Green, v1alpha1.PhaseFailed: style.Red, v1alpha1.PhaseAwaitingApproval: style.Yellow,
	}
	return []term.Cell{
		{Text: r.Run}, {Text: string(r.Operation)}, {Text: string(r.Phase), Paint: paint[r.Phase]}, {Text: orDash(shortCommit(r.Commit))},
		{Text: id}, {Text: changed}, {Text: orDash(r.ApprovedBy)}, {Text: age(&r.CreatedAt)}, {Text: r.Cause},
	}
}
