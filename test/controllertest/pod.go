package controllertest

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// Pod stands in for a Job's pod and its runner. It has no engine: the test says what was planned.
type Pod struct {
	Run        *v1alpha1.TerraformRun
	Job        *batchv1.Job
	Assignment protocol.Assignment

	w       *World
	object  *corev1.Pod
	gateway *http.Client
	token   string
	state   stateFile
}

// stateFile is the least that passes for a state.
type stateFile struct {
	Version int    `json:"version"`
	Lineage string `json:"lineage"`
	Serial  int64  `json:"serial"`
}

func (f stateFile) reported() protocol.State {
	return protocol.State{Lineage: f.Lineage, Serial: f.Serial, Resources: int32(min(f.Serial, 1))}
}

// Jobs lists the workspace's Jobs.
func (w *World) Jobs(ws *v1alpha1.TerraformWorkspace) []batchv1.Job {
	w.t.Helper()
	var jobs batchv1.JobList
	labels := client.MatchingLabels{v1alpha1.NamespaceLabel: ws.Namespace, v1alpha1.WorkspaceLabel: ws.Name}
	w.Expect(w.Client.List(w.t.Context(), &jobs, labels)).To(Succeed())
	return jobs.Items
}

// NextPod waits for a Job of the workspace that has no pod, starts one, and takes its assignment.
func (w *World) NextPod(ws *v1alpha1.TerraformWorkspace) *Pod {
	w.t.Helper()
	p := &Pod{w: w}
	w.Eventually(func() bool { return p.findJob(ws) }).Should(BeTrue(), "workspace %s got no new Job", ws.Name)
	p.object = &corev1.Pod{ObjectMeta: p.Job.Spec.Template.ObjectMeta, Spec: p.Job.Spec.Template.Spec}
	p.object.Namespace = manager.RunsNamespace
	p.object.GenerateName = p.Job.Name + "-"
	p.object.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(p.Job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	w.Create(p.object)
	p.connect()
	p.Assignment = p.receive[protocol.Assignment](http.MethodGet, protocol.AssignmentRoute, nil)
	p.state = p.receive[stateFile](http.MethodGet, protocol.StateRoute, nil)
	return p
}

func (p *Pod) findJob(ws *v1alpha1.TerraformWorkspace) bool {
	for _, run := range p.w.Runs(ws) {
		wanted := run.Status.Job
		if !run.Status.Phase.HasJob() || wanted == nil || wanted.PodUID != "" {
			continue
		}
		p.Run = &run
		p.Job = &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: manager.RunsNamespace, Name: wanted.Name}}
		return p.w.Refresh(p.Job) == nil
	}
	return false
}

// connect uses what a real pod has: the authority in its environment, and a token that is bound to it.
func (p *Pod) connect() {
	p.w.t.Helper()
	roots := x509.NewCertPool()
	for _, variable := range p.object.Spec.Containers[0].Env {
		if variable.Name == protocol.EnvGatewayCA {
			roots.AppendCertsFromPEM([]byte(variable.Value))
		}
	}
	trust := &tls.Config{RootCAs: roots, ServerName: "loam-gateway." + manager.SystemNamespace + ".svc"}
	p.gateway = &http.Client{Transport: &http.Transport{TLSClientConfig: trust}}
	p.w.t.Cleanup(p.gateway.CloseIdleConnections)

	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		Audiences:      []string{protocol.Audience},
		BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: p.object.Name, UID: p.object.UID},
	}}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: p.object.Namespace, Name: p.object.Spec.ServiceAccountName}}
	p.w.Expect(p.w.Client.SubResource("token").Create(p.w.t.Context(), account, request)).To(Succeed())
	p.token = request.Status.Token
}

