package inputs

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

// Kind is a kind of object that holds values.
type Kind string

// The kinds.
const (
	Secret    Kind = "Secret"
	ConfigMap Kind = "ConfigMap"
)

// Reference is a Secret or ConfigMap, or one key of it.
type Reference struct {
	Kind Kind
	Name string
	Key  string
}

// References lists the objects that the workspace reads, for watching them.
func References(ws *v1alpha1.TerraformWorkspace) []Reference {
	all := []Reference{}
	if ref := ws.Spec.Source.SecretRef; ref != nil {
		all = append(all, whole(ref, nil))
	}
	for _, from := range ws.Spec.VariablesFrom {
		if from.WorkspaceOutput == nil {
			all = append(all, variableReference(from))
		}
	}
	for _, from := range ws.Spec.EnvFrom {
		all = append(all, whole(from.SecretRef, from.ConfigMapRef))
	}
	for _, file := range ws.Spec.Files {
		all = append(all, keyed(file.SecretKeyRef, file.ConfigMapKeyRef))
	}
	return all
}

func variableReference(from v1alpha1.VariableSource) Reference {
	return cmp.Or(whole(from.SecretRef, from.ConfigMapRef), keyed(from.SecretKeyRef, from.ConfigMapKeyRef))
}

func whole(secret, configMap *v1alpha1.LocalReference) Reference {
	switch {
	case secret != nil:
		return Reference{Kind: Secret, Name: secret.Name}
	case configMap != nil:
		return Reference{Kind: ConfigMap, Name: configMap.Name}
	}
	return Reference{}
}

func keyed(secret, configMap *v1alpha1.KeyReference) Reference {
	switch {
	case secret != nil:
		return Reference{Secret, secret.Name, secret.Key}
	case configMap != nil:
		return Reference{ConfigMap, configMap.Name, configMap.Key}
	}
	return Reference{}
}

func (ref Reference) describe(key string) string {
	return fmt.Sprintf("%s %q key %q", ref.Kind, ref.Name, key)
}

// read returns the data that ref selects: one key, or all.
func (r *Resolver) read(ctx context.Context, namespace string, ref Reference, usedBy string) (map[string][]byte, error) {
	key := client.ObjectKey{Namespace: namespace, Name: ref.Name}
	data, err := r.data(ctx, ref.Kind, key)
	if apierrors.IsNotFound(err) {
		return nil, problem.New(problem.ValueNotFound, "%s %s, named in %s, does not exist; create it", ref.Kind, key, usedBy)
	}
	if err != nil || ref.Key == "" {
		return data, err
	}
	value, found := data[ref.Key]
	if !found {
		return nil, problem.New(problem.ValueNotFound, "%s %s, named in %s, has no key %q; add it, or name another",
			ref.Kind, key, usedBy, ref.Key)
	}
	return map[string][]byte{ref.Key: value}, nil
}

func (r *Resolver) data(ctx context.Context, kind Kind, key client.ObjectKey) (map[string][]byte, error) {
	if kind == Secret {
		secret := &corev1.Secret{}
		err := r.Live.Get(ctx, key, secret)
		return secret.Data, err
	}
	configMap := &corev1.ConfigMap{}
	err := r.Live.Get(ctx, key, configMap)
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for name, text := range configMap.Data {
		data[name] = []byte(text)
	}
	return data, err
}
