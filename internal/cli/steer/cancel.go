package steer

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/client"
)

func newCancel(s *session.Session) *cobra.Command {
	command := &cobra.Command{
		Use:   "cancel NAME",
		Short: "Drop the plan that waits, or stop the run at work",
		Long:  "Cancel drops a waiting plan, or interrupts the engine, which saves its state. It returns when the run has ended.",
	}
	name := command.Flags().String("run", "", "the run to cancel, where several are under way")
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		runs, err := s.Runs(ctx, ws)
		if err != nil {
			return err
		}
		r, err := runToCancel(runs, ws, *name)
		if err != nil {
			return err
		}
		if err := s.Cancel(ctx, r); err != nil {
			return err
		}
		r, err = s.Follow(ctx, r)
		if err != nil {
			return err
		}
		if r.Status.Phase != v1alpha1.PhaseCancelled {
			s.Say("Run %s ended first, as %s.", r.Name, r.Status.Phase)
			return client.Failure(r)
		}
		if r.Final() {
			s.Note("The workspace stays until it is destroyed, or until `loam keep %s` lets it go with its resources kept.", ws.Name)
		}
		s.Say("Cancelled run %s. `loam reconcile %s` makes a new plan.", r.Name, ws.Name)
		return nil
	})
}

// runToCancel never guesses among several: one of them may be an apply.
func runToCancel(runs []run, ws *workspace, name string) (*run, error) {
	if name == "" {
		var live []string
		for _, own := range client.OwnRuns(runs) {
			if !own.Status.Phase.Finished() {
				live = append(live, own.Name)
			}
		}
		switch len(live) {
		case 0:
			return nil, fmt.Errorf("workspace %s has no run under way; `loam suspend %[1]s` keeps new ones from starting", ws.Name)
		case 1:
			name = live[0]
		default:
			return nil, fmt.Errorf("workspace %s has several runs under way; choose one with --run: %s", ws.Name, strings.Join(live, ", "))
		}
	}
	r, err := client.NamedRun(runs, ws, name)
	if err == nil && r.Status.Phase.Finished() {
		return nil, fmt.Errorf("run %s has ended already, as %s", r.Name, r.Status.Phase)
	}
	return r, err
}