// Plan reports a plan that does one thing to terraform_data.main, and returns the gate's verdict.
// Like a runner, it then stores the plan's text, and the plan itself if that must wait.
func (p *Pod) Plan(action protocol.Action) runjob.Verdict {
	p.w.t.Helper()
	const address = "terraform_data.main"
	p.store(protocol.PlanJSON, fmt.Sprintf(
		`{"format_version":"1.2","resource_changes":[{"address":%q,"type":"terraform_data","change":{"actions":[%q]}}]}`, address, action))
	report := protocol.PlanReport{
		Format: "1.2", HasChanges: true, State: p.state.reported(), Digest: p.Run.Name,
		Changes: []protocol.Change{{Address: address, Action: action}},
	}
	verdict := p.receive[protocol.PlanReply](http.MethodPost, protocol.PlanRoute, p.encode(report)).Verdict
	p.store(protocol.PlanText, fmt.Sprintf("%s: %s, planned by %s", address, action, p.Run.Name))
	if verdict == runjob.VerdictStore {
		p.store(protocol.PlanArchive, "the plan of "+p.Run.Name)
	}
	return verdict
}

// HeldPlan reads the plan that the run's first Job stored.
func (p *Pod) HeldPlan() string {
	p.w.t.Helper()
	return string(p.call(http.MethodGet, protocol.ArtifactRoute+string(protocol.PlanArchive), nil))
}

// Apply writes the next state, and ends the pod with success.
func (p *Pod) Apply(outputs ...protocol.Output) {
	p.w.t.Helper()
	p.state = stateFile{Version: 4, Lineage: p.Run.Spec.Workspace, Serial: p.state.Serial + 1}
	p.call(http.MethodPut, protocol.StateRoute, p.encode(p.state))
	p.end(protocol.Result{Outputs: outputs})
}

// Finish ends the pod with success, having applied nothing.
func (p *Pod) Finish() {
	p.w.t.Helper()
	p.end(protocol.Result{})
}

// Fail ends the pod with a problem.
func (p *Pod) Fail(failure *problem.Problem) {
	p.w.t.Helper()
	p.end(protocol.Result{Problem: failure})
}

// Exit ends the runner's container without a word to the gateway. The code and the reason are those that a kubelet would report.
func (p *Pod) Exit(code int32, reason string) {
	p.w.t.Helper()
	patch := client.MergeFrom(p.object.DeepCopy())
	p.object.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name:  p.object.Spec.Containers[0].Name,
		State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason}},
	}}
	p.w.Expect(p.w.Client.Status().Patch(p.w.t.Context(), p.object, patch)).To(Succeed())
}

func (p *Pod) end(result protocol.Result) {
	p.w.t.Helper()
	result.State = new(p.state.reported())
	p.call(http.MethodPost, protocol.ResultRoute, p.encode(result))
	p.Exit(0, "Completed")
}

func (p *Pod) store(artifact protocol.Artifact, content string) {
	p.w.t.Helper()
	p.call(http.MethodPut, protocol.ArtifactRoute+string(artifact), []byte(content))
}

func (p *Pod) encode[T any](value T) []byte {
	p.w.t.Helper()
	encoded, err := json.Marshal(value)
	p.w.Expect(err).NotTo(HaveOccurred())
	return encoded
}

func (p *Pod) receive[T any](method, route string, body []byte) (reply T) {
	p.w.t.Helper()
	if answer := p.call(method, route, body); len(answer) > 0 {
		p.w.Expect(json.Unmarshal(answer, &reply)).To(Succeed())
	}
	return reply
}

// call tries again after a 5xx or a broken connection, as a runner does.
func (p *Pod) call(method, route string, body []byte) (answer []byte) {
	p.w.t.Helper()
	url := "https://" + gatewayAddress + protocol.RunPath(client.ObjectKeyFromObject(p.Run).String()) + route
	var status int
	p.w.Eventually(func(g Gomega) {
		request, err := http.NewRequestWithContext(p.w.t.Context(), method, url, bytes.NewReader(body))
		g.Expect(err).NotTo(HaveOccurred())
		request.Header.Set("Authorization", "Bearer "+p.token)
		response, err := p.gateway.Do(request)
		g.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		status = response.StatusCode
		answer, err = io.ReadAll(response.Body)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(status).To(BeNumerically("<", http.StatusInternalServerError), "%s %s: %s", method, route, answer)
	}).Should(Succeed())
	p.w.Expect(status).To(BeNumerically("<", http.StatusMultipleChoices), "%s %s: %s", method, route, answer)
	return answer
}
