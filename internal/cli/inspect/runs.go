package inspect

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
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/text/printable"
)

type run = v1alpha1.TerraformRun

// chooseRun returns the named run. Without a name it tries each preference in order, and returns the newest run that matches.
func chooseRun(ctx context.Context, s *session.Session, ws *workspace, name, what string, preferences ...func(*run) bool) (*run, error) {
	runs, err := s.Runs(ctx, ws)
	if err != nil {
		return nil, err
	}
	if name != "" {
		return client.NamedRun(runs, ws, name)
	}
	runs = client.OwnRuns(runs)
	for _, preferred := range preferences {
		for i := range slices.Backward(runs) {
			if preferred(&runs[i]) {
				return &runs[i], nil
			}
		}
	}
	return nil, fmt.Errorf("workspace %s has no run with a %s; `loam status %[1]s` says why", ws.Name, what)
}

func newShow(s *session.Session) *cobra.Command {
	command := &cobra.Command{Use: "show NAME", Short: "Print the plan that waits, or else the last one"}
	name := command.Flags().String("run", "", "another run's plan, by its name in the history")
	output := session.OutputFlag(command)
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		// Drift checks that found no change would hide the last real plan.
		notable := func(r *run) bool {
			return planned(r) && (r.Status.Plan.HasChanges || r.Spec.Operation != v1alpha1.OperationDriftCheck)
		}
		r, err := chooseRun(ctx, s, ws, *name, "plan", client.Waits, notable, planned)
		if err != nil {
			return err
		}
		text, err := planText(ctx, s, r)
		if err != nil {
			return err
		}
		if output.JSON {
			return s.PrintJSON(struct {
				record
				Text string `json:"text"`
			}{recordOf(r), text})
		}
		s.Note("Plan %s of run %s (%s), at commit %s\n", r.Status.Plan.ID, r.Name, r.Status.Phase, shortCommit(recordOf(r).Commit))
		_, err = fmt.Fprintln(s.Out, term.For(s.Out).Plan(strings.Trim(text, "\n")))
		return err
	})
}

func planned(r *run) bool {
	return r.Status.Plan != nil && (r.Status.PlanConfigMap != "" || !r.Status.Plan.HasChanges)
}

func planText(ctx context.Context, s *session.Session, r *run) (string, error) {
	if !planned(r) {
		return "", fmt.Errorf("run %s has no plan to show; see `loam logs %s --run %[1]s`", r.Name, r.Spec.Workspace)
	}
	text, err := s.PlanText(ctx, r)
	return cmp.Or(text, "No changes."), err
}

func newLogs(s *session.Session) *cobra.Command {
	command := &cobra.Command{Use: "logs NAME", Short: "Print the log of the run at work, or else of the last one"}
	name := command.Flags().String("run", "", "another run's log, by its name in the history")
	follow := command.Flags().BoolP("follow", "f", false, "go on until the run ends or its plan waits; exit with 1 if it fails")
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		atWork := func(r *run) bool { return r.Status.Phase.HasJob() }
		r, err := chooseRun(ctx, s, ws, *name, "log", atWork, func(r *run) bool { return *follow || r.Status.LogConfigMap != "" })
		if err != nil {
			return err
		}
		if *follow {
			return followLog(ctx, s, r)
		}
		log, err := s.LogText(ctx, r)
		if err != nil {
			return err
		}
		fmt.Fprint(s.Out, printable.Clean(log))
		noteState(s, r)
		return nil
	})
}

func followLog(ctx context.Context, s *session.Session, r *run) error {
	r, err := s.FollowLog(ctx, r)
	if err := cmp.Or(err, client.Failure(r)); err != nil {
		return err
	}
	noteState(s, r)
	return nil
}

func noteState(s *session.Session, r *run) {
	s.Note("Run %s (%s): %s", r.Name, recordOf(r).Phase, conditions.Read(r.Status.Conditions).Message)
}
