//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

// The file's name makes this the last serial test: the examples plan again afterwards, and demo_test.go waits for them.
func TestDeletingTheCRDsDestroysNothingAndAReinstallFindsTheState(t *testing.T) {
	w := NewWorld(t, nil)
	pushMarked(w, Files{"app": "", "waiting": ""})
	waiting := w.Workspace("waiting", DestroyedOnApproval)
	before := w.Workspace("app", DestroyedOnDeletion).WaitReady()
	waiting.WaitReady()
	waiting.BeginDeletion()
	waiting.WaitPending(2, v1alpha1.ReasonAwaitingApproval)

	reinstall(w)

	w.LocalEnv = w.Environment("local", "local")
	ws := w.Workspace("app")
	w.Expect(ws.WaitReady().State.StateVersion).To(Equal(before.State.StateVersion))
	w.Expect(ws.Run(1).WaitPhase(v1alpha1.PhaseSucceeded).Plan.HasChanges).To(BeFalse())
	ws.ExpectResourceKept()
	waiting.ExpectResourceKept()
}

// reinstall deletes the CRDs while the manager runs, and brings them back with the demo's environments and examples.
func reinstall(w *World) {
	w.T.Helper()
	const crds = "--filename=config/chart/generated/crds"
	var examples v1alpha1.TerraformWorkspaceList
	w.Must(Cluster.List(w.Ctx, &examples, client.InNamespace("demo")))

	defer w.RestartManager(func() {
		w.Exec(ProjectRoot, "kubectl", "apply", crds)
		w.Exec(ProjectRoot, "kubectl", "wait", "--for=condition=Established", crds)
		w.Exec(ProjectRoot, "kubectl", "apply", "--filename=config/demo/environments.yaml")
		for _, example := range examples.Items {
			example.ObjectMeta = metav1.ObjectMeta{Namespace: example.Namespace, Name: example.Name, Annotations: example.Annotations}
			w.Must(client.IgnoreAlreadyExists(Cluster.Create(w.Ctx, &example)))
		}
	})
	w.Exec(ProjectRoot, "kubectl", "delete", "--timeout="+WaitTimeout.String(), crds)
}
