package gateway

import (
	"context"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

func writesState(run *v1alpha1.TerraformRun) bool {
	return run.Status.Phase == v1alpha1.PhaseApplying || run.Status.Job.Task == runjob.TaskPush || run.Spec.Operation.Edits()
}

func (g *Gateway) readArtifact(ctx context.Context, c *call) error {
	artifact := protocol.Artifact(c.PathValue("artifact"))
	if artifact == protocol.UnsavedState && c.run.Status.Job.Task == runjob.TaskPush {
		return c.sendResult(g.State.Rescued(ctx, c.run.Status.Inputs.State.Location))
	}
	storedPlan := artifact == protocol.PlanJSON && c.run.Status.Job.Task == runjob.TaskApply
	if artifact != protocol.PlanArchive && artifact != protocol.Dependencies && !storedPlan {
		return forbidden("a runner cannot read this artifact")
	}
	from := g.Records.Of(c.run)
	if pinned := c.run.Status.Inputs.PinnedTo; pinned != nil && c.run.Status.Job.Task != runjob.TaskApply {
		from = from.Sibling(*pinned)
	}
	return c.sendResult(from.Artifact(ctx, artifact))
}

func (g *Gateway) writeArtifact(ctx context.Context, c *call) error {
	artifact := protocol.Artifact(c.PathValue("artifact"))
	if !mayWrite(c.run.Status, artifact) {
		return forbidden("a runner cannot write this artifact now")
	}
	if artifact == protocol.UnsavedState {
		return g.rescue(ctx, c)
	}
	data, err := c.body(string(artifact), protocol.MaxArtifactBytes)
	switch {
	case err != nil:
		return err
	case artifact == protocol.Dependencies && c.run.Spec.Operation.ReadOnly():
		return nil // Nothing will be applied with them.
	case artifact == protocol.PlanText:
		return g.showPlan(ctx, c, data)
	case !c.run.Final(): // A deletion frees more than it takes.
		if err := g.Budget.Admit(ctx, int64(len(data))); err != nil {
			return err
		}
	}
	return g.Records.Of(c.run).SaveArtifact(ctx, artifact, data)
}

// mayWrite keeps what the gate has judged, and what a person reads, from changing afterwards.
func mayWrite(status v1alpha1.RunStatus, artifact protocol.Artifact) bool {
	plan := status.Plan
	switch artifact {
	case protocol.Dependencies, protocol.PlanJSON:
		return plan == nil
	case protocol.PlanText:
		return plan != nil && status.Job.Task == runjob.TaskPlan && status.Phase.HasJob()
	case protocol.PlanArchive:
		return status.Phase == v1alpha1.PhasePlanning && plan != nil && plan.Verdict == runjob.VerdictStore
	case protocol.UnsavedState:
		return status.Phase == v1alpha1.PhaseApplying || status.Job.Task == runjob.TaskPull
	}
	return false
}
