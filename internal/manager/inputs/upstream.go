package inputs

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// Upstream is a workspace that ws refers to, if it may. The result is the cache's own, and must not be changed.
// One in another namespace that is not shared looks like one that does not exist.
func (r *Resolver) Upstream(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, key client.ObjectKey,
) (*v1alpha1.TerraformWorkspace, error) {
	upstream := &v1alpha1.TerraformWorkspace{}
	err := r.Cache.Get(ctx, key, upstream, client.UnsafeDisableDeepCopy)
	switch {
	case err != nil && !apierrors.IsNotFound(err):
		return nil, err
	case key.Namespace != ws.Namespace && (err != nil || !upstream.SharesWith(ws.Namespace)):
		return nil, problem.New(problem.NotAllowed,
			"no workspace %s is shared with namespace %s; its owners must list that in its spec.outputs.shareWith", key, ws.Namespace)
	case err != nil:
		return nil, problem.Retry(problem.DependencyNotReady, "there is no workspace %s yet; create it, or correct the name", key)
	}
	return upstream, nil
}

// output is one variable's value from another workspace, or nil for an optional one that is absent.
func (r *Resolver) output(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, variable string, ref *v1alpha1.OutputReference,
) (*render.Value, error) {
	key := ref.From(ws.Namespace)
	upstream, err := r.Upstream(ctx, ws, key)
	if err != nil {
		return nil, err
	}
	if upstream.Status.LastApplied == nil {
		return nil, problem.Retry(problem.DependencyNotReady, "waiting for workspace %s to be applied, for its output %q", key, ref.Output)
	}
	outputs, err := r.Outputs(ctx, upstream)
	if err != nil {
		return nil, fmt.Errorf("reading the outputs of workspace %s: %w", key, err)
	}
	index := slices.IndexFunc(outputs, func(output protocol.Output) bool { return output.Name == ref.Output })
	switch {
	case index < 0 && ref.Optional:
		return nil, nil
	case index < 0:
		return nil, problem.New(problem.ValueNotFound, "workspace %s has no output %q, or it is null; correct the name, or set optional",
			key, ref.Output)
	case outputs[index].TooLarge:
		return nil, problem.New(problem.TooLarge, "the output %q of workspace %s is over %d KiB; pass a reference to the data",
			ref.Output, key, protocol.MaxOutputBytes>>10)
	}
	return &render.Value{
		Name: variable, Text: outputs[index].Value, JSON: true, Origin: fmt.Sprintf("output %q of workspace %s", ref.Output, key),
		Secret: outputs[index].Sensitive || slices.Contains(upstream.Spec.Outputs.Sensitive, ref.Output),
	}, nil
}
