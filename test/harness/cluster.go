package harness

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/testbed/control"
)

const (
	SystemNamespace = "loam-system"
	RunsNamespace   = "loam-runs"
	PollInterval    = 100 * time.Millisecond
)

var (
	AdminConfig *rest.Config
	Cluster     client.Client
	podsAPI     *corev1client.CoreV1Client
	Testbed     control.Client
	WaitTimeout time.Duration
)

// Main connects to the local cluster and runs the tests. Each package that uses the harness calls it from TestMain.
func Main(m *testing.M) {
	if err := connect(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot connect to the local cluster:", err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func connect() error {
	// Without the demo's variables, KUBECONFIG may well name a real cluster.
	for _, name := range []string{"KUBECONFIG", "DEMO_GIT_DIR", "DEMO_GIT_URL", "DEMO_AWS_URL", "DEMO_CONTROL_URL"} {
		if os.Getenv(name) == "" {
			return fmt.Errorf("%s is not set; run these tests through make", name)
		}
	}
	log.SetLogger(logr.Discard())
	Testbed.URL = os.Getenv("DEMO_CONTROL_URL")
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return err
	}
	config.QPS = -1
	AdminConfig = config
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	if WaitTimeout, err = time.ParseDuration(cmp.Or(os.Getenv("E2E_PATIENCE"), "2m")); err != nil {
		return fmt.Errorf("E2E_PATIENCE: %w", err)
	}
	if podsAPI, err = corev1client.NewForConfig(config); err != nil {
		return err
	}
	Cluster, err = client.New(config, client.Options{Scheme: scheme})
	return err
}

// DemoEnv is the value of one of the local cluster's variables, without its DEMO_.
func (w *World) DemoEnv(name string) string {
	w.T.Helper()
	value := os.Getenv("DEMO_" + name)
	w.Expect(value).NotTo(BeEmpty(), "DEMO_%s is not set", name)
	return value
}

// DemoFile is the content of the file that such a variable names.
func (w *World) DemoFile(name string) string {
	w.T.Helper()
	content, err := os.ReadFile(w.DemoEnv(name))
	w.Must(err)
	return string(content)
}

const (
	ProjectRoot   = "../.."
	ClusterScript = "hack/cluster.sh"
)

func (w *World) Kubectl(args ...string) string {
	w.T.Helper()
	return w.Exec(ProjectRoot, "kubectl", append([]string{"--namespace", w.Namespace}, args...)...)
}
