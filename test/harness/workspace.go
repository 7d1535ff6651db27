package harness

import (
	"crypto/rand"
	"fmt"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

// Workspace names a TerraformWorkspace. It caches nothing: each method asks the API server.
type Workspace struct {
	*World
	Name string
}

// Workspace applies the repository's folder of that name in the local environment, unless changes say otherwise.
func (w *World) Workspace(name string, changes ...func(*Spec)) *Workspace {
	w.T.Helper()
	w.Create(w.Manifest(name, changes...))
	return &Workspace{w, name}
}

func (w *World) Manifest(name string, changes ...func(*Spec)) *v1alpha1.TerraformWorkspace {
	made := &v1alpha1.TerraformWorkspace{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "TerraformWorkspace"},
		ObjectMeta: w.Meta(name),
		Spec:       Spec{Environment: w.LocalEnv, Source: v1alpha1.Source{URL: w.Repo.URL(), Path: name}},
	}
	for _, change := range changes {
		change(&made.Spec)
	}
	return made
}

func (ws *Workspace) Object() *v1alpha1.TerraformWorkspace {
	ws.T.Helper()
	object, err := Get[v1alpha1.TerraformWorkspace](ws.World, ws.Name)
	ws.Must(err)
	return object
}

func (ws *Workspace) Status() Status { return ws.Object().Status }

func (ws *Workspace) Edit(changes ...func(*Spec)) {
	ws.T.Helper()
	object := ws.Object()
	ws.Update(object, func() {
		for _, change := range changes {
			change(&object.Spec)
		}
	})
}

// Reconcile asks for one fetch and one run, and waits until the request was taken up.
func (ws *Workspace) Reconcile() {
	ws.T.Helper()
	object := ws.Object()
	request := rand.Text()
	ws.Update(object, func() { metav1.SetMetaDataAnnotation(&object.ObjectMeta, v1alpha1.ReconcileAnnotation, request) })
	ws.Wait("the request to be handled", func(s Status) bool { return s.LastHandledReconcile == request })
}

// Delete waits until the workspace is gone.
func (ws *Workspace) Delete() {
	ws.T.Helper()
	ws.BeginDeletion()
	ws.WaitDeleted()
}

func (ws *Workspace) BeginDeletion(options ...client.DeleteOption) {
	ws.T.Helper()
	ws.Must(Cluster.Delete(ws.Ctx, ws.Object(), options...))
}

func (ws *Workspace) WaitDeleted() {
	ws.T.Helper()
	ws.Eventually(func() error {
		_, err := Get[v1alpha1.TerraformWorkspace](ws.World, ws.Name)
		return err
	}).Should(MatchError(ContainSubstring("not found")), ws.Name)
}

// Wait returns the first status that describes the current spec and is as wanted.
func (ws *Workspace) Wait(what string, wanted func(Status) bool) Status {
	ws.T.Helper()
	var last Status
	ws.Eventually(func() bool {
		object := ws.Object()
		last = object.Status
		return last.ObservedGeneration == object.Generation && wanted(last)
	}).Should(BeTrue(), func() string {
		return fmt.Sprintf("%s waited for %s; it has %s: %s", ws.Name, what, Ready(last).Reason, Ready(last).Message)
	})
	return last
}

func (ws *Workspace) WaitReady() Status {
	ws.T.Helper()
	return ws.Wait("Ready", IsReady)
}

// WaitApplied waits for Ready at a commit.
func (ws *Workspace) WaitApplied(commit string) Status {
	ws.T.Helper()
	return ws.Wait("Ready at "+commit, func(s Status) bool { return IsReady(s) && s.LastApplied.Commit == commit })
}

// WaitNextRun waits for Ready through a later run than the one in before.
func (ws *Workspace) WaitNextRun(before Status) Status {
	ws.T.Helper()
	return ws.Wait("another run", func(s Status) bool { return IsReady(s) && s.LastApplied.UID != before.LastApplied.UID })
}

func (ws *Workspace) WaitReason(reason problem.Reason) Status {
	ws.T.Helper()
	return ws.Wait(string(reason), func(s Status) bool {
		return Ready(s).Status == metav1.ConditionFalse && Ready(s).Reason == string(reason)
	})
}

// Outputs is the content of the outputs Secret, or nil without one.
func (ws *Workspace) Outputs() Data {
	ws.T.Helper()
	secret, err := Get[corev1.Secret](ws.World, ws.Object().OutputsSecretName())
	ws.Must(client.IgnoreNotFound(err))
	if err != nil {
		return nil
	}
	content := Data{}
	for key, value := range secret.Data {
		content[key] = string(value)
	}
	return content
}

func (ws *Workspace) Runs() []v1alpha1.TerraformRun {
	ws.T.Helper()
	var runs v1alpha1.TerraformRunList
	ws.Must(Cluster.List(ws.Ctx, &runs, client.InNamespace(ws.Namespace), client.MatchingFields{"spec.workspace": ws.Name}))
	return runs.Items
}

// Run is the number-th run that Loam made for the workspace.
func (ws *Workspace) Run(number int) *Run {
	return &Run{ws.World, fmt.Sprintf("%s-%d", ws.Name, number)}
}

// OneOff makes a run as a user does.
func (ws *Workspace) OneOff(name string, operation v1alpha1.Operation) *Run {
	ws.T.Helper()
	ws.Create(&v1alpha1.TerraformRun{ObjectMeta: ws.Meta(name), Spec: v1alpha1.RunSpec{Workspace: ws.Name, Operation: operation}})
	return &Run{ws.World, name}
}

var InForeground = client.PropagationPolicy(metav1.DeletePropagationForeground)

func (ws *Workspace) Key() string { return ws.Namespace + "/" + ws.Name }

func (ws *Workspace) ExpectValue(text string) {
	ws.T.Helper()
	ws.Expect(ws.Outputs()).To(HaveKeyWithValue("value", text), ws.Name)
}
