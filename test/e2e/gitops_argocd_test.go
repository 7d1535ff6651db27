//go:build cluster

package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/argocd"
	. "github.com/loam-operator/loam/test/harness"
)

var (
	refreshCaptures = flag.Bool("argocd.refresh", false, "write the objects that the GitOps tests judge to test/argocd/testdata")

	clusterAddress = regexp.MustCompile(`\b\d+\.\d+\.\d+\.\d+(:\d+)?`)
)

// node is an object in Argo CD's resource tree.
type node struct {
	*World
	kind, name string
}

func workspaceNode(ws *Workspace) node { return node{ws.World, "TerraformWorkspace", ws.Name} }

func runNode(r *Run) node { return node{r.World, "TerraformRun", r.Name} }

func environmentNode(w *World, name string) node { return node{w, "TerraformEnvironment", name} }

func argoSettings(w *World) argocd.Settings {
	settings, err := argocd.Load(ProjectRoot)
	w.Must(err)
	return settings
}

func (n node) read() (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(n.kind))
	return object, Cluster.Get(n.Ctx, client.ObjectKey{Namespace: n.Namespace, Name: n.name}, object)
}

// shows waits until the scripts and kstatus find the live object in one of argocd.States.
func (n node) shows(state string) {
	n.T.Helper()
	n.Expect(argocd.States).To(HaveKey(state))
	settings := argoSettings(n.World)
	var object *unstructured.Unstructured
	n.Eventually(func(g Gomega) {
		var err error
		object, err = n.read()
		g.Expect(err).NotTo(HaveOccurred())
		settings.Expect(g, object, state)
	}).Should(Succeed())
	if *refreshCaptures {
		object.SetManagedFields(nil)
		content, err := yaml.Marshal(object)
		n.Must(err)
		content = clusterAddress.ReplaceAll(content, []byte("host.example.com"))
		n.Must(os.WriteFile(filepath.Join(ProjectRoot, "test", "argocd", "testdata", state+".yaml"), content, 0o644))
	}
}

// click runs an action, and returns the API server's answer to its patch.
func (n node) click(as client.Client, action string, params map[string]any) error {
	n.T.Helper()
	object, err := n.read()
	n.Must(err)
	patch, err := argoSettings(n.World).Patch(object, action, params)
	n.Must(err)
	n.Expect(string(patch)).NotTo(ContainSubstring(`"status"`), "Argo CD would patch the status, which admission refuses")
	return as.Patch(n.Ctx, object, client.RawPatch(types.MergePatchType, patch))
}

// argoServer has the rights of a stock Argo CD's server in the world's namespace, and so lacks approve.
func argoServer(w *World) client.Client {
	w.Kubectl("create", "role", "argocd-server", "--verb=get,patch,delete", "--resource=terraformworkspaces.loam.dev,terraformruns.loam.dev")
	w.Kubectl("create", "rolebinding", "argocd-server", "--role=argocd-server", "--serviceaccount=argocd:argocd-server")
	config := *AdminConfig
	config.Impersonate.UserName = argocd.ServerUser
	server, err := client.New(&config, client.Options{Scheme: Cluster.Scheme(), Mapper: Cluster.RESTMapper()})
	w.Must(err)
	w.Eventually(func() error {
		return client.IgnoreNotFound(server.Get(w.Ctx, client.ObjectKey{Namespace: w.Namespace, Name: "none"}, &v1alpha1.TerraformRun{}))
	}).Should(Succeed())
	return server
}

// argoSync applies a manifest as Argo CD does by default, and returns what kubectl says.
func argoSync(w *World, manifest string, flags ...string) string {
	w.T.Helper()
	file := filepath.Join(w.T.TempDir(), "manifest.yaml")
	w.Must(os.WriteFile(file, []byte(manifest), 0o600))
	return w.Kubectl(append([]string{"apply", "--filename", file}, flags...)...)
}
