package workspace

import (
	"context"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/rules/gate"
)

// readUnaccounted lists the resources that a finished run began to create, and that the state may lack.
// An unsaved state has them, and Loam recovers that by itself, so it needs no list.
func (r *Reconciler) readUnaccounted(ctx context.Context, ws *v1alpha1.TerraformWorkspace, finished *v1alpha1.TerraformRun) error {
	status := &ws.Status
	recovering := finished.Spec.Operation == v1alpha1.OperationRecoverState || status.State.Unsaved != nil
	if finished.Spec.Operation.ReadOnly() || recovering || status.State.Location == "" {
		return nil
	}
	record, err := r.State.Creates(ctx, status.State.Location)
	status.Unaccounted = gate.Unaccounted(record.Creates)
	return err
}

// noteUnaccounted shortens that list once the active run's plan has compared it with the state.
func noteUnaccounted(ws *v1alpha1.TerraformWorkspace, active *v1alpha1.TerraformRun) {
	if active != nil && active.Status.Plan != nil && !active.Spec.Operation.ReadOnly() {
		ws.Status.Unaccounted = active.Status.Plan.Unaccounted.DeepCopy()
	}
}
