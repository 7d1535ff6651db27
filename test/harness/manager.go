package harness

import (
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const ManagerName = "loam-manager"

func (w *World) Manager() *appsv1.Deployment {
	w.T.Helper()
	var deployment appsv1.Deployment
	w.Must(Cluster.Get(w.Ctx, client.ObjectKey{Namespace: SystemNamespace, Name: ManagerName}, &deployment))
	return &deployment
}

func (w *World) ManagerPods() []corev1.Pod {
	var pods corev1.PodList
	w.Must(Cluster.List(w.Ctx, &pods, client.InNamespace(SystemNamespace), client.MatchingLabels(w.Manager().Spec.Selector.MatchLabels)))
	return pods.Items
}

func (w *World) ManagerLog() string {
	var log strings.Builder
	for _, pod := range w.ManagerPods() {
		log.WriteString(w.podLog(pod))
	}
	return log.String()
}

// RestartManager stops every replica, calls meanwhile, and starts them again. The test must not be parallel.
func (w *World) RestartManager(meanwhile func()) {
	w.T.Helper()
	manager := w.Manager()
	replicas := *manager.Spec.Replicas
	w.Update(manager, func() { manager.Spec.Replicas = new(int32(0)) })
	defer func() {
		w.Update(manager, func() { manager.Spec.Replicas = &replicas })
		w.Eventually(w.Manager).Should(HaveField("Status.ReadyReplicas", replicas))
	}()
	w.Eventually(w.ManagerPods).Should(BeEmpty())
	meanwhile()
}

// SetManagerEnv restarts the manager with another value of a variable that it has, until the test ends.
func (w *World) SetManagerEnv(name, value string) {
	w.T.Helper()
	swap := func() {
		manager := w.Manager()
		old := ""
		w.Update(manager, func() {
			env := manager.Spec.Template.Spec.Containers[0].Env
			for i := range env {
				if env[i].Name == name {
					old, env[i].Value = env[i].Value, value
				}
			}
		})
		w.Expect(old).NotTo(BeEmpty(), "the manager has no %s", name)
		value = old
	}
	w.RestartManager(func() {
		swap()
		w.T.Cleanup(func() { w.RestartManager(swap) })
	})
}

// SetManagerArgs restarts the manager with more flags, which override those that it has, until the test ends.
func (w *World) SetManagerArgs(flags ...string) {
	w.T.Helper()
	original := w.Manager().Spec.Template.Spec.Containers[0].Args
	restartWith := func(args []string) {
		w.RestartManager(func() {
			manager := w.Manager()
			w.Update(manager, func() { manager.Spec.Template.Spec.Containers[0].Args = args })
		})
	}
	w.T.Cleanup(func() { restartWith(original) })
	restartWith(slices.Concat(original, flags))
}

// Leader is the name of the manager pod that holds the lease, or empty.
func (w *World) Leader() string {
	var lease coordinationv1.Lease
	w.Must(Cluster.Get(w.Ctx, client.ObjectKey{Namespace: SystemNamespace, Name: ManagerName}, &lease))
	pod, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_")
	return pod
}

func (w *World) ScaleManager(replicas int32) {
	w.T.Helper()
	manager := w.Manager()
	w.Update(manager, func() { manager.Spec.Replicas = &replicas })
	w.Eventually(w.Manager).Should(And(HaveField("Status.Replicas", replicas), HaveField("Status.ReadyReplicas", replicas)))
}
