package gateway

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestOnlyTheLockOfAnOwnDeadPodIsFreed(t *testing.T) {
	pod := func(host string, state corev1.ContainerState) corev1.Pod {
		return corev1.Pod{
			Spec:   corev1.PodSpec{Hostname: host},
			Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: job.Container, State: state}}},
		}
	}
	pods := []corev1.Pod{
		pod("loam-own-alive", corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}),
		pod("loam-own-killed", corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137}}),
	}
	for who, dead := range map[string]bool{
		"loam@loam-own-killed": true, "@loam-own-gone": true,
		"loam@loam-own-alive": false, "loam@loam-other-gone": false, "me@laptop": false, "loam-own-x@laptop": false, "": false,
	} {
		NewWithT(t).Expect(heldByTheDead(protocol.Lock{Who: who}, "loam-own", pods, time.Now())).To(Equal(dead), who)
	}
}
