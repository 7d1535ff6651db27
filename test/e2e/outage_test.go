//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestAnApplyOutlivesTheManagersALeaderChangeAndTheAPIServer(t *testing.T) {
	w, slow := newSlowWorld(t)
	w.Repo.Push(Files{"app/last.tf": w.MarkedResource("embedded", "terraform_data.script.id")})
	inS3, embedded := w.Workspace("s3", slow), w.Workspace("embedded", AtPath("app"))
	pods := map[*Workspace]*corev1.Pod{inS3: inS3.WaitBlocked(), embedded: embedded.WaitBlocked()}

	w.ScaleManager(0)
	w.Eventually(w.ManagerPods).Should(BeEmpty())
	t.Cleanup(func() { w.ScaleManager(1) })
	w.ScaleManager(2)

	w.Eventually(w.Leader).ShouldNot(BeEmpty())
	first := w.Leader()
	w.Must(Cluster.Delete(w.Ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: SystemNamespace, Name: first}}))
	w.Eventually(w.Leader).ShouldNot(BeElementOf("", first))

	// Both applies reach their end, and one must write its state, while nothing can be stored.
	w.StopAPIServer(func() {
		w.Repo.Unblock()
		w.Eventually(func() []control.Mark { return ExistingResources(embedded.Marks()) }).Should(HaveLen(2))
	})

	for ws, pod := range pods {
		w.Expect(ws.WaitReady()).To(And(HaveField("RunNumber", int64(1)), HaveField("State.Resources", BeEquivalentTo(4))))
		w.Expect(ws.Run(1).WaitPhase(v1alpha1.PhaseSucceeded).Job.PodUID).To(Equal(pod.UID))
		w.Expect(ws.Outputs()).To(Equal(Data{"value": "kept"}))
	}
	w.Expect(inS3.LockFile()).To(BeEmpty())
}
