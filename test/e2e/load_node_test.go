//go:build chaos

package e2e

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

const (
	crowd = 80
	// runMilliCPU is what a run's pod asks for by default, and the manager too.
	runMilliCPU = 100
	roomForRuns = 2
)

func TestLoadOnAFullNodeAnotherTenantGetsItsTurn(t *testing.T) {
	w := fullNode(t)
	w.repo.push(files{"quick/main.tf": constant("quick")})
	other := w.neighbour().workspace("quick")
	w.Eventually(other.pods).Should(HaveLen(1))
	w.repo.letGo()

	finished := other.run(1).succeeded().FinishedAt
	earlier := slices.DeleteFunc(w.allRuns(), func(run v1alpha1.TerraformRun) bool {
		return run.Status.FinishedAt == nil || !run.Status.FinishedAt.Before(finished)
	})
	t.Logf("%d of the %d runs ended before the other tenant's", len(earlier), crowd)
	// Two had the room, four may go before it, and a few more end while it runs.
	w.Expect(len(earlier)).To(BeNumerically("<=", 12))
	w.expectManagerStayedSmall()
}

func TestLoadOnAFullNodeTheManagerGetsItsRoomBack(t *testing.T) {
	w := fullNode(t)
	applying := w.podsInPhase(corev1.PodRunning)

	replaced := w.managerPods()[0]
	w.must(cluster.Delete(w.ctx, &replaced))
	w.Eventually(w.managerPods).Should(HaveExactElements(And(HaveField("Name", Not(Equal(replaced.Name))), HaveField("Status.Phase", corev1.PodRunning))))
	w.Eventually(w.manager).Should(HaveField("Status.ReadyReplicas", BeEquivalentTo(1)))

	// With no manager in the scheduler's line, a run does take its room.
	var usurper corev1.Pod
	w.restartManager(func() {
		w.Eventually(w.podsInPhase).WithArguments(corev1.PodRunning).Should(HaveLen(roomForRuns + 1))
		usurper = slices.DeleteFunc(w.podsInPhase(corev1.PodRunning), func(pod corev1.Pod) bool {
			return slices.ContainsFunc(applying, func(other corev1.Pod) bool { return other.UID == pod.UID })
		})[0]
	})
	w.repo.letGo()

	for _, pod := range append(applying, usurper) {
		ws := &workspace{w, pod.Labels[v1alpha1.WorkspaceLabel]}
		w.Expect(ws.waitReady().LastApplied.Run).To(Equal(ws.run(1).name))
	}
	w.Expect(w.allRuns()).To(HaveEach(HaveField("Status.Failure", BeNil())))
	w.expectManagerStayedSmall()
}

// fullNode is a world with a crowd of workspaces, on a node that has room for two runs. Those two are in their apply until letGo.
func fullNode(t *testing.T) *world {
	w := newWorld(t, nil)
	w.repo.push(files{"app/main.tf": w.repo.heldOpen()})
	w.useChartLimits()
	w.fillNode()
	for i := range crowd {
		w.workspace(fmt.Sprint("app-", i), atPath("app"), unattended)
	}
	w.Eventually(w.allRuns).Should(And(HaveLen(crowd), HaveEach(HaveField("Status.Phase", Not(BeEmpty())))))
	w.Eventually(w.podsInPhase).WithArguments(corev1.PodRunning).Should(HaveLen(roomForRuns))
	for _, pod := range w.podsInPhase(corev1.PodRunning) {
		(&workspace{w, pod.Labels[v1alpha1.WorkspaceLabel]}).waitHeldOpen()
	}
	w.Eventually(w.podsInPhase).WithArguments(corev1.PodPending).ShouldNot(BeEmpty())
	return w
}

// fillNode asks for all the node's CPU but the room for runs, until the test ends.
func (w *world) fillNode() {
	w.t.Helper()
	var pods corev1.PodList
	var nodes corev1.NodeList
	w.Eventually(func() ([]corev1.Pod, error) {
		err := cluster.List(w.ctx, &pods, client.InNamespace(runsNamespace))
		return pods.Items, err
	}).Should(BeEmpty())
	w.must(cluster.List(w.ctx, &nodes))
	w.must(cluster.List(w.ctx, &pods))
	free := nodes.Items[0].Status.Allocatable.Cpu().MilliValue()
	for _, pod := range pods.Items {
		if pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
			continue
		}
		for _, container := range pod.Spec.Containers {
			free -= container.Resources.Requests.Cpu().MilliValue()
		}
	}
	requests := corev1.ResourceList{corev1.ResourceCPU: *resource.NewMilliQuantity(free-roomForRuns*runMilliCPU, resource.DecimalSI)}
	filler := &corev1.Pod{ObjectMeta: w.meta("filler"), Spec: corev1.PodSpec{
		TerminationGracePeriodSeconds: new(int64(0)),
		Containers: []corev1.Container{{
			Name: "filler", Image: "loam.test/custom:1", Command: []string{"sleep", "inf"}, Resources: corev1.ResourceRequirements{Requests: requests},
		}},
	}}
	w.create(filler)
	w.t.Cleanup(func() {
		// The crowd goes first, or it would rush into the room.
		w.must(cluster.DeleteAllOf(w.ctx, &v1alpha1.TerraformWorkspace{}, client.InNamespace(w.namespace)))
		w.must(cluster.Delete(w.ctx, filler))
	})
	w.Eventually(func() (*corev1.Pod, error) { return get[corev1.Pod](w, filler.Name) }).Should(HaveField("Status.Phase", corev1.PodRunning))
}

func (w *world) podsInPhase(phase corev1.PodPhase) []corev1.Pod {
	var pods corev1.PodList
	w.must(cluster.List(w.ctx, &pods, w.ofWorld()...))
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Status.Phase != phase })
}

func (w *world) allRuns() []v1alpha1.TerraformRun {
	var runs v1alpha1.TerraformRunList
	w.must(cluster.List(w.ctx, &runs, client.InNamespace(w.namespace)))
	return runs.Items
}

// useChartLimits restarts the manager without the demo's smaller limits.
func (w *world) useChartLimits() {
	w.setManagerArgs("--max-concurrent-runs=50", "--start-deadline=10m")
}
