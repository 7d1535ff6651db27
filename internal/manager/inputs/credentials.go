package inputs

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/git/hostauth"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// Remote is the repository with today's credentials: the source's own first, then the environment's.
func (r *Resolver) Remote(
	ctx context.Context, namespace string, src v1alpha1.Source, env *v1alpha1.TerraformEnvironment,
) (source.Remote, error) {
	remote := source.Remote{URL: src.URL}
	if src.SecretRef != nil {
		url, err := giturl.Parse(src.URL)
		if err != nil {
			return remote, err
		}
		own, err := r.credential(ctx, url.Host, client.ObjectKey{Namespace: namespace, Name: src.SecretRef.Name}, "source.secretRef")
		if err != nil {
			return remote, err
		}
		remote.Credentials = append(remote.Credentials, own)
	}
	shared, err := r.EnvironmentCredentials(ctx, env)
	remote.Credentials = append(remote.Credentials, shared...)
	return remote, err
}

// EnvironmentCredentials reads the Secrets that the environment's credentials name.
func (r *Resolver) EnvironmentCredentials(ctx context.Context, env *v1alpha1.TerraformEnvironment) ([]protocol.HostCredential, error) {
	var all []protocol.HostCredential
	for _, entry := range env.Spec.Credentials {
		key := client.ObjectKey{Namespace: r.Namespace, Name: entry.SecretRef.Name}
		credential, err := r.credential(ctx, entry.Host, key, "the credentials of environment "+env.Name)
		if err != nil {
			return nil, err
		}
		all = append(all, credential)
	}
	return all, nil
}

func (r *Resolver) credential(ctx context.Context, host string, key client.ObjectKey, usedBy string) (protocol.HostCredential, error) {
	data, err := r.read(ctx, key.Namespace, Reference{Kind: Secret, Name: key.Name}, usedBy)
	if err != nil {
		return protocol.HostCredential{}, err
	}
	credential, err := hostauth.FromSecret(host, data)
	if err != nil {
		return credential, problem.New(problem.InvalidCredential, "Secret %s, named in %s: %v", key, usedBy, err)
	}
	return credential, nil
}

// ForgeSecret reads the Secret of one of the environment's forges.
func (r *Resolver) ForgeSecret(ctx context.Context, env *v1alpha1.TerraformEnvironment, forge v1alpha1.Forge) (map[string][]byte, error) {
	return r.read(ctx, r.Namespace, Reference{Kind: Secret, Name: forge.SecretRef.Name}, "the forges of environment "+env.Name)
}
