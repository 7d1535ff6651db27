// Package apiserver starts a real Kubernetes API server with Loam's CRDs, for tests. It has no controllers and no nodes.
package apiserver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8sruntime "k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/tools"
)

// patience allows for a loaded machine.
const patience = 3 * time.Minute

// Server is an API server, with an administrator's access to it.
type Server struct {
	Config *rest.Config
	// Client has no cache, and knows Kubernetes' kinds and Loam's.
	Client client.WithWatch

	environment *envtest.Environment
}

// Main is the body of a TestMain. It runs the tests with server started, and exits.
func Main(m *testing.M, server *Server) {
	log.SetLogger(logr.Discard())
	code := 1
	err := server.Start()
	if err == nil {
		code = m.Run()
	}
	if err = errors.Join(err, server.Stop()); err != nil {
		fmt.Fprintln(os.Stderr, "the test API server:", err)
		code = 1
	}
	os.Exit(code)
}

// Start starts the server and fills in s. Call Stop even if it fails.
func (s *Server) Start() error {
	controlPlane, err := findControlPlane()
	if err != nil {
		return err
	}
	_, thisFile, _, _ := runtime.Caller(0)
	s.environment = &envtest.Environment{
		ControlPlane:             controlPlane,
		CRDDirectoryPaths:        []string{filepath.Join(filepath.Dir(thisFile), "..", "..", "config", "crd", "bases")},
		ErrorIfCRDPathMissing:    true,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
	}
	// Without these the server needs a default route.
	s.environment.ControlPlane.GetAPIServer().Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")

	scheme := k8sruntime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	if s.Config, err = s.environment.Start(); err != nil {
		return err
	}
	s.Client, err = client.NewWithWatch(s.Config, client.Options{Scheme: scheme})
	return err
}

func findControlPlane() (envtest.ControlPlane, error) {
	apiServer, apiServerErr := tools.Find("kube-apiserver")
	etcd, etcdErr := tools.Find("etcd")
	found := envtest.ControlPlane{APIServer: &envtest.APIServer{Path: apiServer}, Etcd: &envtest.Etcd{Path: etcd}}
	return found, errors.Join(apiServerErr, etcdErr)
}

// Stop ends the server and removes its data.
func (s *Server) Stop() error {
	if s.environment == nil {
		return nil
	}
	return s.environment.Stop()
}

// Namespace creates a namespace for one test, and returns its name.
func (s *Server) Namespace(t testing.TB) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if err := s.Client.Create(t.Context(), namespace); err != nil {
		t.Fatal(err)
	}
	return namespace.Name
}
