// Package session is what all commands share: the streams, the caller's cluster, and the ways to read and steer a run.
package session

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/spf13/pflag"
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

// Session is one call of the program. Results go to Out; progress, questions and warnings go to Err.
type Session struct {
	In       io.Reader
	Out, Err io.Writer
	// Interrupted, which may be nil, ends the wait for an answer.
	Interrupted <-chan struct{}

	// Kubeconfig and Overrides are what kubectl's flags set.
	Kubeconfig string
	Overrides  clientcmd.ConfigOverrides
	// Cluster, if set, takes the place of the kubeconfig's cluster and user.
	Cluster *rest.Config

	connect    sync.Once
	client     client.WithWatch
	connectErr error
	answers    *bufio.Reader
}

// AddFlags adds kubectl's flags for choosing a cluster, a user and a namespace.
func (s *Session) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.Kubeconfig, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&s.Overrides, flags, names)
}

func (s *Session) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = s.Kubeconfig
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &s.Overrides)
}

// Config says how to reach the cluster as the caller.
func (s *Session) Config() (*rest.Config, error) {
	if s.Cluster != nil {
		return rest.CopyConfig(s.Cluster), nil
	}
	return s.loader().ClientConfig()
}

// Client acts as the caller. It has no cache, and knows Loam's kinds, Kubernetes' own and CRDs.
func (s *Session) Client() (client.WithWatch, error) {
	s.connect.Do(func() { s.client, s.connectErr = s.newClient() })
	return s.client, s.connectErr
}

func (s *Session) newClient() (client.WithWatch, error) {
	config, err := s.Config()
	if err != nil {
		return nil, err
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	return client.NewWithWatch(config, client.Options{Scheme: scheme})
}

// Namespace is that of --namespace, else the context's, else "default".
func (s *Session) Namespace() string {
	if s.Overrides.Context.Namespace != "" {
		return s.Overrides.Context.Namespace
	}
	namespace, _, _ := s.loader().Namespace() // Client reports a broken kubeconfig.
	return cmp.Or(namespace, metav1.NamespaceDefault)
}

// User is the caller's name, as the API server sees it.
func (s *Session) User(ctx context.Context) (string, error) {
	c, err := s.Client()
	if err != nil {
		return "", err
	}
	review := &authenticationv1.SelfSubjectReview{}
	err = c.Create(ctx, review)
	return review.Status.UserInfo.Username, err
}

// Get reads an object as the caller.
func (s *Session) Get(ctx context.Context, key client.ObjectKey, object client.Object) error {
	c, err := s.Client()
	if err != nil {
		return err
	}
	return c.Get(ctx, key, object)
}
