package inputs

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/allow"
)

// ResolveRequest gathers the inputs with a pull request merged, if the environment lets its code be planned.
func (r *Resolver) ResolveRequest(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment, code v1alpha1.PullRequestCode,
) (*Resolved, error) {
	resolved, err := r.resolveAt(ctx, ws, env, func(remote source.Remote) (source.Revision, error) {
		return r.requestRevision(ctx, env, remote, code, v1alpha1.BeyondRefsPlan)
	})
	if err != nil {
		return nil, err
	}
	resolved.MergeOf = &code
	codeChoosesState := ws.Status.State.Location == "" && resolved.keyFromCode && resolved.Backend.StateSession
	if codeChoosesState && len(env.Spec.Allow.StateKeys) == 0 {
		return nil, problem.New(problem.NotAllowed,
			"the workspace has no state yet, and unreviewed code may not choose which one in the environment's bucket is read; "+
				"if %q is right, set it as spec.state.key, or have the owners of environment %s set allow.stateKeys", resolved.Backend.Key, env.Name)
	}
	return resolved, nil
}

// requestRevision is a pull request's merge, if allow.refs admits its head or the environment makes an exception for that use.
func (r *Resolver) requestRevision(
	ctx context.Context, env *v1alpha1.TerraformEnvironment, remote source.Remote, code v1alpha1.PullRequestCode, use v1alpha1.RefException,
) (source.Revision, error) {
	merged, err := r.Mirrors.Merge(ctx, remote, code.Base, code.Head)
	if err != nil {
		return source.Revision{}, err
	}
	if exception := env.Spec.PullRequests.BeyondRefs; exception != use && exception != v1alpha1.BeyondRefsApply {
		err = r.checkRefs(ctx, env, remote, source.Revision{Commit: code.Head})
	}
	if problem.Is(err, problem.NotAllowed) {
		err = allow.RequestRefused(env, use)
	}
	if err != nil {
		return source.Revision{}, err
	}
	return r.Mirrors.Resolve(ctx, remote, source.Ref{Commit: merged}, time.Time{})
}

// Repository is a workspace's git repository, read with its credentials.
type Repository struct {
	resolver *Resolver
	ws       *v1alpha1.TerraformWorkspace
	env      *v1alpha1.TerraformEnvironment
	version  string
	// last has only its remote while the workspace's own inputs are invalid.
	last cachedMetadata
}

// RepositoryOf reads nothing from the API server for a workspace at rest.
func (r *Resolver) RepositoryOf(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment,
) (*Repository, error) {
	key := client.ObjectKeyFromObject(ws)
	repository := &Repository{resolver: r, ws: ws, env: env, version: r.inputsVersion(ctx, ws, env), last: r.cached.get(key)}
	if repository.last.version != repository.version && ws.Status.Fingerprint != "" {
		_, _ = r.ResolveCached(ctx, ws, env, time.Time{}) // Another shard's workspace is not cached yet. An error leaves it so.
		repository.last = r.cached.get(key)
	}
	if repository.last.version == repository.version {
		return repository, nil
	}
	if err := allow.Repository(env, ws.Spec.Source.URL); err != nil {
		return nil, err
	}
	remote, err := r.Remote(ctx, ws.Namespace, ws.Spec.Source, env)
	repository.last = cachedMetadata{remote: remote}
	return repository, err
}

// Branch is the tip of the branch that the workspace names, even while it follows a pull request.
func (g *Repository) Branch(ctx context.Context, notBefore time.Time) (source.Revision, error) {
	return g.resolver.Mirrors.Resolve(ctx, g.last.remote, source.Ref{Branch: g.ws.Spec.Source.Ref.Branch}, notBefore)
}

// Includes reports whether commit is in tip's history.
func (g *Repository) Includes(ctx context.Context, tip, commit string) (bool, error) {
	return g.resolver.Mirrors.Contains(ctx, g.last.remote, tip, commit)
}

// BranchIncludes reports whether commit is in the history of the workspace's branch.
func (g *Repository) BranchIncludes(ctx context.Context, commit string, notBefore time.Time) (bool, error) {
	tip, err := g.Branch(ctx, notBefore)
	if err != nil {
		return false, err
	}
	return g.Includes(ctx, tip.Commit, commit)
}

// MayApply checks that the environment lets a pull request's code be applied.
func (g *Repository) MayApply(ctx context.Context, code v1alpha1.PullRequestCode) error {
	_, err := g.resolver.requestRevision(ctx, g.env, g.last.remote, code, v1alpha1.BeyondRefsApply)
	return err
}
