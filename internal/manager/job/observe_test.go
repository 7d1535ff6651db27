package job

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/protocol"
)

var running = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}

func waiting(reason string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: "the kubelet's words"}}
}

func exited(code int32, reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, Message: message}}
}

// podWith has a sidecar that never ends.
func podWith(runner corev1.ContainerState, changes ...func(*corev1.Pod)) []corev1.Pod {
	pod := corev1.Pod{ObjectMeta: metav1.ObjectMeta{UID: "pod"}, Status: corev1.PodStatus{
		Phase:             corev1.PodRunning,
		ContainerStatuses: []corev1.ContainerStatus{{Name: "mesh", State: running}, {Name: Container, Image: "tools:1", State: runner}},
	}}
	for _, change := range changes {
		change(&pod)
	}
	return []corev1.Pod{pod}
}

func condition(kind corev1.PodConditionType, status corev1.ConditionStatus, reason string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: kind, Status: status, Reason: reason})
	}
}

func TestObserve(t *testing.T) {
	live := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{UID: "job"}}
	overdue := &batchv1.Job{Status: batchv1.JobStatus{Conditions: []batchv1.JobCondition{
		{Type: batchv1.JobFailed, Status: corev1.ConditionTrue, Reason: "DeadlineExceeded"},
	}}}
	failed := func(pod *corev1.Pod) { pod.Status.Phase = corev1.PodFailed }
	twin := func(pod *corev1.Pod) { pod.UID = "twin" }
	foreign := func(pod *corev1.Pod) {
		pod.OwnerReferences = []metav1.OwnerReference{{UID: "another job", Controller: new(true)}}
	}
	installFails := func(pod *corev1.Pod) {
		pod.Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: installContainer, State: exited(1, "Error", "disk full")}}
	}
	evicted := condition(corev1.DisruptionTarget, corev1.ConditionTrue, "EvictionByEvictionAPI")
	pair := append(podWith(exited(1, "Error", "")), podWith(running, twin)...)

	for name, test := range map[string]struct {
		job   *batchv1.Job
		pods  []corev1.Pod
		bound types.UID
		want  Observation // Its Detail is a pattern.
	}{
		"no pod yet":             {live, nil, "", Observation{Detail: "no pod was created"}},
		"only another Job's pod": {live, podWith(exited(0, "", ""), foreign), "", Observation{Detail: "no pod was created"}},
		"unschedulable": {live, podWith(waiting(""), condition(corev1.PodScheduled, corev1.ConditionFalse, "Unschedulable")),
			"", Observation{Detail: "cannot be scheduled"}},
		"a missing image": {live, podWith(waiting("ImagePullBackOff")), "",
			Observation{Detail: "tools:1 cannot be pulled.*kubelet's words"}},
		"a missing Secret": {live, podWith(waiting("CreateContainerConfigError")), "",
			Observation{Detail: "cannot start.*CreateContainerConfigError"}},
		"starting":                        {live, podWith(waiting("ContainerCreating")), "", Observation{Detail: "is starting"}},
		"running":                         {live, podWith(running), "pod", Observation{Detail: "^$"}},
		"running after its Job's removal": {nil, podWith(running), "pod", Observation{Detail: "^$"}},
		"saving state after an eviction":  {overdue, podWith(running, evicted), "pod", Observation{Detail: "evicted"}},
		"a twin may still report":         {live, pair, "", Observation{Detail: "^$"}},
		"a twin of a bound pod may not":   {live, pair, "pod", Observation{Ended: true, Dead: true, Detail: "code 1$"}},
		"ended beside a sidecar": {live, podWith(exited(0, "Completed", "")), "pod",
			Observation{Ended: true, Dead: true, Detail: "code 0$"}},
		"out of memory": {live, podWith(exited(137, "OOMKilled", "")), "pod",
			Observation{Ended: true, Dead: true, Detail: "OOMKilled.*runner.resources"}},
		"evicted": {live, podWith(exited(1, "Error", ""), evicted), "pod",
			Observation{Ended: true, Dead: true, Detail: "evicted.*code 1"}},
		"a long message keeps its end": {live, podWith(exited(2, "Error", strings.Repeat("é\n", 999)+"why")), "",
			Observation{Ended: true, Dead: true, Detail: `^.{0,500}why\)$`}},
		"failed on a lost node": {live, podWith(running, failed), "pod", Observation{Ended: true, Detail: "not seen to stop"}},
		"the runner was not installed": {live, podWith(waiting("PodInitializing"), installFails), "",
			Observation{Ended: true, Detail: "install.*disk full"}},
		"the bound pod is gone":   {live, nil, "pod", Observation{Ended: true, Detail: "pod was deleted"}},
		"the Job is gone":         {nil, nil, "", Observation{Ended: true, Detail: "Job was deleted"}},
		"the Job ran out of time": {overdue, nil, "", Observation{Ended: true, Detail: "DeadlineExceeded"}},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(Observe(test.job, test.pods, test.bound, time.Now())).To(And(
				HaveField("Ended", test.want.Ended), HaveField("Dead", test.want.Dead), HaveField("Detail", MatchRegexp(test.want.Detail))))
		})
	}
}

func TestAPodIsPlacedOnceItHasANodeAndNothingKeepsIt(t *testing.T) {
	g := NewWithT(t)
	onNode := func(pod *corev1.Pod) { pod.Spec.NodeName = "node" }
	placed := func(pods []corev1.Pod) bool { return Observe(&batchv1.Job{}, pods, "", time.Now()).Placed }
	g.Expect(placed(nil)).To(BeFalse())
	g.Expect(placed(podWith(waiting("ContainerCreating")))).To(BeFalse())
	g.Expect(placed(podWith(waiting("ImagePullBackOff"), onNode))).To(BeFalse())
	g.Expect(placed(podWith(waiting("ContainerCreating"), onNode))).To(BeTrue())
	g.Expect(placed(podWith(running, onNode))).To(BeTrue())

	refused := podWith(waiting(""), condition(corev1.PodScheduled, corev1.ConditionFalse, "Unschedulable"))
	g.Expect(Observe(nil, refused, "", time.Now())).To(And(HaveField("Unschedulable", true), HaveField("Placed", false)))
}

func TestOnlyItsOwnExitCodeSaysThatARunnerGaveUp(t *testing.T) {
	for code, gaveUp := range map[int32]bool{protocol.ExitNoGateway: true, 0: false, 1: false, 137: false} {
		NewWithT(t).Expect(Observe(nil, podWith(exited(code, "Error", "")), "", time.Now()).GaveUp).To(Equal(gaveUp), "code %d", code)
	}
}
