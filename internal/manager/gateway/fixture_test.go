package gateway

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/storage/state"
	"github.com/loam-operator/loam/internal/storage/store"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/test/apiserver"
)

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

// fixture is a gateway, and a run that is planning in the Job "own".
type fixture struct {
	*WithT
	t         *testing.T
	namespace string
	gateway   *Gateway
	run       *v1alpha1.TerraformRun
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{WithT: NewWithT(t), t: t, namespace: server.Namespace(t)}
	blobs := store.NewSecrets(server.Client, f.namespace)
	f.gateway = &Gateway{
		Live: server.Client, Cache: server.Client, Pods: NewPodReviewer(server.Client, f.namespace),
		Resolver: &inputs.Resolver{Digest: names.Digest}, Records: records.Records{Store: blobs}, State: state.Embedded{Store: blobs},
		Budget: store.NewBudget(blobs, 1<<30), Jobs: job.Config{Namespace: f.namespace},
	}
	f.run = &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "web-1"},
		Spec:       v1alpha1.RunSpec{Workspace: "web", Operation: v1alpha1.OperationApply},
	}
	f.Expect(server.Client.Create(t.Context(), f.run)).To(Succeed())
	f.edit(func(status *v1alpha1.RunStatus) {
		status.Phase = v1alpha1.PhasePlanning
		status.Inputs = &v1alpha1.RunInputs{WorkspaceUID: "web", State: v1alpha1.StateStatus{Location: "embedded://" + f.namespace + "/web"}}
		status.Job = &v1alpha1.RunJob{Name: "own", Task: runjob.TaskPlan, RequestedAt: metav1.Now(), Deadline: metav1.Now()}
	})
	return f
}

func (f *fixture) status() v1alpha1.RunStatus {
	f.Expect(server.Client.Get(f.t.Context(), client.ObjectKeyFromObject(f.run), f.run)).To(Succeed())
	return f.run.Status
}

func (f *fixture) edit(change func(*v1alpha1.RunStatus)) {
	f.status()
	change(&f.run.Status)
	f.Expect(server.Client.Status().Update(f.t.Context(), f.run)).To(Succeed())
}

// token makes a pod of that Job, and has the API server issue a token that is bound to it.
func (f *fixture) token(namespace, job, audience string) string {
	ctx := f.t.Context()
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "runner"}}
	f.Expect(client.IgnoreAlreadyExists(server.Client.Create(ctx, account))).To(Succeed())
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: job + "-", OwnerReferences: []metav1.OwnerReference{
			{APIVersion: "batch/v1", Kind: "Job", Name: job, UID: "job", Controller: new(true)},
		}},
		Spec: corev1.PodSpec{ServiceAccountName: account.Name, Containers: []corev1.Container{{Name: "runner", Image: "runner"}}},
	}
	f.Expect(server.Client.Create(ctx, pod)).To(Succeed())
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		Audiences:      []string{audience},
		BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
	}}
	f.Expect(server.Client.SubResource("token").Create(ctx, account, request)).To(Succeed())
	return request.Status.Token
}

func (f *fixture) ownToken() string { return f.token(f.namespace, "own", protocol.Audience) }

func (f *fixture) call(token, method, route, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(f.t.Context(), method, protocol.RunPath(f.namespace+"/web-1")+route, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	response := httptest.NewRecorder()
	f.gateway.Handler().ServeHTTP(response, request)
	return response
}

func encoded[T any](f *fixture, report T) string {
	data, err := json.Marshal(report)
	f.Expect(err).NotTo(HaveOccurred())
	return string(data)
}
