package dashboard

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/test/apiserver"
)

const (
	planID   = "3f9c2a71d0b4"
	patience = 2 * time.Minute
)

var (
	cluster  apiserver.Server
	awaiting = conditions.Summary{Health: conditions.Waiting, Reason: v1alpha1.ReasonAwaitingApproval}
)

func TestMain(m *testing.M) { apiserver.Main(m, &cluster) }

type fixture struct {
	*WithT
	t         testing.TB
	namespace string
	server    *Server
}

func newFixture(t testing.TB) *fixture {
	return &fixture{WithT: NewWithT(t), t: t, namespace: cluster.Namespace(t)}
}

// serve starts a dashboard of the fixture's namespace, as the administrator.
func (f *fixture) serve() {
	caller := &client.Caller{Cluster: cluster.Config}
	caller.Overrides.Context.Namespace = f.namespace
	f.serveFor(caller)
}

func (f *fixture) serveFor(caller *client.Caller) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.Expect(err).To(Succeed())
	server, err := New(f.t.Context(), caller, listener)
	f.Expect(err).To(Succeed())
	ended := make(chan error)
	go func() { ended <- server.Serve(f.t.Context()) }()
	f.t.Cleanup(func() { f.Expect(<-ended).To(Succeed()) })
	f.server = server
}

func (f *fixture) manifest(name, path, environment string) *v1alpha1.TerraformWorkspace {
	return &v1alpha1.TerraformWorkspace{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name},
		Spec: v1alpha1.WorkspaceSpec{
			Environment: environment, Source: v1alpha1.Source{URL: "https://git.example.com/acme/infra.git", Path: path},
		},
	}
}

func (f *fixture) create(object ctrlclient.Object) {
	f.Expect(cluster.Client.Create(f.t.Context(), object)).To(Succeed())
}

// waitingRun makes the first run of a workspace, with a plan at the gate and an empty log.
func (f *fixture) waitingRun(plan string) (run *v1alpha1.TerraformRun, log *corev1.ConfigMap) {
	return f.waitingRunOf("app-1", plan, v1alpha1.Plan{ID: planID})
}

func (f *fixture) waitingRunOf(name, planText string, plan v1alpha1.Plan) (run *v1alpha1.TerraformRun, log *corev1.ConfigMap) {
	const workspace = "app"
	plan.Time = metav1.Now()
	run = &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name},
		Spec:       v1alpha1.RunSpec{Workspace: workspace, Operation: v1alpha1.OperationApply},
	}
	f.create(run)
	text := func(key, content string) *corev1.ConfigMap {
		configMap := &corev1.ConfigMap{Data: map[string]string{key: content}, ObjectMeta: metav1.ObjectMeta{
			Namespace: f.namespace, GenerateName: run.Name + "-" + key, Labels: map[string]string{v1alpha1.WorkspaceLabel: workspace},
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(run, v1alpha1.GroupVersion.WithKind("TerraformRun"))},
		}}
		f.create(configMap)
		return configMap
	}
	log = text("log", "")
	run.Status = v1alpha1.RunStatus{
		Phase: v1alpha1.PhaseAwaitingApproval, Plan: &plan,
		PlanConfigMap: text("plan", planText).Name, LogConfigMap: log.Name,
	}
	conditions.Summarise(&run.Status.Conditions, run.Generation, awaiting)
	f.Expect(cluster.Client.Status().Update(f.t.Context(), run)).To(Succeed())
	return run, log
}

// request is one that the page would make.
func (f *fixture) request(method, path, body string) *http.Request {
	ctx, cancel := context.WithTimeout(f.t.Context(), patience)
	f.t.Cleanup(cancel)
	r, err := http.NewRequestWithContext(ctx, method, f.server.guard.origin()+path, strings.NewReader(body))
	f.Expect(err).To(Succeed())
	r.Header.Set("Origin", f.server.guard.origin())
	r.Header.Set("Authorization", "Bearer "+f.server.guard.key)
	return r
}

func (f *fixture) send(r *http.Request) (code int, body string) {
	response, err := http.DefaultClient.Do(r)
	f.Expect(err).To(Succeed())
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	f.Expect(err).To(Succeed())
	return response.StatusCode, string(content)
}

// listen opens the stream, and returns a function that reads it up to the first update that matches.
func (f *fixture) listen(query string) func(OmegaMatcher) update {
	response, err := http.DefaultClient.Do(f.request(http.MethodGet, "/api/stream?"+query, ""))
	f.Expect(err).To(Succeed())
	f.t.Cleanup(func() { _ = response.Body.Close() })
	decoder := json.NewDecoder(response.Body)
	return func(wanted OmegaMatcher) update {
		f.t.Helper()
		for {
			var next update
			f.Expect(decoder.Decode(&next)).To(Succeed())
			if matches, _ := wanted.Match(next); matches {
				return next
			}
		}
	}
}
