package steer

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

func newKeep(s *session.Session) *cobra.Command {
	command := &cobra.Command{
		Use:   "keep NAME",
		Short: "Call off a deleted workspace's destroy, and keep its resources",
		Long: "Keep lets a deleted workspace go without a destroy. " +
			"Its resources and its state stay, and a new workspace of the same namespace and name finds them.",
	}
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		if err := checkKeepable(ws); err != nil {
			return err
		}
		if err := edit(ctx, s, ws, func() { metav1.SetMetaDataAnnotation(&ws.ObjectMeta, v1alpha1.KeepAnnotation, "true") }); err != nil {
			return err
		}
		deleted := ws.DeepCopy()
		err := s.AwaitManager(ctx, ws, func() bool { return ws.UID != deleted.UID || ws.Status.Destroy == nil })
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if destroyMayHaveBegun(deleted) {
			s.Note("Warning: an apply had begun, so some resources may be gone. The next workspace's plan shows which.")
		}
		s.Say("Called off the destroy of %s. A new workspace of this name, in namespace %s and environment %s, finds its resources.",
			deleted.Name, deleted.Namespace, deleted.Spec.Environment)
		return nil
	})
}

func checkKeepable(ws *workspace) error {
	switch {
	case !kube.Deleting(ws):
		return fmt.Errorf("workspace %s is not being deleted; set its spec.deletionPolicy to Retain, and a deletion will keep its resources",
			ws.Name)
	case ws.Status.Destroy != nil && ws.Status.Destroy.Done:
		return fmt.Errorf("the resources of workspace %s are destroyed already", ws.Name)
	}
	return nil
}

func destroyMayHaveBegun(ws *workspace) bool {
	status := ws.Status
	unfinished := status.LastAttempted != nil && (status.LastApplied == nil || status.LastApplied.UID != status.LastAttempted.UID)
	return unfinished || conditions.Read(status.Conditions).Reason == v1alpha1.ReasonApplying
}
