// Package logs writes the lines by which a workspace is followed through the manager's log.
// They hold names and reasons, and never a message: those quote what modules print.
package logs

import (
	"cmp"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

// For is a logger that names the run and its workspace.
func For(run *v1alpha1.TerraformRun) logr.Logger {
	return about(run.WorkspaceKey().Namespace, run.Spec.Workspace, run.Name)
}

// about uses the root logger, because a reconciler's own logger has another meaning for "namespace".
func about(namespace, workspace, run string) logr.Logger {
	return log.Log.WithValues("namespace", namespace, "workspace", workspace, "run", run)
}

// RunMoved logs a change of the run's phase.
func RunMoved(before *v1alpha1.RunStatus, run *v1alpha1.TerraformRun) {
	if before.Phase != run.Status.Phase {
		For(run).Info("run changed phase", "operation", run.Spec.Operation,
			"from", before.Phase, "phase", run.Status.Phase, "reason", conditions.Read(run.Status.Conditions).Reason)
	}
}

// WorkspaceMoved logs a change of the workspace's reason, with the run that is active or has just ended.
func WorkspaceMoved(before *v1alpha1.WorkspaceStatus, ws *v1alpha1.TerraformWorkspace) {
	from := conditions.Read(before.Conditions).Reason
	reason := conditions.Read(ws.Status.Conditions).Reason
	if from == reason {
		return
	}
	var run string
	if active := cmp.Or(ws.Status.ActiveRun, before.ActiveRun); active != nil {
		run = active.Run
	}
	about(ws.Namespace, ws.Name, run).Info("workspace changed reason", "environment", ws.Spec.Environment, "from", from, "reason", reason)
}
