package workspace

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
)

// Pushed fetches a repository, named by its giturl.Identity, and wakes only the workspaces that the push may matter to.
func (r *Reconciler) Pushed(ctx context.Context, repository string) {
	now := r.Clock.Now()
	if !r.waker.Leading() {
		return
	}
	workspaces := &v1alpha1.TerraformWorkspaceList{}
	ofRepository := client.MatchingFields{kube.RepositoryField: repository}
	if err := r.Cache.List(ctx, workspaces, ofRepository, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "listing the workspaces of a repository")
	}
	if len(workspaces.Items) > 0 {
		r.pushedAt.Store(repository, now)
	}
	for i := range workspaces.Items {
		ws := &workspaces.Items[i]
		env := &v1alpha1.TerraformEnvironment{}
		if !r.Shard.Owns(ws) || r.Cache.Get(ctx, client.ObjectKey{Name: ws.Spec.Environment}, env, client.UnsafeDisableDeepCopy) != nil {
			continue
		}
		if r.Resolver.Moved(ctx, ws, env, now) {
			r.waker.Wake(client.ObjectKeyFromObject(ws))
		}
	}
}
