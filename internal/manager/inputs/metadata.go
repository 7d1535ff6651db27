package inputs

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/text/names"
)

// Metadata is as much of a workspace's inputs as it takes to tell whether a run is due. It holds no value.
type Metadata struct {
	source.Revision
	Fingerprint string
	Location    string
	// Replaced names committed files that the rendering replaces with something else.
	Replaced []string
}

// cachedMetadata adds to Metadata what decides whether it is still valid.
type cachedMetadata struct {
	Metadata
	// version changes with every input except the commit.
	version string
	remote  source.Remote
	touched footprint
}

type metadataCache struct{ byWorkspace sync.Map }

func (m *metadataCache) get(key types.NamespacedName) cachedMetadata {
	stored, _ := m.byWorkspace.Load(key)
	last, _ := stored.(cachedMetadata)
	return last
}

func (m *metadataCache) set(key types.NamespacedName, last cachedMetadata) {
	m.byWorkspace.Store(key, last)
}

// Forget drops a workspace's cached Metadata.
func (r *Resolver) Forget(key types.NamespacedName) { r.cached.byWorkspace.Delete(key) }

// ResolveCached is Resolve for a workspace at rest: unless something that it depends on has changed,
// it reads no Secret, no file and nothing from the API server.
func (r *Resolver) ResolveCached(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment, notBefore time.Time,
) (*Metadata, error) {
	key := client.ObjectKeyFromObject(ws)
	version := r.inputsVersion(ctx, ws, env)
	if last := r.cached.get(key); last.version == version && !ws.ReconcileRequested() {
		revision, untouched, err := r.follow(ctx, ws, env, last, notBefore)
		if err != nil {
			return nil, err
		}
		if untouched {
			last.Revision = revision
			r.cached.set(key, last)
			if err := checkLocation(ws.Status.State, last.Location); err != nil {
				return nil, err
			}
			return &last.Metadata, nil
		}
	}
	r.Forget(key)
	resolved, err := r.Resolve(ctx, ws, env, notBefore)
	if err != nil {
		return nil, err
	}
	metadata := resolved.metadata
	r.cached.set(key, cachedMetadata{Metadata: metadata, version: version, remote: resolved.remote, touched: resolved.touched})
	return &metadata, nil
}

// Contains reports whether tip's history has the commit, which may be abbreviated. It follows a ResolveCached that succeeded.
func (r *Resolver) Contains(ctx context.Context, ws *v1alpha1.TerraformWorkspace, tip, commit string) (bool, error) {
	return r.Mirrors.Contains(ctx, r.cached.get(client.ObjectKeyFromObject(ws)).remote, tip, commit)
}

// Moved reports whether what git says at notBefore may matter to the workspace. It is false only when it cannot.
func (r *Resolver) Moved(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment, notBefore time.Time,
) bool {
	last := r.cached.get(client.ObjectKeyFromObject(ws))
	if last.version == "" || ws.Status.Hold != nil {
		return true
	}
	revision, untouched, err := r.follow(ctx, ws, env, last, notBefore)
	return err != nil || !untouched || revision.Name != last.Name || revision.Newer != last.Newer
}

func (r *Resolver) follow(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment, last cachedMetadata, notBefore time.Time,
) (source.Revision, bool, error) {
	revision, err := r.revision(ctx, ws, env, last.remote, notBefore)
	return revision, err != nil || r.untouched(ctx, last, revision.Commit), err
}

// untouched reports whether the commit changes nothing that the last resolution read. It is false if git cannot compare them.
func (r *Resolver) untouched(ctx context.Context, last cachedMetadata, commit string) bool {
	if commit == last.Commit {
		return true
	}
	changes, err := r.Mirrors.Changes(ctx, last.remote, last.Commit, commit)
	return err == nil && !last.touched.touchedBy(changes)
}

// inputsVersion digests the versions of the workspace, its environment, its Secrets, ConfigMaps and upstreams.
// Callers take it before they read those objects, so that an edit in between invalidates the cache at the next call.
func (r *Resolver) inputsVersion(ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment) string {
	parts := []string{string(ws.UID), Settings(ws, env), ws.StateOwner().String()}
	version := func(kind Kind, namespace, name string) {
		object := kube.Metadata(string(kind))
		_ = r.Cache.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object) // A missing one has no version.
		parts = append(parts, object.ResourceVersion)
	}
	for _, ref := range References(ws) {
		version(ref.Kind, ws.Namespace, ref.Name)
	}
	for _, credential := range env.Spec.Credentials {
		version(Secret, r.Namespace, credential.SecretRef.Name)
	}
	for _, key := range ws.Upstreams() {
		if upstream, err := r.Upstream(ctx, ws, key); err == nil && upstream.Status.LastApplied != nil {
			parts = append(parts, fmt.Sprint(key, upstream.Generation, upstream.Status.LastApplied.UID))
		}
	}
	return names.Digest(parts...)
}
