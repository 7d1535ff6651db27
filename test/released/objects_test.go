package released

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/apiserver"
)

const samples = "testdata/499bdae"

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

// retired matches the one field that is dropped. It said whether the gate had read the whole plan, which it always does.
var retired = regexp.MustCompile(`(?m)^ +detailed: true\n`)

// read fails on a field that today's type lacks.
func read[T any](t *testing.T, file string) T {
	t.Helper()
	g := NewWithT(t)
	content, err := os.ReadFile(filepath.Join(samples, file))
	g.Expect(err).NotTo(HaveOccurred())
	var value T
	g.Expect(yaml.UnmarshalStrict(retired.ReplaceAll(content, nil), &value)).To(Succeed())
	return value
}

func create(t *testing.T, object client.Object) {
	t.Helper()
	g := NewWithT(t)
	if name := object.GetNamespace(); name != "" {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
		g.Expect(client.IgnoreAlreadyExists(server.Client.Create(t.Context(), namespace))).To(Succeed())
	}
	object.SetResourceVersion("")
	g.Expect(server.Client.Create(t.Context(), object)).To(Succeed())
}

// expectKept has the API server validate and prune each object by today's CRDs.
func expectKept[T any, P interface {
	*T
	client.Object
}](t *testing.T, objects []T) {
	g := NewWithT(t)
	g.Expect(objects).NotTo(BeEmpty())
	for i := range objects {
		released := P(&objects[i])
		created, stored := released.DeepCopyObject().(P), released.DeepCopyObject().(P)
		create(t, created)
		stored.SetUID(created.GetUID())
		stored.SetResourceVersion(created.GetResourceVersion())
		g.Expect(server.Client.Status().Update(t.Context(), stored)).To(Succeed())

		found := P(new(T))
		g.Expect(server.Client.Get(t.Context(), client.ObjectKeyFromObject(released), found)).To(Succeed())
		g.Expect(specAndStatus(g, found)).To(MatchYAML(specAndStatus(g, released)), released.GetName())
	}
}

func specAndStatus(g Gomega, object client.Object) []byte {
	var parts struct {
		Spec   json.RawMessage `json:"spec"`
		Status json.RawMessage `json:"status"`
	}
	whole, err := json.Marshal(object)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(whole, &parts)).To(Succeed())
	kept, err := json.Marshal(parts)
	g.Expect(err).NotTo(HaveOccurred())
	return kept
}

func TestObjectsKeepTheirSpecAndStatus(t *testing.T) {
	expectKept(t, read[v1alpha1.TerraformEnvironmentList](t, "environments.yaml").Items)
	expectKept(t, read[v1alpha1.TerraformWorkspaceList](t, "workspaces.yaml").Items)
	expectKept(t, read[v1alpha1.TerraformRunList](t, "runs.yaml").Items)
	expectKept(t, read[v1alpha1.TerraformPullRequestList](t, "requests.yaml").Items)
}
