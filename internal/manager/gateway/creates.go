package gateway

import (
	"context"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/creates"
	"github.com/loam-operator/loam/internal/storage/state"
)

// earlierCreates are those that the run's plan must account for. A drift check applies nothing, and nobody approves it.
func (g *Gateway) earlierCreates(ctx context.Context, run *v1alpha1.TerraformRun) (protocol.Creates, error) {
	if run.Spec.Operation.Maintains() || run.Spec.Operation == v1alpha1.OperationDriftCheck {
		return protocol.Creates{}, nil
	}
	record, err := g.State.Creates(ctx, run.Status.Inputs.State.Location)
	return record.Creates, err
}

func (g *Gateway) writeCreates(ctx context.Context, c *call) error {
	if c.run.Status.Phase != v1alpha1.PhaseApplying {
		return forbidden("creates cannot be recorded before the gate opens")
	}
	record, err := decode[protocol.Creates](c)
	if err != nil {
		return err
	}
	return g.saveCreates(ctx, c.run, record)
}

// saveCreates ignores the store's budget, as a write of state does.
func (g *Gateway) saveCreates(ctx context.Context, run *v1alpha1.TerraformRun, record protocol.Creates) error {
	return g.State.SaveCreates(ctx, run.Status.Inputs.State.Location, state.Creates{Creates: creates.Fit(record), Run: run.UID})
}

// closeCreates handles the final report of an apply, or of a plan that passed the gate with nothing to apply.
func (g *Gateway) closeCreates(ctx context.Context, run *v1alpha1.TerraformRun, result protocol.Result) error {
	status := run.Status
	nothingToApply := status.Failure == nil && status.Plan != nil && status.Plan.Verdict == runjob.VerdictFinish
	mayRecord := status.Phase == v1alpha1.PhaseApplying || nothingToApply && !run.Spec.Operation.ReadOnly()
	if result.Creates == nil || !mayRecord {
		return nil
	}
	return g.saveCreates(ctx, run, *result.Creates)
}
