package steer

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
)

func newReconcile(s *session.Session) *cobra.Command {
	command := &cobra.Command{Use: "reconcile NAME", Short: "Ask for a fetch and a new run now"}
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		if err := edit(ctx, s, ws, func() {
			metav1.SetMetaDataAnnotation(&ws.ObjectMeta, v1alpha1.ReconcileAnnotation, time.Now().UTC().Format(time.RFC3339Nano))
		}); err != nil {
			return err
		}
		s.Say("Asked for a run of %s. `loam status %[1]s --watch` follows it.", ws.Name)
		if ws.Spec.Suspend {
			s.Note("The workspace is suspended, so the run starts after `loam resume %s`.", ws.Name)
		}
		s.WarnIfStopped(ctx, ws.Labels[v1alpha1.ShardLabel])
		return nil
	})
}

func newSuspend(s *session.Session) *cobra.Command {
	command := &cobra.Command{Use: "suspend NAME", Short: "Stop Loam's own runs of a workspace; one-off runs still work"}
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		if err := setSuspend(ctx, s, ws, true); err != nil {
			return err
		}
		s.Say("Suspended %s. An apply under way goes on. `loam resume %[1]s` ends the suspension.", ws.Name)
		return nil
	})
}

func newResume(s *session.Session) *cobra.Command {
	command := &cobra.Command{Use: "resume NAME", Short: "Let Loam run a suspended workspace again"}
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		if err := setSuspend(ctx, s, ws, false); err != nil {
			return err
		}
		s.Say("Resumed %s.", ws.Name)
		return nil
	})
}

// setSuspend returns once the manager knows, so that a repair can follow at once.
func setSuspend(ctx context.Context, s *session.Session, ws *workspace, suspend bool) error {
	if err := edit(ctx, s, ws, func() { ws.Spec.Suspend = suspend }); err != nil {
		return err
	}
	generation := ws.Generation
	return s.AwaitManager(ctx, ws, func() bool { return ws.Status.ObservedGeneration >= generation })
}

func edit(ctx context.Context, s *session.Session, ws *workspace, change func()) error {
	c, err := s.Client()
	if err != nil {
		return err
	}
	// This puts the UID into the patch, so that a later workspace of the same name refuses it.
	before := ws.DeepCopy()
	before.UID = ""
	change()
	return c.Patch(ctx, ws, client.MergeFrom(before))
}
