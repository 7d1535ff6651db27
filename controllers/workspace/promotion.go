package workspace

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/graph"
	"github.com/loam-operator/loam/internal/problem"
)

// promote advances status.source.promoted once a commit has soaked in the source workspace, or sets when it will have.
// The promoted commit stays even if the source workspace is deleted, so that a waiting plan and drift checks go on.
func (r *Reconciler) promote(ctx context.Context, f *facts) error {
	from := f.ws.Spec.Source.Ref.PromoteFrom
	recorded := &f.ws.Status.Source
	if from == nil || recorded.PromotedFrom != from.From(f.ws.Namespace).String() {
		recorded.Promoted, recorded.PromotedFrom = "", ""
	}
	if from == nil {
		return nil
	}
	key := from.From(f.ws.Namespace)
	upstream, err := r.Resolver.Upstream(ctx, f.ws, key)
	switch {
	case recorded.Promoted != "" && problem.Is(err, problem.DependencyNotReady):
		f.promotionErr = sourceGone(key, "no longer exists")
		return nil
	case err != nil:
		return err
	case upstream.UID == f.ws.UID || giturl.Identity(upstream.Spec.Source.URL) != giturl.Identity(f.ws.Spec.Source.URL):
		return problem.New(problem.InvalidSource, "ref.promoteFrom must name another workspace of the same repository, which %s is not", key)
	}
	successor, err := r.successor(ctx, upstream)
	if err != nil {
		return err
	}
	return followSource(f, upstream, successor)
}

func followSource(f *facts, source, successor *v1alpha1.TerraformWorkspace) error {
	key := client.ObjectKeyFromObject(source)
	recorded := &f.ws.Status.Source
	switch {
	case successor != nil && successor.SharesWith(f.ws.Namespace):
		f.promotionErr = sourceGone(key, "was renamed to "+client.ObjectKeyFromObject(successor).String())
	case successor != nil:
		f.promotionErr = sourceGone(key, "was renamed")
	case kube.Deleting(source):
		f.promotionErr = sourceGone(key, "is being deleted")
	}
	commit, at := graph.Proven(source, f.ws.Spec.Source.Ref.PromoteFrom.SoakTime())
	switch {
	case f.promotionErr != nil && recorded.Promoted == "":
		return f.promotionErr
	case f.promotionErr != nil:
		return nil //nolint:nilerr // The workspace stays at its promoted commit, and its status shows the error.
	case commit != "" && !f.now.Before(at):
		recorded.Promoted, recorded.PromotedFrom = commit, key.String()
		return nil
	}
	f.promotesAt = at
	switch {
	case recorded.Promoted != "":
		return nil
	case commit == "":
		return problem.Retry(problem.AwaitingPromotion, "waiting for workspace %s to be Ready and without drift", key)
	}
	return problem.Retry(problem.AwaitingPromotion, "commit %.12s soaks in workspace %s until %s", commit, key, at.UTC().Format(time.RFC3339))
}

func sourceGone(source client.ObjectKey, how string) error {
	return problem.New(problem.PromotionSourceGone,
		"workspace %s %s, so no commit is promoted from it; correct source.ref.promoteFrom, or follow another ref", source, how)
}
