// Package graph orders workspaces that depend on each other.
package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
)

type workspace = v1alpha1.TerraformWorkspace

// Graph reads the dependencies from the cache.
type Graph struct{ Resolver *inputs.Resolver }

// Cycle names a cycle that ws is in.
func (g Graph) Cycle(ctx context.Context, ws *workspace) error {
	self := client.ObjectKeyFromObject(ws)
	seen := map[client.ObjectKey]bool{}
	var pathBack func(from *workspace) []string
	pathBack = func(from *workspace) []string {
		for _, key := range from.Upstreams() {
			if key == self {
				return []string{key.String()}
			}
			if seen[key] {
				continue
			}
			upstream, err := g.Resolver.Upstream(ctx, from, key)
			seen[key] = err == nil
			if err != nil {
				continue
			}
			if path := pathBack(upstream); path != nil {
				return append([]string{key.String()}, path...)
			}
		}
		return nil
	}
	if path := pathBack(ws); path != nil {
		return problem.New(problem.DependencyCycle, "these workspaces depend on each other: %s -> %s; remove one of the dependencies",
			self, strings.Join(path, " -> "))
	}
	return nil
}

// Pending finds a direct or indirect upstream that must apply before ws does. The error says why ws waits.
// It computes the upstreams' fingerprints itself, as of notBefore, since their status may not show the new commit yet.
func (g Graph) Pending(ctx context.Context, ws *workspace, notBefore time.Time) (client.ObjectKey, error) {
	seen := map[client.ObjectKey]bool{client.ObjectKeyFromObject(ws): true}
	for queue := []*workspace{ws}; len(queue) > 0; queue = queue[1:] {
		for _, key := range queue[0].Upstreams() {
			upstream, err := g.Resolver.Upstream(ctx, queue[0], key)
			if err != nil {
				return key, err
			}
			if seen[key] {
				continue
			}
			why := cmp.Or(g.notUpToDate(ctx, upstream, notBefore), g.notPromoted(ctx, upstream, ws),
				g.heldByPullRequest(ctx, upstream, ws, notBefore))
			if why != "" {
				return key, problem.Retry(problem.DependencyNotReady, "waiting for workspace %s, which %s", key, why)
			}
			seen[key] = true
			queue = append(queue, upstream)
		}
	}
	return client.ObjectKey{}, nil
}

func (g Graph) notUpToDate(ctx context.Context, ws *workspace, notBefore time.Time) string {
	const changed = "has a change to apply"
	switch summary := conditions.Read(ws.Status.Conditions); {
	case kube.Deleting(ws):
		return "is being deleted"
	case summary.Health == conditions.Working || ws.Status.ObservedGeneration != ws.Generation || ws.ReconcileRequested():
		return changed
	case summary.Health != conditions.Ready:
		return "is not Ready: " + summary.Reason
	}
	var metadata *inputs.Metadata
	env, err := g.Resolver.Environment(ctx, ws)
	if err == nil {
		metadata, err = g.Resolver.ResolveCached(ctx, ws, env, notBefore)
	}
	// Inputs that cannot be read just now count as unchanged, as they do for the workspace itself.
	if err == nil && metadata.Fingerprint != ws.Status.Fingerprint || err != nil && !problem.From(err).Transient {
		return changed
	}
	return ""
}

// notPromoted gives a reason to wait when ws is promoted to a commit before its upstream is, as when the upstream has a longer soak.
func (g Graph) notPromoted(ctx context.Context, upstream, ws *workspace) string {
	from, commit := upstream.Spec.Source.Ref.PromoteFrom, ws.Status.Source.Promoted
	if from == nil || commit == "" || upstream.Status.Source.Promoted == commit {
		return ""
	}
	origin, err := g.Resolver.Upstream(ctx, upstream, from.From(upstream.Namespace))
	if err != nil || origin.Status.LastApplied == nil || origin.Status.LastApplied.Commit != commit {
		return ""
	}
	return fmt.Sprintf("is not yet promoted to commit %.12s", commit)
}

