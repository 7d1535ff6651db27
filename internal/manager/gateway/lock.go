package gateway

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

// lock tells a runner whether a state lock was left by a dead pod. Any other lock is recorded in the run's status.
func (g *Gateway) lock(ctx context.Context, c *call) error {
	lock, err := decode[protocol.Lock](c)
	if err != nil {
		return err
	}
	mark := job.StateMark(g.Jobs, c.run)
	pods := &corev1.PodList{}
	if err := g.Live.List(ctx, pods, client.InNamespace(g.Jobs.Namespace), client.MatchingLabels{v1alpha1.StateLabel: mark}); err != nil {
		return err
	}
	dead := heldByTheDead(lock, mark, pods.Items, time.Now())
	if !dead {
		err = g.record(ctx, c, func(status *v1alpha1.RunStatus) {
			status.Lock = &v1alpha1.StateLock{ID: redact.Clip(lock.ID, maxProgressBytes), Holder: redact.Clip(lock.Who, maxProgressBytes)}
		})
	}
	if err != nil {
		return err
	}
	return reply(c, protocol.LockReply{Dead: dead})
}

// heldByTheDead treats a deleted pod as dead: its finalizer kept it until the controller saw it end, and
// no run starts while a pod on a lost node may still be running.
func heldByTheDead(lock protocol.Lock, mark string, pods []corev1.Pod, now time.Time) bool {
	host := lock.Who[strings.LastIndex(lock.Who, "@")+1:]
	return strings.HasPrefix(host, mark+"-") && !slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		return pod.Spec.Hostname == host && !job.ObservePod(&pod, now).Ended
	})
}
