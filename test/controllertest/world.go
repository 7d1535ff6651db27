package controllertest

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gcustom"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/gitrepo"
)

// patience allows for the race detector on a loaded machine.
const patience = 2 * time.Minute

// EverySecond is the shortest interval at which git and forges can be polled.
func EverySecond() *metav1.Duration { return &metav1.Duration{Duration: time.Second} }

// World is one test's namespace, environment and repository.
type World struct {
	*WithT
	Client client.WithWatch
	// Namespace is also the environment's name.
	Namespace   string
	Environment *v1alpha1.TerraformEnvironment
	// Repo starts with a Module in each of the folders app and db.
	Repo *gitrepo.Repository

	t *testing.T
}

// Module is code with one resource, and a variable that has a default.
func Module(value string) string {
	return "variable \"size\" { default = \"small\" }\nresource \"terraform_data\" \"main\" { input = \"" + value + " ${var.size}\" }\n"
}

// New makes a world whose environment has embedded state and asks for no approval. The test then runs in parallel.
func New(t *testing.T) *World {
	t.Helper()
	t.Parallel()
	w := &World{WithT: NewWithT(t), t: t}
	w.SetDefaultEventuallyTimeout(patience)
	w.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	w.Expect(started()).To(Succeed())
	w.Client = server.Client
	w.Namespace = server.Namespace(t)
	w.Repo = gitrepo.New(t, "acme/"+w.Namespace, gitrepo.Files{"app/main.tf": Module("first"), "db/main.tf": Module("first")})
	w.Environment = &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}
	w.Environment.Spec.Allow = v1alpha1.Allow{Namespaces: []string{w.Namespace}, Repositories: []string{"*"}}
	w.Create(w.Environment)
	t.Cleanup(w.retire)
	t.Cleanup(w.explainFailure)
	return w
}

// Create creates an object.
func (w *World) Create(object client.Object) {
	w.t.Helper()
	w.Expect(w.Client.Create(w.t.Context(), object)).To(Succeed())
}

// Delete asks for an object's deletion.
func (w *World) Delete(object client.Object) {
	w.t.Helper()
	w.Expect(w.Client.Delete(w.t.Context(), object)).To(Succeed())
}

// Refresh reads an object again.
func (w *World) Refresh(object client.Object) error {
	// Decoding into the object itself would keep the fields that have since been removed.
	fresh := reflect.New(reflect.TypeOf(object).Elem())
	if err := w.Client.Get(w.t.Context(), client.ObjectKeyFromObject(object), fresh.Interface().(client.Object)); err != nil {
		return err
	}
	reflect.ValueOf(object).Elem().Set(fresh.Elem())
	return nil
}

// Edit patches an object with what change does to it.
func (w *World) Edit(object client.Object, change func()) {
	w.t.Helper()
	patch := client.MergeFrom(object.DeepCopyObject().(client.Object))
	change()
	w.Expect(w.Client.Patch(w.t.Context(), object, patch)).To(Succeed())
}

// Await reads an object again until it matches.
func (w *World) Await(object client.Object, matcher OmegaMatcher) {
	w.t.Helper()
	w.Eventually(func() (client.Object, error) { return object, w.Refresh(object) }).Should(matcher)
}

// AwaitGone waits until an object's finalizers have let it go.
func (w *World) AwaitGone(object client.Object) {
	w.t.Helper()
	w.Eventually(w.Refresh).WithArguments(object).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

// HaveCondition matches an object that has the condition for its present generation, with those words in its message.
func HaveCondition[Reason ~string](kind string, status metav1.ConditionStatus, reason Reason, words ...string) OmegaMatcher {
	return gcustom.MakeMatcher(func(object client.Object) (bool, error) {
		condition := []OmegaMatcher{
			HaveField("Type", kind), HaveField("Status", status), HaveField("Reason", string(reason)),
			HaveField("ObservedGeneration", object.GetGeneration()),
		}
		for _, word := range words {
			condition = append(condition, HaveField("Message", ContainSubstring(word)))
		}
		return HaveField("Status.Conditions", ContainElement(And(condition...))).Match(object)
	}).WithMessage(fmt.Sprintf("have the condition %s=%s, with the reason %s and the words %q", kind, status, reason, words))
}

// BeReady matches an object that is Ready for that reason.
func BeReady(reason string) OmegaMatcher {
	return HaveCondition(v1alpha1.ConditionReady, metav1.ConditionTrue, reason)
}

// BeNotReady matches an object that is not Ready for that reason, with those words in the message.
func BeNotReady[Reason ~string](reason Reason, words ...string) OmegaMatcher {
	return HaveCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, reason, words...)
}

