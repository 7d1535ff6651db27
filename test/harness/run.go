package harness

import (
	"fmt"
	"slices"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Run names a TerraformRun, which need not exist yet.
type Run struct {
	*World
	Name string
}

func (r *Run) Wait(what string, wanted func(v1alpha1.RunStatus) bool) v1alpha1.RunStatus {
	r.T.Helper()
	var last v1alpha1.RunStatus
	r.Eventually(func() (bool, error) {
		object, err := Get[v1alpha1.TerraformRun](r.World, r.Name)
		last = object.Status
		return wanted(last), err
	}).Should(BeTrue(), "%s waited for %s", r.Name, what)
	return last
}

func (r *Run) WaitPhase(phases ...v1alpha1.RunPhase) v1alpha1.RunStatus {
	r.T.Helper()
	return r.Wait(fmt.Sprint(phases), func(s v1alpha1.RunStatus) bool { return slices.Contains(phases, s.Phase) })
}

// Log waits until the run has a log, and returns it as it is now.
func (r *Run) Log() string {
	r.T.Helper()
	return r.text(r.Wait("its log", func(s v1alpha1.RunStatus) bool { return s.LogConfigMap != "" }).LogConfigMap, "log")
}

func (r *Run) Plan() string {
	r.T.Helper()
	return r.text(r.Wait("its plan", func(s v1alpha1.RunStatus) bool { return s.PlanConfigMap != "" }).PlanConfigMap, "plan")
}

func (r *Run) text(name, key string) string {
	r.T.Helper()
	configMap, err := Get[corev1.ConfigMap](r.World, name)
	r.Must(err)
	return configMap.Data[key]
}

func (r *Run) Succeeded() v1alpha1.RunStatus {
	r.T.Helper()
	return r.WaitPhase(v1alpha1.PhaseSucceeded)
}

// ExpectRuns fails unless Loam has made that many runs for each of the workspaces.
func (w *World) ExpectRuns(count int, workspaces ...*Workspace) {
	w.T.Helper()
	for _, ws := range workspaces {
		w.Expect(ws.Runs()).To(HaveLen(count), ws.Name)
	}
}

// Change edits the run's spec as a user, and returns the API server's answer.
func (r *Run) Change(as client.Client, change func(*v1alpha1.RunSpec)) error {
	object, err := Get[v1alpha1.TerraformRun](r.World, r.Name)
	r.Must(err)
	patch := client.MergeFrom(object.DeepCopy())
	change(&object.Spec)
	return as.Patch(r.Ctx, object, patch)
}

func (r *Run) Cancel() {
	r.T.Helper()
	r.Must(r.Change(Cluster, func(s *v1alpha1.RunSpec) { s.Cancel = true }))
}

func (w *World) AllRuns() []v1alpha1.TerraformRun {
	var runs v1alpha1.TerraformRunList
	w.Must(Cluster.List(w.Ctx, &runs, client.InNamespace(w.Namespace)))
	return runs.Items
}

func (ws *Workspace) ExpectNoChanges(s Status) {
	ws.T.Helper()
	ws.Expect((&Run{ws.World, s.LastApplied.Run}).WaitPhase(v1alpha1.PhaseSucceeded).Plan.HasChanges).To(BeFalse())
}
