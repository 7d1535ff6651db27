//go:build cluster

package soak

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

const (
	crowd = 80
	// runMilliCPU is what a run's pod asks for in the demo's environments, and the manager too.
	runMilliCPU = 100
	roomForRuns = 2
)

func TestLoadOnAFullNodeAnotherTenantGetsItsTurn(t *testing.T) {
	w := fullNode(t)
	w.Repo.Push(Files{"quick/main.tf": ConstantModule("quick")})
	other := w.Neighbour().Workspace("quick")
	w.Eventually(other.Pods).Should(HaveLen(1))
	w.Repo.Unblock()

	finished := other.Run(1).Succeeded().FinishedAt
	earlier := slices.DeleteFunc(w.AllRuns(), func(run v1alpha1.TerraformRun) bool {
		return run.Status.FinishedAt == nil || !run.Status.FinishedAt.Before(finished)
	})
	t.Logf("%d of the %d runs ended before the other tenant's", len(earlier), crowd)
	// Two runs were applying, four queued ones may start before the other tenant's, and a few more end while it runs.
	w.Expect(len(earlier)).To(BeNumerically("<=", 12))
	w.ExpectManagerStayedSmall()
}

func TestLoadOnAFullNodeTheManagerGetsItsRoomBack(t *testing.T) {
	w := fullNode(t)
	applying := w.PodsInPhase(corev1.PodRunning)

	replaced := w.ManagerPods()[0]
	w.Must(Cluster.Delete(w.Ctx, &replaced))
	w.Eventually(w.ManagerPods).Should(HaveExactElements(
		And(HaveField("Name", Not(Equal(replaced.Name))), HaveField("Status.Phase", corev1.PodRunning))))
	w.Eventually(w.Manager).Should(HaveField("Status.ReadyReplicas", BeEquivalentTo(1)))

	// While no manager pod exists, the scheduler gives its CPU to a third run.
	var usurper corev1.Pod
	w.RestartManager(func() {
		w.Eventually(w.PodsInPhase).WithArguments(corev1.PodRunning).Should(HaveLen(roomForRuns + 1))
		usurper = slices.DeleteFunc(w.PodsInPhase(corev1.PodRunning), func(pod corev1.Pod) bool {
			return slices.ContainsFunc(applying, func(other corev1.Pod) bool { return other.UID == pod.UID })
		})[0]
	})
	w.Repo.Unblock()

	for _, pod := range append(applying, usurper) {
		ws := &Workspace{World: w, Name: pod.Labels[v1alpha1.WorkspaceLabel]}
		w.Expect(ws.WaitReady().LastApplied.Run).To(Equal(ws.Run(1).Name))
	}
	w.Expect(w.AllRuns()).To(HaveEach(HaveField("Status.Failure", BeNil())))
	w.ExpectManagerStayedSmall()
}

// fullNode is a world with a crowd of workspaces, on a node that has room for two runs. Those two are in their apply until Unblock.
func fullNode(t *testing.T) *World {
	w := NewWorld(t, nil)
	w.Repo.Push(Files{"app/main.tf": w.Repo.BlockingModule()})
	useChartLimits(w)
	fillNode(w)
	for i := range crowd {
		w.Workspace(fmt.Sprint("app-", i), AtPath("app"), ApproveNever)
	}
	w.Eventually(w.AllRuns).Should(And(HaveLen(crowd), HaveEach(HaveField("Status.Phase", Not(BeEmpty())))))
	w.Eventually(w.PodsInPhase).WithArguments(corev1.PodRunning).Should(HaveLen(roomForRuns))
	for _, pod := range w.PodsInPhase(corev1.PodRunning) {
		(&Workspace{World: w, Name: pod.Labels[v1alpha1.WorkspaceLabel]}).WaitBlocked()
	}
	w.Eventually(w.PodsInPhase).WithArguments(corev1.PodPending).ShouldNot(BeEmpty())
	return w
}

// fillNode asks for all the node's CPU but the room for runs, until the test ends.
func fillNode(w *World) {
	w.T.Helper()
	var pods corev1.PodList
	var nodes corev1.NodeList
	w.Eventually(func() ([]corev1.Pod, error) {
		err := Cluster.List(w.Ctx, &pods, client.InNamespace(RunsNamespace))
		return pods.Items, err
	}).Should(BeEmpty())
	w.Must(Cluster.List(w.Ctx, &nodes))
	w.Must(Cluster.List(w.Ctx, &pods))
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
	filler := &corev1.Pod{ObjectMeta: w.Meta("filler"), Spec: corev1.PodSpec{
		TerminationGracePeriodSeconds: new(int64(0)),
		Containers: []corev1.Container{{
			Name: "filler", Image: "loam.test/custom:1", Command: []string{"sleep", "inf"},
			Resources: corev1.ResourceRequirements{Requests: requests},
		}},
	}}
	w.Create(filler)
	w.T.Cleanup(func() {
		// The workspaces go first, or their pending runs would start on the CPU that the filler frees.
		w.Must(Cluster.DeleteAllOf(w.Ctx, &v1alpha1.TerraformWorkspace{}, client.InNamespace(w.Namespace)))
		w.Must(Cluster.Delete(w.Ctx, filler))
	})
	w.Eventually(func() (*corev1.Pod, error) { return Get[corev1.Pod](w, filler.Name) }).Should(HaveField("Status.Phase", corev1.PodRunning))
}

// useChartLimits restarts the manager without the demo's smaller limits.
func useChartLimits(w *World) {
	w.SetManagerArgs("--max-concurrent-runs=50", "--start-deadline=10m")
}
