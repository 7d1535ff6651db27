// Package client reads and steers workspaces and runs as a person, with that person's kubeconfig. The CLI and the dashboard share it.
package client

import (
	"cmp"
	"context"
	"errors"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Caller is a person's access to a cluster. The zero value uses the default kubeconfig.
type Caller struct {
	// Kubeconfig and Overrides are what kubectl's flags set.
	Kubeconfig string
	Overrides  clientcmd.ConfigOverrides
	// Cluster, if set, takes the place of the kubeconfig's cluster and user.
	Cluster *rest.Config

	connect    sync.Once
	client     client.WithWatch
	connectErr error
}

func (c *Caller) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.Kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &c.Overrides)
}

// Config says how to reach the cluster as the caller.
func (c *Caller) Config() (*rest.Config, error) {
	if c.Cluster != nil {
		return rest.CopyConfig(c.Cluster), nil
	}
	return c.loader().ClientConfig()
}

// Client acts as the caller. It has no cache, and knows Loam's kinds, Kubernetes' own and CRDs.
func (c *Caller) Client() (client.WithWatch, error) {
	c.connect.Do(func() { c.client, c.connectErr = c.newClient() })
	return c.client, c.connectErr
}

func (c *Caller) newClient() (client.WithWatch, error) {
	config, err := c.Config()
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	return client.NewWithWatch(config, client.Options{Scheme: scheme})
}

// Namespace is that of --namespace, else the context's, else "default".
func (c *Caller) Namespace() string {
	if c.Overrides.Context.Namespace != "" {
		return c.Overrides.Context.Namespace
	}
	namespace, _, _ := c.loader().Namespace() // Client reports a broken kubeconfig.
	return cmp.Or(namespace, metav1.NamespaceDefault)
}

// User is the caller's name, as the API server sees it.
func (c *Caller) User(ctx context.Context) (string, error) {
	cluster, err := c.Client()
	if err != nil {
		return "", err
	}
	review := &authenticationv1.SelfSubjectReview{}
	err = cluster.Create(ctx, review)
	return review.Status.UserInfo.Username, err
}

// Get reads an object as the caller.
func (c *Caller) Get(ctx context.Context, key client.ObjectKey, object client.Object) error {
	cluster, err := c.Client()
	if err != nil {
		return err
	}
	return cluster.Get(ctx, key, object)
}