// heldByPullRequest gives a reason to wait when a pull request holds the upstream, and commits since its base change both workspaces.
func (g Graph) heldByPullRequest(ctx context.Context, upstream, ws *workspace, notBefore time.Time) string {
	hold := upstream.Status.Hold
	if hold == nil || hold.Code == nil || ws.Status.Hold.By(hold.PullRequest.Name) {
		return ""
	}
	if giturl.Identity(ws.Spec.Source.URL) != giturl.Identity(upstream.Spec.Source.URL) {
		return ""
	}
	for _, each := range []*workspace{upstream, ws} {
		if moved, err := g.branchMoved(ctx, each, hold.Code.Base, notBefore); err != nil || !moved {
			return ""
		}
	}
	return fmt.Sprintf("has a change to apply once %s no longer holds it", hold.PullRequest)
}

func (g Graph) branchMoved(ctx context.Context, ws *workspace, since string, notBefore time.Time) (bool, error) {
	env, err := g.Resolver.Environment(ctx, ws)
	if err != nil {
		return false, err
	}
	repository, err := g.Resolver.RepositoryOf(ctx, ws, env)
	if err != nil {
		return false, err
	}
	tip, err := repository.Branch(ctx, notBefore)
	if err != nil {
		return false, err
	}
	effect, err := repository.Compare(ctx, since, tip.Commit)
	return effect.Changes, err
}

// Above are the workspaces that ws depends on, directly or through others.
func (g Graph) Above(ctx context.Context, ws *workspace) []client.ObjectKey {
	var above []client.ObjectKey
	seen := map[client.ObjectKey]bool{client.ObjectKeyFromObject(ws): true}
	for queue := []*workspace{ws}; len(queue) > 0; queue = queue[1:] {
		for _, key := range queue[0].Upstreams() {
			if upstream, err := g.Resolver.Upstream(ctx, queue[0], key); err == nil && !seen[key] {
				seen[key] = true
				above = append(above, key)
				queue = append(queue, upstream)
			}
		}
	}
	return above
}

// Dependants are the workspaces that depend on ws from a namespace that ws shares its outputs with.
func (g Graph) Dependants(ctx context.Context, ws *workspace) ([]v1alpha1.TerraformWorkspace, error) {
	all := &v1alpha1.TerraformWorkspaceList{}
	key := client.ObjectKeyFromObject(ws)
	err := g.Resolver.Cache.List(ctx, all, client.MatchingFields{kube.UpstreamField: key.String()}, client.UnsafeDisableDeepCopy)
	return slices.DeleteFunc(all.Items, func(other workspace) bool {
		return !ws.SharesWith(other.Namespace) || !slices.Contains(other.Upstreams(), key)
	}), err
}

// Proven is the commit that upstream has applied, and when it will have been healthy for the soak.
// The commit is empty while upstream is not healthy, or has applied code that is not from its own ref.
func Proven(upstream *workspace, soak time.Duration) (commit string, at time.Time) {
	status := upstream.Status
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	drifted := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionDrifted)
	healthy := conditions.Read(status.Conditions).Health == conditions.Ready &&
		!meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionDrifted)
	if !healthy || kube.Deleting(upstream) || status.LastApplied.Unmerged || status.LastApplied.OtherRef {
		return "", time.Time{}
	}
	since := []time.Time{status.LastApplied.Time.Time, ready.LastTransitionTime.Time}
	if checks := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionChecksFailed); checks != nil {
		if checks.Reason == v1alpha1.ReasonCheckFailed {
			return "", time.Time{}
		}
		since = append(since, checks.LastTransitionTime.Time)
	}
	if drifted != nil && drifted.Reason == v1alpha1.ReasonNoDrift {
		since = append(since, drifted.LastTransitionTime.Time)
	}
	return status.LastApplied.Commit, slices.MaxFunc(since, time.Time.Compare).Add(soak)
}
