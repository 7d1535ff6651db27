package oneoff

import (
	"fmt"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// holder names the run that a new one has to wait for, if there is one.
func holder(ws *v1alpha1.TerraformWorkspace, operation v1alpha1.Operation) string {
	active := ws.Status.ActiveRun
	switch {
	case active == nil || !operation.Exclusive():
		return ""
	case ws.Status.PendingPlan != nil:
		return fmt.Sprintf("Run %s holds the workspace with a plan that waits. Yours starts after `loam approve %s` or `loam cancel %[2]s`.",
			active.Run, ws.Name)
	}
	return fmt.Sprintf("Run %s holds the workspace. Yours starts when it has ended.", active.Run)
}

func destroyWarning(ws *v1alpha1.TerraformWorkspace) string {
	if ws.Spec.Suspend {
		return fmt.Sprintf("Workspace %s is suspended. Once it is resumed, Loam will re-create everything that is destroyed.", ws.Name)
	}
	return fmt.Sprintf("Loam will re-create everything that is destroyed, unless the workspace is suspended first: `loam suspend %s`.",
		ws.Name)
}

// approvalNeed is the gate's reason, without its advice for those who have only kubectl.
func approvalNeed(message string) string {
	need, _, _ := strings.Cut(message, ". Read ConfigMap ")
	return "The " + need + "."
}

// outcome is the last line of a run that succeeded.
func outcome(run *v1alpha1.TerraformRun) string {
	switch plan := run.Status.Plan; {
	case !plan.HasChanges:
		return "No changes."
	case run.Spec.Operation == v1alpha1.OperationPlan:
		return fmt.Sprintf("Planned commit %.12s. Nothing was applied.", run.Status.Inputs.Commit)
	case run.Spec.Operation == v1alpha1.OperationDestroy && plan.Rare() == "":
		return fmt.Sprintf("Destroy complete! Resources: %d destroyed.", plan.Destroy)
	default:
		return fmt.Sprintf("Apply complete! Resources: %s.", plan.Done())
	}
}

// aftermath says what Loam does about a run that took the infrastructure away from the workspace's inputs.
func aftermath(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) string {
	switch {
	case run.Status.ApplyStartedAt == nil || !run.Spec.Partial():
		return ""
	case ws.Spec.Suspend:
		return fmt.Sprintf("The workspace is suspended. After `loam resume %s`, Loam plans the whole of its own inputs again.", ws.Name)
	}
	return "Loam now plans the whole of the workspace's own inputs again, and applies what the gate lets through."
}
