package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/protocol"
)

const (
	maxQuotedRunes = 400
	// lostNodeAfter is how long past the end of its grace a deleted pod may still seem to run before its node counts as lost.
	lostNodeAfter = 2 * time.Minute
)

// Observation is what Kubernetes knows of a Job.
type Observation struct {
	// Ended means that no pod of this Job will report any more.
	Ended bool
	// Dead means that the runner's container was seen terminated. A pod can end without that, on a lost node.
	Dead bool
	// GaveUp means that the runner ended by itself, because there was no gateway.
	GaveUp bool
	// Placed means that the pod has a node, and that nothing is known to keep it from starting there.
	Placed bool
	// Unschedulable means that the scheduler has found no node for the pod.
	Unschedulable bool
	// Detail says why the runner has not started, or how it ended. It is empty while the runner runs undisturbed.
	Detail string
}

// Observe judges a Job, nil if it is gone, by its pods. Once a pod is bound, no other counts.
// What is missing counts as gone, so confirm an end that was read from a cache.
func Observe(j *batchv1.Job, pods []corev1.Pod, boundPod types.UID, now time.Time) Observation {
	var seen []Observation
	for i := range pods {
		if pod := &pods[i]; counts(pod, j, boundPod) {
			seen = append(seen, ObservePod(pod, now))
		}
	}
	if len(seen) == 0 {
		return observeWithoutPod(j, boundPod != "")
	}
	if live := slices.IndexFunc(seen, func(o Observation) bool { return !o.Ended }); live >= 0 {
		return seen[live]
	}
	if unproven := slices.IndexFunc(seen, func(o Observation) bool { return !o.Dead }); unproven >= 0 {
		return seen[unproven]
	}
	return seen[0]
}

func counts(pod *corev1.Pod, j *batchv1.Job, boundPod types.UID) bool {
	if boundPod != "" {
		return pod.UID == boundPod
	}
	owner := metav1.GetControllerOf(pod)
	return j == nil || owner == nil || owner.UID == j.UID
}

func observeWithoutPod(j *batchv1.Job, hadPod bool) Observation {
	if j == nil || j.DeletionTimestamp != nil {
		return Observation{Ended: true, Detail: "the Job was deleted"}
	}
	for _, condition := range j.Status.Conditions {
		final := condition.Type == batchv1.JobFailed || condition.Type == batchv1.JobComplete
		if final && condition.Status == corev1.ConditionTrue {
			return Observation{Ended: true, Detail: "the Job ended and its pod is gone" + because(condition.Reason, condition.Message)}
		}
	}
	if hadPod {
		return Observation{Ended: true, Detail: "the pod was deleted"}
	}
	return Observation{Detail: fmt.Sprintf("no pod was created; a quota, an admission rule or a missing service account "+
		"shows in `kubectl -n %s describe job %s`", j.Namespace, j.Name)}
}

// ObservePod goes by the runner's container, since an injected sidecar can keep the pod Running after it.
func ObservePod(pod *corev1.Pod, now time.Time) Observation {
	runner := containerStatus(pod.Status.ContainerStatuses, Container).State
	install := containerStatus(pod.Status.InitContainerStatuses, installContainer).State
	disturbed := disruption(pod)
	switch {
	case install.Terminated != nil && install.Terminated.ExitCode != 0:
		return Observation{Ended: true, Detail: join(disturbed, termination(installContainer, install.Terminated))}
	case runner.Terminated != nil:
		gaveUp := runner.Terminated.ExitCode == protocol.ExitNoGateway
		return Observation{Ended: true, Dead: true, GaveUp: gaveUp, Detail: join(disturbed, termination(Container, runner.Terminated))}
	case pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded:
		return Observation{Ended: true, Detail: cmp.Or(disturbed, "the pod ended, and its runner was not seen to stop")}
	case pod.DeletionTimestamp != nil && now.Sub(pod.DeletionTimestamp.Time) > lostNodeAfter:
		return Observation{Ended: true, Detail: join(disturbed, "its node does not answer")}
	case runner.Running != nil:
		return Observation{Placed: true, Detail: disturbed}
	}
	if obstacle := obstacle(pod); obstacle != "" {
		return Observation{Unschedulable: pod.Spec.NodeName == "", Detail: cmp.Or(disturbed, obstacle)}
	}
	starting := fmt.Sprintf("the pod is starting; a slow image or a volume that does not mount "+
		"shows in `kubectl -n %s describe pod %s`", pod.Namespace, pod.Name)
	return Observation{Placed: pod.Spec.NodeName != "", Detail: cmp.Or(disturbed, starting)}
}

func containerStatus(statuses []corev1.ContainerStatus, name string) corev1.ContainerStatus {
	if i := slices.IndexFunc(statuses, func(status corev1.ContainerStatus) bool { return status.Name == name }); i >= 0 {
		return statuses[i]
	}
	return corev1.ContainerStatus{}
}

func podCondition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	if i := slices.IndexFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool { return condition.Type == kind }); i >= 0 {
		return pod.Status.Conditions[i]
	}
	return corev1.PodCondition{}
}

func disruption(pod *corev1.Pod) string {
	target := podCondition(pod, corev1.DisruptionTarget)
	switch {
	case pod.Status.Reason != "":
		return "the pod was stopped" + because(pod.Status.Reason, pod.Status.Message)
	case target.Status == corev1.ConditionTrue:
		return "the pod was evicted" + because(target.Reason, target.Message)
	case pod.DeletionTimestamp != nil:
		return "the pod was deleted"
	}
	return ""
}

func termination(container string, end *corev1.ContainerStateTerminated) string {
	if end.Reason == "OOMKilled" {
		return fmt.Sprintf("the %s container ran out of memory (OOMKilled); raise runner.resources in the environment", container)
	}
	reason := end.Reason
	if reason == "Error" || reason == "Completed" {
		reason = "" // The exit code says as much.
	}
	return fmt.Sprintf("the %s container exited with code %d%s", container, end.ExitCode, because(reason, end.Message))
}

// obstacle says what keeps the pod from starting, if Kubernetes knows of anything.
func obstacle(pod *corev1.Pod) string {
	if scheduled := podCondition(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
		return "the pod cannot be scheduled" + because(scheduled.Reason, scheduled.Message)
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting == nil || waiting.Reason == "PodInitializing" || waiting.Reason == "ContainerCreating" {
			continue
		}
		if strings.Contains(waiting.Reason, "Image") {
			return fmt.Sprintf("the image %s cannot be pulled%s", status.Image, because(waiting.Reason, waiting.Message))
		}
		return fmt.Sprintf("the %s container cannot start%s", status.Name, because(waiting.Reason, waiting.Message))
	}
	return ""
}

// because quotes Kubernetes on one line. It keeps the end of a long message, where a log has its error.
func because(reason, message string) string {
	text := []rune(strings.Join(strings.Fields(message), " "))
	if len(text) > maxQuotedRunes {
		text = append([]rune("…"), text[len(text)-maxQuotedRunes:]...)
	}
	switch {
	case reason != "" && len(text) > 0:
		return fmt.Sprintf(" (%s: %s)", reason, string(text))
	case reason != "" || len(text) > 0:
		return fmt.Sprintf(" (%s%s)", reason, string(text))
	}
	return ""
}

func join(first, second string) string {
	if first == "" {
		return second
	}
	return first + "; " + second
}