// SystemSecret is a Secret in the manager's namespace, named after the world. It is not created yet.
func (w *World) SystemSecret(data map[string]string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: manager.SystemNamespace, Name: w.Namespace}, StringData: data}
}

// Workspace creates a workspace for the repository's folder of that name, which checks no drift.
func (w *World) Workspace(name string, changes ...func(*v1alpha1.WorkspaceSpec)) *v1alpha1.TerraformWorkspace {
	w.t.Helper()
	ws := &v1alpha1.TerraformWorkspace{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: name},
		Spec: v1alpha1.WorkspaceSpec{
			Environment: w.Environment.Name,
			Source:      v1alpha1.Source{URL: w.Repo.URL, Path: name, Interval: EverySecond()},
			Drift:       v1alpha1.DriftSpec{Action: v1alpha1.DriftIgnore},
		},
	}
	for _, change := range changes {
		change(&ws.Spec)
	}
	w.Create(ws)
	return ws
}

// Apply plays the workspace's next Job, which updates one resource, and waits until the workspace has taken the result.
func (w *World) Apply(ws *v1alpha1.TerraformWorkspace, outputs ...protocol.Output) *Pod {
	w.t.Helper()
	pod := w.NextPod(ws)
	w.Expect(pod.Plan(protocol.Update)).To(Equal(runjob.VerdictApply))
	pod.Apply(outputs...)
	w.AwaitApplied(ws, pod.Run)
	return pod
}

// Approve approves the run's plan in somebody's name.
func (w *World) Approve(run *v1alpha1.TerraformRun, by string) {
	w.t.Helper()
	w.Edit(run, func() { run.Spec.Approval = &v1alpha1.Approval{Plan: v1alpha1.PlanID(run.Status.Plan.ID), By: by} })
}

// AwaitApplied waits until the workspace is Ready, with the run as its last apply.
func (w *World) AwaitApplied(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) {
	w.t.Helper()
	w.Await(ws, And(BeReady(v1alpha1.ReasonApplied), Satisfy(func(ws *v1alpha1.TerraformWorkspace) bool {
		return ws.Status.LastApplied != nil && ws.Status.LastApplied.Is(run)
	})))
}

// AwaitSeen waits until the workspace has reconciled with a commit, as `loam wait` does. After it, a test can say what did not happen.
func (w *World) AwaitSeen(ws *v1alpha1.TerraformWorkspace, commit string) {
	w.t.Helper()
	question := "q" + strings.ToLower(rand.Text())
	w.Edit(ws, func() { metav1.SetMetaDataAnnotation(&ws.ObjectMeta, v1alpha1.WaitAnnotationPrefix+question, commit) })
	w.Await(ws, HaveField("Status.Commits", ContainElement(And(HaveField("Question", question), HaveField("Included", true)))))
}

// Runs lists the workspace's runs, its pull requests' too.
func (w *World) Runs(ws *v1alpha1.TerraformWorkspace) []v1alpha1.TerraformRun {
	w.t.Helper()
	var runs v1alpha1.TerraformRunList
	w.Expect(w.Client.List(w.t.Context(), &runs)).To(Succeed())
	return slices.DeleteFunc(runs.Items, func(run v1alpha1.TerraformRun) bool { return run.WorkspaceKey() != client.ObjectKeyFromObject(ws) })
}

// retire shuts the namespace out of its environment. Otherwise the manager would go on polling the test's closed ports,
// which another test may have by then.
func (w *World) retire() {
	patch := client.MergeFrom(w.Environment.DeepCopy())
	w.Environment.Spec = v1alpha1.EnvironmentSpec{Allow: v1alpha1.Allow{Namespaces: []string{"nobody"}, Repositories: []string{"*"}}}
	w.Expect(client.IgnoreNotFound(w.Client.Patch(context.Background(), w.Environment, patch))).To(Succeed())
}

// explainFailure prints what the manager logged about the world.
func (w *World) explainFailure() {
	if !w.t.Failed() {
		return
	}
	log, err := os.ReadFile(logFile)
	w.Expect(err).NotTo(HaveOccurred())
	for line := range strings.Lines(string(log)) {
		if strings.Contains(line, w.Namespace) {
			w.t.Log(strings.TrimSpace(line))
		}
	}
}
