package workspace

import (
	"context"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/rules/gate"
)

// readUnaccounted shows the record of creates as a run has left it.
// A state that Loam writes back by itself holds them, so nobody is asked to import those.
func (r *Reconciler) readUnaccounted(ctx context.Context, ws *v1alpha1.TerraformWorkspace, finished *v1alpha1.TerraformRun) error {
	status, operation := &ws.Status, finished.Spec.Operation
	if operation.ReadOnly() || operation == v1alpha1.OperationRecoverState || status.State.Unsaved != nil || status.State.Location == "" {
		return nil
	}
	record, err := r.State.Creates(ctx, status.State.Location)
	status.Unaccounted = gate.Unaccounted(record.Creates)
	return err
}

// noteUnaccounted shows what is left of the record once the active run's plan has compared it with the state.
func noteUnaccounted(ws *v1alpha1.TerraformWorkspace, active *v1alpha1.TerraformRun) {
	if active != nil && active.Status.Plan != nil && !active.Spec.Operation.ReadOnly() {
		ws.Status.Unaccounted = active.Status.Plan.Unaccounted.DeepCopy()
	}
}
