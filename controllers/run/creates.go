package run

import (
	"context"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/creates"
)

// keepCreates updates the record of resources that may exist outside the state, before the run ends and the next one reads it.
func (r *Reconciler) keepCreates(ctx context.Context, run *v1alpha1.TerraformRun, next v1alpha1.RunPhase) error {
	in := run.Status.Inputs
	if next == v1alpha1.PhaseSucceeded && stateHandlers[run.Spec.Operation].movesState {
		return r.State.CopyCreates(ctx, in.State.Location, in.MoveTo)
	}
	if !next.Finished() || !killedWhileApplying(run.Status) {
		return nil
	}
	record, err := r.State.Creates(ctx, in.State.Location)
	if err != nil || record.Run == run.UID {
		return err
	}
	record.Creates = withPlanned(record.Creates, run.Status.Plan)
	record.Run = run.UID
	return r.State.SaveCreates(ctx, in.State.Location, record)
}

// killedWhileApplying reports whether the engine ended without saving its state. It has to read the failure's message:
// a killed engine shares its reasons with one that stopped cleanly, and Jobs of earlier releases report nothing else.
func killedWhileApplying(status v1alpha1.RunStatus) bool {
	if status.Phase != v1alpha1.PhaseApplying || status.Job.PodUID == "" {
		return false
	}
	report := status.Job.Report
	return report == nil || report.Failure != nil && strings.Contains(report.Failure.Message, protocol.MayBeIncomplete)
}

// withPlanned stands in for a pod that left no record: any create of its plan may have happened.
func withPlanned(record protocol.Creates, plan *v1alpha1.Plan) protocol.Creates {
	unlisted := plan.Add
	for _, change := range plan.Changes {
		if action := protocol.Action(change.Action); action == protocol.Create || action == protocol.Replace {
			if entry := creates.Assumed(change.Address, action == protocol.Replace); !slices.Contains(record.Listed, entry) {
				record.Listed = append(record.Listed, entry)
			}
			unlisted--
		}
	}
	record.Unlisted += max(unlisted, 0)
	return creates.Fit(record)
}
