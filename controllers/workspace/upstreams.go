package workspace

import (
	"context"
	"time"

	"github.com/loam-operator/loam/internal/problem"
)

// observeUpstreams checks the workspace's dependencies only when a run is due, or when an output is missing that one may yet publish.
func (r *Reconciler) observeUpstreams(ctx context.Context, f *facts) {
	ws := f.ws
	var notBefore time.Time
	outputMissing := problem.Is(f.inputsErr, problem.ValueNotFound)
	runDue := f.inputs != nil && (!ws.UpToDate() || ws.ReconcileRequested() || ws.Status.Hold.Ordered() != nil || currentFailure(*f) != nil)
	switch {
	case runDue:
		notBefore = f.inputs.CheckedAt
	case !outputMissing:
		return
	}
	// A pinned commit's CheckedAt is always now, which would make each reconcile fetch the dependencies' repositories.
	if ref := ws.Spec.Source.Ref; ref.Commit != "" || ref.PromoteFrom != nil || ws.Status.Hold.Followed() != nil {
		notBefore = time.Time{}
	}
	f.upstream, f.upstreamErr = r.Graph.Pending(ctx, ws, notBefore)
	if outputMissing && problem.Is(f.upstreamErr, problem.DependencyNotReady) {
		f.inputsErr = f.upstreamErr
	}
}
