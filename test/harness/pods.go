package harness

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func (ws *Workspace) ownObjects() []client.ListOption {
	return []client.ListOption{
		client.InNamespace(RunsNamespace),
		client.MatchingLabels{v1alpha1.NamespaceLabel: ws.Namespace, v1alpha1.WorkspaceLabel: ws.Name},
	}
}

func (ws *Workspace) Jobs() []batchv1.Job {
	ws.T.Helper()
	var jobs batchv1.JobList
	ws.Must(Cluster.List(ws.Ctx, &jobs, ws.ownObjects()...))
	return jobs.Items
}

func (ws *Workspace) Pods() []corev1.Pod {
	ws.T.Helper()
	var pods corev1.PodList
	ws.Must(Cluster.List(ws.Ctx, &pods, ws.ownObjects()...))
	return pods.Items
}

func (ws *Workspace) runningPods() []corev1.Pod {
	return slices.DeleteFunc(ws.Pods(), func(pod corev1.Pod) bool { return pod.Status.Phase != corev1.PodRunning })
}

// InRunsNamespace selects what the world's workspaces have in loam-runs.
func (w *World) InRunsNamespace() []client.ListOption {
	return []client.ListOption{client.InNamespace(RunsNamespace), client.MatchingLabels{v1alpha1.NamespaceLabel: w.Namespace}}
}

// podLog is a pod's log, or why there is none: a pod may go at any time.
func (w *World) podLog(pod corev1.Pod) string {
	log, err := podsAPI.Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(w.Ctx)
	if err != nil {
		return err.Error()
	}
	return string(log)
}

func (w *World) PodsInPhase(phase corev1.PodPhase) []corev1.Pod {
	var pods corev1.PodList
	w.Must(Cluster.List(w.Ctx, &pods, w.InRunsNamespace()...))
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Status.Phase != phase })
}
