// Package statecmd holds `loam state` and `loam import`. They work through runs, so the caller needs no access to the backend.
package statecmd

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/client"
)

const cleanupTimeout = 10 * time.Second

// Commands are the package's commands.
func Commands(s *session.Session) []*cobra.Command {
	c := commands{s}
	state := &cobra.Command{
		Use: "state", Short: "Read and repair a workspace's state",
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	state.AddCommand(c.list(), c.pull(), c.versions(), c.remove(), c.rename(), c.push(), c.restore(), c.move())
	return []*cobra.Command{state, c.importer()}
}

type commands struct{ *session.Session }

// afterName are the arguments that follow the workspace's name.
func afterName(command *cobra.Command) []string { return command.Flags().Args()[1:] }

// perform starts a run, follows it to its end, and returns it even if it failed.
// If following fails, it cancels the run, which could otherwise change the state much later.
func (c commands) perform(ctx context.Context, ws *v1alpha1.TerraformWorkspace, spec v1alpha1.RunSpec) (*v1alpha1.TerraformRun, error) {
	spec.Environment = ws.Spec.Environment
	run, err := c.Start(ctx, ws, strings.ToLower(string(spec.Operation)), spec)
	if err != nil {
		return run, err
	}
	run, err = c.Follow(ctx, run)
	if err == nil {
		return run, client.Failure(run)
	}
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	if c.Cancel(ctx, run) != nil {
		c.Note("Run %s could not be cancelled, and may go on; see `loam history %s`.", run.Name, ws.Name)
	} else {
		c.Note("Run %s was told to stop; `loam history %s` shows how it ended.", run.Name, ws.Name)
	}
	if errors.Is(err, session.ErrManagerSilent) {
		err = client.ErrManagerStopped // ErrManagerSilent says that the request stands, but it was just cancelled.
	}
	return run, err
}

// cleanupContext outlives an interrupt, so that the cleanup still happens.
func cleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
}
