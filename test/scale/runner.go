package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/apiserver"
)

// servedJob says when a workspace's Job appeared, and when its runner began to send the result.
type servedJob struct {
	workspace       string
	seen, reporting time.Time
}

// runner plays the Job controller, the kubelet, the garbage collector and a runner whose engine takes no time.
type runner struct {
	client client.Client

	mutex   sync.Mutex
	started int
	served  []servedJob
}

func startRunner(ctx context.Context, api *apiserver.Server, fail context.CancelCauseFunc) (*runner, error) {
	r := &runner{client: api.Client}
	informers, err := cache.New(api.Config, cache.Options{})
	if err != nil {
		return nil, err
	}
	jobs, err := informers.GetInformer(ctx, &batchv1.Job{})
	if err != nil {
		return nil, err
	}
	_, err = jobs.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: func(object any) {
		go func() {
			job := object.(*batchv1.Job)
			if err := r.serve(ctx, job.DeepCopy()); err != nil {
				fail(fmt.Errorf("serving the Job %s: %w", job.Name, err))
			}
		}()
	}})
	go func() { fail(informers.Start(ctx)) }()
	return r, err
}

// jobs is how many Jobs have appeared, and those that were served, in the order of their ends.
func (r *runner) jobs() (int, []servedJob) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.started, r.served
}

func (r *runner) serve(ctx context.Context, job *batchv1.Job) error {
	served := servedJob{workspace: job.Labels[v1alpha1.WorkspaceLabel], seen: time.Now()}
	r.mutex.Lock()
	r.started++
	r.mutex.Unlock()

	pod := &corev1.Pod{ObjectMeta: job.Spec.Template.ObjectMeta, Spec: job.Spec.Template.Spec}
	pod.Namespace, pod.GenerateName = job.Namespace, job.Name+"-"
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	if err := r.client.Create(ctx, pod); err != nil {
		return err
	}
	gateway, err := r.connect(ctx, pod)
	if err != nil {
		return err
	}
	defer gateway.client.CloseIdleConnections()
	result, err := gateway.apply(served.workspace)
	if err != nil {
		return err
	}
	served.reporting = time.Now()
	if err := errors.Join(gateway.call(http.MethodPost, protocol.ResultRoute, result, nil), r.client.Delete(ctx, pod)); err != nil {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.served = append(r.served, served)
	return nil
}

// session is one pod's connection to the gateway.
type session struct {
	client     *http.Client
	run, token string
}

// connect uses what the pod would have: its environment, and a token that is bound to it.
func (r *runner) connect(ctx context.Context, pod *corev1.Pod) (session, error) {
	env := map[string]string{}
	for _, variable := range pod.Spec.Containers[0].Env {
		env[variable.Name] = variable.Value
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(env[protocol.EnvGatewayCA]))
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		Audiences:      []string{protocol.Audience},
		BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
	}}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Spec.ServiceAccountName}}
	err := r.client.SubResource("token").Create(ctx, account, token)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "loam-gateway.loam-system.svc"}}
	return session{client: &http.Client{Transport: transport}, run: env[protocol.EnvRun], token: token.Status.Token}, err
}

func (s session) call(method, route string, body, reply any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, "https://"+gatewayAddress+protocol.RunPath(s.run)+route, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	answer, err := send(s.client, request)
	if err != nil || reply == nil || len(answer) == 0 {
		return err
	}
	return json.Unmarshal(answer, reply)
}

// stateFile is the least that passes for a state.
type stateFile struct {
	Version int    `json:"version"`
	Lineage string `json:"lineage"`
	Serial  int64  `json:"serial"`
}

func (f stateFile) version() protocol.State {
	return protocol.State{Lineage: f.Lineage, Serial: f.Serial, Resources: int32(min(f.Serial, 1))}
}

// outputs change with each apply, so that each runs the dependants.
func (f stateFile) outputs() []protocol.Output {
	return []protocol.Output{{Name: "id", Value: fmt.Appendf(nil, `"%s-%d"`, f.Lineage, f.Serial)}}
}

// apply plans one change, and writes the next state once the gate has opened.
func (s session) apply(workspace string) (protocol.Result, error) {
	var (
		assignment protocol.Assignment
		state      stateFile
		reply      protocol.PlanReply
	)
	if err := errors.Join(
		s.call(http.MethodGet, protocol.AssignmentRoute, nil, &assignment),
		s.call(http.MethodGet, protocol.StateRoute, nil, &state),
	); err != nil {
		return protocol.Result{}, err
	}
	plan := protocol.PlanReport{
		Format: "1.2", HasChanges: true, State: state.version(), Digest: s.run,
		Changes: []protocol.Change{{Address: "module.service.terraform_data.main", Action: protocol.Update}},
	}
	if err := s.call(http.MethodPost, protocol.PlanRoute, plan, &reply); err != nil {
		return protocol.Result{}, err
	}
	if assignment.Task != runjob.TaskPlan || reply.Verdict != runjob.VerdictApply {
		return protocol.Result{}, fmt.Errorf("the task is %s and the verdict %s, where Plan and Apply were expected",
			assignment.Task, reply.Verdict)
	}
	state = stateFile{Version: 4, Lineage: workspace, Serial: state.Serial + 1}
	return protocol.Result{State: new(state.version()), Outputs: state.outputs()}, s.call(http.MethodPut, protocol.StateRoute, state, nil)
}
