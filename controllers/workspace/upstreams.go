package workspace

import (
	"context"
	"time"

	"github.com/loam-operator/loam/internal/problem"
)

// observeUpstreams looks above the workspace only when that could hold a run back. An output that is missing may be on its way.
func (r *Reconciler) observeUpstreams(ctx context.Context, f *facts) {
	ws := f.ws
	notBefore, mayCome := time.Time{}, problem.Is(f.inputsErr, problem.ValueNotFound)
	switch {
	case f.inputs != nil && (!ws.UpToDate() || ws.ReconcileRequested() || ws.Status.Hold.Ordered() != nil || currentFailure(*f) != nil):
		notBefore = f.inputs.CheckedAt
	case !mayCome:
		return
	}
	// A pinned commit counts as looked up just now, and the workspaces above need not ask git that often.
	if ref := ws.Spec.Source.Ref; ref.Commit != "" || ref.PromoteFrom != nil || ws.Status.Hold.Followed() != nil {
		notBefore = time.Time{}
	}
	upstream, err := r.Graph.Pending(ctx, ws, notBefore)
	if f.upstreamErr = err; problem.Is(err, problem.DependencyNotReady) {
		r.waker.Wake(upstream)
		if mayCome {
			f.inputsErr = err
		}
	}
}
