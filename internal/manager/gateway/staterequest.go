package gateway

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/chunked"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func stateRequest(run *v1alpha1.TerraformRun) protocol.StateRequest {
	asked := run.Spec.State
	if asked == nil {
		return protocol.StateRequest{}
	}
	request := protocol.StateRequest{Addresses: asked.Addresses, ImportID: asked.ImportID, Before: asked.Before}
	if recorded := run.Status.Inputs.State; recorded.Resources > 0 {
		request.Lineage = recorded.Lineage
	}
	return request
}

func (g *Gateway) readStateBefore(ctx context.Context, c *call) error {
	if operation := c.run.Spec.Operation; !operation.Edits() && operation != v1alpha1.OperationPullState {
		return forbidden("this run cannot read an earlier state")
	}
	return c.sendResult(g.State.Before(ctx, c.run.Status.Inputs.State.Location))
}

func (g *Gateway) writeStateBefore(ctx context.Context, c *call) error {
	if !c.run.Spec.Operation.Edits() {
		return forbidden("this run does not edit the state")
	}
	data, err := c.body("state", protocol.MaxArtifactBytes)
	if err != nil {
		return err
	}
	return g.State.KeepBefore(ctx, c.run.Status.Inputs.State.Location, data)
}

func (g *Gateway) readUpload(ctx context.Context, c *call) error {
	if c.run.Spec.Operation != v1alpha1.OperationPushState {
		return forbidden("this run pushes no state")
	}
	if err := memory.Use(ctx, copiesOfABody*protocol.MaxArtifactBytes); err != nil { // Only unpacking tells its size.
		return err
	}
	packed, err := chunked.Join(c.run.Spec.State.Upload, func(name string) ([]byte, error) {
		secret := &corev1.Secret{}
		err := g.Live.Get(ctx, client.ObjectKey{Namespace: c.run.Namespace, Name: name}, secret)
		if apierrors.IsNotFound(err) || err == nil && secret.Type != chunked.SecretType {
			return nil, problem.New(problem.ValueNotFound,
				"there is no Secret %q of type %s, so nothing was pushed; run `loam state push` again, and let it end", name, chunked.SecretType)
		}
		return secret.Data[chunked.Key], err
	})
	if err != nil {
		return err
	}
	return c.sendResult(chunked.Unpack(packed))
}

// writeAnswer seals the answer, because every viewer of the namespace can read its ConfigMaps.
func (g *Gateway) writeAnswer(ctx context.Context, c *call) error {
	if !c.run.Spec.Operation.Inspects() {
		return forbidden("this run gives no answer")
	}
	data, err := c.body("answer", protocol.MaxArtifactBytes)
	if err != nil || c.run.Status.Answer != nil {
		return err
	}
	sealed, err := chunked.Seal(data, c.run.Spec.State.PublicKey)
	if err != nil {
		return err
	}
	answer, err := chunked.Split(c.run.Name, sealed, func(name string, part []byte) error {
		configMap := &corev1.ConfigMap{ObjectMeta: textMetadata(c.run, name), BinaryData: map[string][]byte{chunked.Key: part}}
		return refused(g.Live.Create(ctx, configMap), name)
	})
	if err != nil {
		return err
	}
	return g.record(ctx, c, func(status *v1alpha1.RunStatus) { status.Answer = answer })
}
