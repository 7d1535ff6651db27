package workspace

import (
	"context"
	"time"

	"github.com/loam-operator/loam/internal/giturl"
	"github.com/loam-operator/loam/internal/graph"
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

// promote moves status.source.promoted on when the other workspace has proven a commit, and otherwise says when it will have.
// The last proven commit stays for as long as no newer one is.
func (r *Reconciler) promote(ctx context.Context, f facts) (time.Time, error) {
	from, recorded := f.ws.Spec.Source.Ref.PromoteFrom, &f.ws.Status.Source
	if from == nil || recorded.PromotedFrom != from.From(f.ws.Namespace).String() {
		recorded.Promoted, recorded.PromotedFrom = "", ""
	}
	if from == nil {
		return time.Time{}, nil
	}
	key := from.From(f.ws.Namespace)
	upstream, err := r.Resolver.Upstream(ctx, f.ws, key)
	switch {
	case recorded.Promoted != "" && problem.Is(err, problem.DependencyNotReady):
		return time.Time{}, nil
	case err != nil:
		return time.Time{}, err
	case upstream.UID == f.ws.UID || giturl.Identity(upstream.Spec.Source.URL) != giturl.Identity(f.ws.Spec.Source.URL):
		return time.Time{}, problem.New(problem.InvalidSource, "ref.promoteFrom must name another workspace of the same repository, which %s is not", key)
	}
	commit, at := graph.Proven(upstream, from.SoakTime())
	switch {
	case commit != "" && !f.now.Before(at):
		recorded.Promoted, recorded.PromotedFrom = commit, key.String()
		return time.Time{}, nil
	case recorded.Promoted != "":
		return at, nil
	case commit == "":
		return at, problem.Retry(problem.AwaitingPromotion, "waiting for workspace %s to be Ready and without drift", key)
	}
	return at, problem.Retry(problem.AwaitingPromotion, "commit %.12s soaks in workspace %s until %s", commit, key, at.UTC().Format(time.RFC3339))
}
