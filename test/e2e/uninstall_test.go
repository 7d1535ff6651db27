package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// The file's name makes this the last serial test: the examples plan again afterwards, and demo_test.go waits for them.
func TestDeletingTheCRDsDestroysNothingAndAReinstallFindsTheState(t *testing.T) {
	w := newWorld(t, nil)
	w.pushMarked(files{"app": "", "waiting": ""})
	waiting := w.workspace("waiting", destroyedOnApproval)
	before := w.workspace("app", destroyedOnDeletion).waitReady()
	waiting.waitReady()
	waiting.beginDeletion()
	waiting.waitPending(2, v1alpha1.ReasonAwaitingApproval)

	w.reinstall()

	w.local = w.environment("local", "local")
	ws := w.workspace("app")
	w.Expect(ws.waitReady().State.StateVersion).To(Equal(before.State.StateVersion))
	w.Expect(ws.run(1).waitPhase(v1alpha1.PhaseSucceeded).Plan.HasChanges).To(BeFalse())
	ws.expectThingKept()
	waiting.expectThingKept()
}

// reinstall deletes the CRDs while the manager runs, and brings them back with the demo's environments and examples.
func (w *world) reinstall() {
	w.t.Helper()
	const crds = "--filename=config/chart/generated/crds"
	var examples v1alpha1.TerraformWorkspaceList
	w.must(cluster.List(w.ctx, &examples, client.InNamespace("demo")))

	defer w.restartManager(func() {
		w.exec(projectRoot, "kubectl", "apply", crds)
		w.exec(projectRoot, "kubectl", "wait", "--for=condition=Established", crds)
		w.exec(projectRoot, "kubectl", "apply", "--filename=config/demo/environments.yaml")
		for _, example := range examples.Items {
			example.ObjectMeta = metav1.ObjectMeta{Namespace: example.Namespace, Name: example.Name, Annotations: example.Annotations}
			w.must(client.IgnoreAlreadyExists(cluster.Create(w.ctx, &example)))
		}
	})
	w.exec(projectRoot, "kubectl", "delete", "--timeout="+patience.String(), crds)
}
