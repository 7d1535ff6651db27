// Package steer holds the commands that approve or cancel runs, and that suspend, resume or reconcile a workspace.
package steer

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

type (
	workspace = v1alpha1.TerraformWorkspace
	run       = v1alpha1.TerraformRun
)

// Commands are approve, cancel, keep, dismiss, reconcile, suspend, resume and unlock.
func Commands(s *session.Session) []*cobra.Command {
	return []*cobra.Command{newApprove(s), newCancel(s), newKeep(s), newDismiss(s), newReconcile(s), newSuspend(s), newResume(s), newUnlock(s)}
}

// ask fails unless the answer is yes. Where nobody can answer, it names the flag that takes the answer's place.
func ask(s *session.Session, question, flag string) error {
	return s.RequireYes(question, "to go on without a question, add "+flag, errors.New("the answer was not yes, so nothing was changed"))
}

// followAndReport follows a run, and says how it ended or what it waits for.
func followAndReport(ctx context.Context, s *session.Session, r *run) error {
	r, err := s.Follow(ctx, r)
	if err := cmp.Or(err, client.Failure(r)); err != nil {
		return err
	}
	outcome := "succeeded"
	if client.Waits(r) {
		outcome = "still waits"
	}
	s.Say("Run %s %s: %s", r.Name, outcome, conditions.Read(r.Status.Conditions).Message)
	return nil
}
