package steer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/printable"
)

func newApprove(s *session.Session) *cobra.Command {
	command := &cobra.Command{
		Use:   "approve NAME",
		Short: "Show the plan that waits, ask, and follow its apply",
		Long: "Approve shows the plan that waits, and asks. It approves that plan alone: " +
			"if another has taken its place meanwhile, nothing is applied.",
		Example: "  loam approve orders\n  loam approve orders --plan 3f9c2a71d0b4",
	}
	id := command.Flags().String("plan", "", "the id of a plan that you have read; it is approved without a question")
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		r, err := waitingRun(ctx, s, ws)
		if err != nil {
			return err
		}
		waiting := r.Status.Plan.ID
		if !command.Flags().Changed("plan") {
			err = review(ctx, s, r)
		} else if strings.TrimSpace(*id) != waiting {
			err = problem.New(problem.PlanStale, "plan %.64q is not the one that waits, so nothing was approved; `loam show %s` prints plan %s",
				*id, ws.Name, waiting)
		}
		if err != nil {
			return err
		}
		if command.Flags().Changed("plan") {
			s.WarnIfCut(ctx, r)
		}
		if err := s.Approve(ctx, r, waiting); err != nil {
			return err
		}
		s.Note("Approved plan %s.", waiting)
		return followAndReport(ctx, s, r)
	})
}

func waitingRun(ctx context.Context, s *session.Session, ws *workspace) (*run, error) {
	runs, err := s.Runs(ctx, ws)
	if err != nil {
		return nil, err
	}
	runs = client.OwnRuns(runs)
	i := slices.IndexFunc(runs, func(r run) bool { return r.Status.Phase == v1alpha1.PhaseAwaitingApproval && r.Status.Plan != nil })
	if i < 0 {
		return nil, fmt.Errorf("no plan of workspace %s waits for approval; see `loam status %[1]s`", ws.Name)
	}
	return &runs[i], nil
}

func review(ctx context.Context, s *session.Session, r *run) error {
	text, err := s.PlanText(ctx, r)
	if err != nil {
		return err
	}
	if text == "" {
		return fmt.Errorf("run %s has no plan to show; `loam reconcile %s` makes a new one", r.Name, r.Spec.Workspace)
	}
	fmt.Fprintln(s.Out, term.For(s.Out).Plan(strings.Trim(text, "\n")))
	plan := r.Status.Plan
	inputs := r.Status.Inputs
	// These counts are the gate's own, whatever the text says or leaves out.
	s.Note("\nRun %s, at commit %.12s: %s.", r.Name, inputs.Commit, plan.Words())
	if r.Final() {
		s.Note("The workspace was deleted, and this is its destroy. `loam keep %s` keeps the resources instead.", r.Spec.Workspace)
	}
	if !r.Automatic() {
		s.Note("It is a one-off %s that somebody asked for.", r.Spec.Operation)
	}
	if r.Spec.Ref != nil {
		ref := cmp.Or(r.Spec.Ref.Branch, r.Spec.Ref.Tag, r.Spec.Ref.Commit)
		s.Note("Its code is from %s, not from the workspace's own ref.", printable.Line(ref))
	}
	if hold := inputs.HeldBy; hold != nil {
		s.Note("Its code is from pull request %s, which is not merged.", hold.Name)
	}
	for _, verdict := range plan.Policies {
		s.Note("Policy %s: %s", verdict.Name, printable.Line(verdict.Message))
	}
	return ask(s, fmt.Sprintf("Apply plan %s to %s in %s?", plan.ID, r.WorkspaceKey(), inputs.Environment), "--plan "+plan.ID)
}
