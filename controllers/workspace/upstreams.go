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
	// A pinned commit counts as looked up just now, and the workspaces above need not ask git that often.
	if ref := ws.Spec.Source.Ref; ref.Commit != "" || ref.PromoteFrom != nil || ws.Status.Hold.Followed() != nil {
		notBefore = time.Time{}
	}
	upstream, err := r.Graph.Pending(ctx, ws, notBefore)
	f.upstreamErr = err
	if problem.Is(err, problem.DependencyNotReady) {
		r.waker.Wake(upstream)
		if outputMissing {
			f.inputsErr = err
		}
	}
}
