package inputs

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/limits/lru"
	"github.com/loam-operator/loam/internal/problem"
)

// Effect is what going from one commit to another does to a workspace's inputs.
type Effect struct {
	Changes bool
	// Fingerprint is that of the second commit, and Fault says why there is none.
	Fingerprint string
	Fault       *problem.Problem
}

const maxCachedEffects = 8192

type effects struct {
	once  sync.Once
	cache *lru.Cache[string, Effect]
}

func (e *effects) known() *lru.Cache[string, Effect] {
	e.once.Do(func() { e.cache = lru.New[string, Effect](maxCachedEffects) })
	return e.cache
}

// EffectOf is what merging a pull request would do to the workspace's inputs.
func (g *Repository) EffectOf(ctx context.Context, code v1alpha1.PullRequestCode) (Effect, error) {
	merged, err := g.resolver.Mirrors.Merge(ctx, g.last.remote, code.Base, code.Head)
	if err != nil {
		return Effect{}, err
	}
	return g.Compare(ctx, code.Base, merged)
}

// Compare renders nothing where neither commit touches what the workspace last read. Its error is one of git or of the API server.
func (g *Repository) Compare(ctx context.Context, from, to string) (Effect, error) {
	r := g.resolver
	if g.last.version != "" && r.untouched(ctx, g.last, from) && r.untouched(ctx, g.last, to) {
		return Effect{Fingerprint: g.last.Fingerprint}, nil
	}
	key := g.version + g.ws.Status.State.Location + from + to
	if known, found := r.effects.known().Get(key); found {
		return known, nil
	}
	before, err := g.at(ctx, from)
	if err != nil {
		return Effect{}, err
	}
	effect, err := g.at(ctx, to)
	if err != nil {
		return Effect{}, err
	}
	effect.Changes = before.Fingerprint != effect.Fingerprint
	if before.Fault != nil && effect.Fault != nil {
		effect.Changes = before.Fault.Reason != effect.Fault.Reason || g.folderDiffers(ctx, g.ws.Spec.Source.Path, from, to)
	}
	r.effects.known().Add(key, effect, 1)
	return effect, nil
}

func (g *Repository) at(ctx context.Context, commit string) (Effect, error) {
	resolved, err := g.resolver.resolveAt(ctx, g.ws, g.env,
		func(source.Remote) (source.Revision, error) { return source.Revision{Commit: commit}, nil })
	switch fault := problem.From(err); {
	case fault == nil:
		return Effect{Fingerprint: resolved.Fingerprint}, nil
	case fault.Transient && !fault.Reason.Awaited():
		return Effect{}, err
	default:
		return Effect{Fault: fault}, nil
	}
}

// ChangesFolder reports whether a pull request may change a file in that folder. It is a guess for a workspace that cannot read git itself.
func (g *Repository) ChangesFolder(ctx context.Context, code v1alpha1.PullRequestCode, folder string) (bool, error) {
	merged, err := g.resolver.Mirrors.Merge(ctx, g.last.remote, code.Base, code.Head)
	return err == nil && g.folderDiffers(ctx, folder, code.Base, merged), err
}

// folderDiffers stands in for comparing fingerprints when the workspace renders at neither commit. If git fails, it is true.
func (g *Repository) folderDiffers(ctx context.Context, folder, from, to string) bool {
	changes, err := g.resolver.Mirrors.Changes(ctx, g.last.remote, from, to)
	folder = strings.TrimPrefix(path.Clean("/"+folder)+"/", "/")
	return err != nil || slices.ContainsFunc(changes.Files, func(name string) bool { return folder == "/" || strings.HasPrefix(name, folder) })
}
