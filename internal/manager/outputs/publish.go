package outputs

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/names"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;update;delete

// Publisher keeps a workspace's outputs published.
type Publisher struct {
	// Cache serves the metadata of Secrets.
	Cache   client.Reader
	Live    client.Client
	Records records.Records
}

// Publish brings the Secret and ws.Status in line with the last applied run. It calls the API server only when they are not.
func (p Publisher) Publish(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
	if ws.Status.LastApplied == nil {
		return nil
	}
	run := ws.Status.LastApplied.RunReference
	from := names.Digest(append([]string{string(run.UID), ws.OutputsSecretName()}, ws.Spec.Outputs.Sensitive...)...)
	previous := ws.Status.Published
	// An older status may list an output under tooLarge only because its name is no valid key. Publish again to correct that.
	upToDate := previous != nil && previous.From == from && !slices.ContainsFunc(previous.TooLarge, invalidKey)
	if upToDate && p.untouched(ctx, ws.Namespace, previous) {
		return nil
	}

	outputs, err := p.Records.LastOutputs(ctx, ws)
	if err != nil {
		return fmt.Errorf("reading the outputs of run %s: %w", run.Run, err)
	}
	shares := Split(outputs, ws.Spec.Outputs.Sensitive)
	ws.Status.Outputs = shares.Status
	secret, err := p.write(ctx, ws, shares.Secret)
	if err != nil {
		return err
	}
	if previous != nil && previous.SecretName != secret.Name {
		if err := p.remove(ctx, ws, previous.SecretName); err != nil {
			return err
		}
	}
	ws.Status.Published = &v1alpha1.PublishedOutputs{
		SecretName: secret.Name, SecretVersion: secret.ResourceVersion, From: from,
		TooLarge: shares.TooLarge, InvalidKeys: shares.InvalidKeys, SecretOnly: shares.SecretOnly,
	}
	return nil
}

func (p Publisher) untouched(ctx context.Context, namespace string, published *v1alpha1.PublishedOutputs) bool {
	secret := kube.Metadata("Secret")
	err := p.Cache.Get(ctx, client.ObjectKey{Namespace: namespace, Name: published.SecretName}, secret)
	return err == nil && secret.ResourceVersion == published.SecretVersion
}

func (p Publisher) write(ctx context.Context, ws *v1alpha1.TerraformWorkspace, data map[string][]byte) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	err := p.Live.Get(ctx, client.ObjectKey{Namespace: ws.Namespace, Name: ws.OutputsSecretName()}, secret)
	switch {
	case apierrors.IsNotFound(err):
		secret = &corev1.Secret{ObjectMeta: kube.ChildOf(ws, ws.OutputsSecretName()), Data: data}
		return secret, p.Live.Create(ctx, secret)
	case err != nil:
		return nil, err
	case !metav1.IsControlledBy(secret, ws):
		return nil, problem.New(problem.OutputsConflict,
			"Secret %q belongs to somebody else, so the outputs are not written to it; delete it, or set spec.outputs.secretName", secret.Name)
	case maps.EqualFunc(secret.Data, data, bytes.Equal):
		return secret, nil
	}
	secret.Data = data
	return secret, p.Live.Update(ctx, secret)
}

func (p Publisher) remove(ctx context.Context, ws *v1alpha1.TerraformWorkspace, name string) error {
	secret := &corev1.Secret{}
	err := p.Live.Get(ctx, client.ObjectKey{Namespace: ws.Namespace, Name: name}, secret)
	if err != nil || !metav1.IsControlledBy(secret, ws) {
		return client.IgnoreNotFound(err)
	}
	return client.IgnoreNotFound(p.Live.Delete(ctx, secret, client.Preconditions{UID: &secret.UID}))
}
