package workspace

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/problem"
)

// claim moves the workspace's claim to location. Resolve has made sure that a state in use stays where it is.
func (r *Reconciler) claim(ctx context.Context, ws *v1alpha1.TerraformWorkspace, location string) error {
	recorded := &ws.Status.State
	if recorded.Location == location {
		return nil
	}
	if ws.Spec.State.MovedFrom != nil {
		if err := r.takeOver(ctx, ws, location); err != nil {
			return err
		}
	}
	if err := r.Claims.Claim(ctx, location, client.ObjectKeyFromObject(ws)); err != nil {
		return err
	}
	if err := r.releaseClaim(ctx, ws); err != nil {
		return err
	}
	recorded.Location = location
	return nil
}

func (r *Reconciler) releaseClaim(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
	if ws.Status.State.Location == "" {
		return nil
	}
	return r.Claims.ReleaseUnused(ctx, ws.Status.State.Location, client.ObjectKeyFromObject(ws))
}

// takeOver waits for the renamed workspace's runs. That workspace starts no new run once it sees its successor.
func (r *Reconciler) takeOver(ctx context.Context, ws *v1alpha1.TerraformWorkspace, location string) error {
	from := ws.Spec.State.MovedFrom.From(ws.Namespace)
	self := client.ObjectKeyFromObject(ws)
	runs, err := kube.RunsOf(ctx, r.Live, from)
	if err != nil {
		return err
	}
	for _, run := range runs {
		if from != self && !run.Status.Phase.Finished() {
			return problem.Retry(problem.StateClaimed, "waiting for run %s of workspace %s to end, to take over its state", run.Name, from)
		}
	}
	if err := r.Claims.Transfer(ctx, location, from, self, ws.Spec.Environment); err != nil {
		return err
	}
	return r.Claims.SetOrigin(ctx, self, ws.StateOwner())
}

// findOrigin reads the name that a renamed workspace's state is kept under. It is stored, so movedFrom can leave the manifest.
func (r *Reconciler) findOrigin(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
	recorded := &ws.Status.State
	movedFrom := ws.Spec.State.MovedFrom
	originFixed := recorded.InUse() && (recorded.Origin != nil || movedFrom == nil)
	neverRenamed := recorded.Location != "" && recorded.Origin == nil && movedFrom == nil
	if originFixed || neverRenamed {
		return nil
	}
	self := client.ObjectKeyFromObject(ws)
	named := self
	if movedFrom != nil {
		named = movedFrom.From(ws.Namespace)
	}
	origin, err := r.Claims.Origin(ctx, named)
	if err != nil {
		return err
	}
	recorded.Origin = nil
	if origin != self || movedFrom != nil {
		recorded.Origin = &v1alpha1.WorkspaceReference{Namespace: origin.Namespace, Name: origin.Name}
	}
	return nil
}

// successor finds the workspace that takes over this one's state, or is about to.
func (r *Reconciler) successor(ctx context.Context, ws *v1alpha1.TerraformWorkspace) (*v1alpha1.TerraformWorkspace, error) {
	candidates := &v1alpha1.TerraformWorkspaceList{}
	err := r.Cache.List(ctx, candidates, client.MatchingFields{movedFromField: client.ObjectKeyFromObject(ws).String()})
	for i := range candidates.Items {
		if succeeds(&candidates.Items[i], ws) {
			return &candidates.Items[i], nil
		}
	}
	return nil, err
}

// succeeds ignores a movedFrom that was meant for an earlier workspace of that name.
func succeeds(candidate, ws *v1alpha1.TerraformWorkspace) bool {
	theirs := candidate.Status.State
	renamedBack := ws.Spec.State.MovedFrom != nil && candidate.CreationTimestamp.Before(&ws.CreationTimestamp)
	return candidate.UID != ws.UID && candidate.Spec.Environment == ws.Spec.Environment && !renamedBack &&
		(!theirs.InUse() || theirs.Location == ws.Status.State.Location)
}

func (r *Reconciler) listVersions(ctx context.Context, ws *v1alpha1.TerraformWorkspace, finished *v1alpha1.TerraformRun) error {
	if finished.Spec.Operation.ReadOnly() || ws.Status.State.Location == "" {
		return nil
	}
	versions, err := r.State.Versions(ctx, ws.Status.State.Location)
	ws.Status.State.Versions = nil
	for _, version := range versions {
		stored := v1alpha1.StoredState{Version: version.Number, Time: metav1.NewTime(version.Time)}
		ws.Status.State.Versions = append(ws.Status.State.Versions, stored)
	}
	return err
}
