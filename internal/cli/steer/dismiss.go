package steer

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/text/printable"
)

func newDismiss(s *session.Session) *cobra.Command {
	command := &cobra.Command{
		Use:   "dismiss NAME",
		Short: "Let a workspace be Ready though some of its actions did not succeed",
		Long: "Dismiss lists the action blocks that did not succeed, and asks. " +
			"It invokes nothing, so use it once their work is done or not needed.",
	}
	id := command.Flags().String("id", "", "the id in the workspace's message; those actions are dismissed without a question")
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		failed := ws.Status.FailedActions.DeepCopy()
		var err error
		switch {
		case failed == nil:
			err = fmt.Errorf("workspace %s has no failed action; see `loam status %[1]s`", ws.Name)
		case !command.Flags().Changed("id"):
			err = reviewActions(s, failed)
		case strings.TrimSpace(*id) != failed.ID:
			err = fmt.Errorf("%.64q is not the id of the latest failure, so nothing was dismissed; see `loam status %s`", *id, ws.Name)
		}
		if err != nil {
			return err
		}
		if err := edit(ctx, s, ws, func() { metav1.SetMetaDataAnnotation(&ws.ObjectMeta, v1alpha1.DismissAnnotation, failed.ID) }); err != nil {
			return err
		}
		dismissed := func() bool { return ws.Status.FailedActions == nil || ws.Status.FailedActions.ID != failed.ID }
		if err := s.AwaitManager(ctx, ws, dismissed); err != nil {
			return err
		}
		if ws.Status.FailedActions != nil {
			return fmt.Errorf("an action has failed again meanwhile; see `loam status %s`", ws.Name)
		}
		s.Say("Dismissed the failed actions of %s.", ws.Name)
		return nil
	})
}

func reviewActions(s *session.Session, failed *v1alpha1.FailedActions) error {
	s.Note("These actions did not succeed, the last of them in run %s:", failed.Run)
	for _, address := range failed.Addresses {
		s.Note("  %s", printable.Line(address))
	}
	if failed.More {
		s.Note("  more, which the run's log and plan name")
	}
	return ask(s, "Dismiss them, without invoking them?", "--id "+failed.ID)
}
