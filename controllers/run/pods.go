package run

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/job"
)

// lostNodeCheck is how often a deleted pod is looked at: a lost node sends no event.
const lostNodeCheck = 30 * time.Second

// podReleaser removes a pod's finalizer once it has ended, and its run has recorded how.
type podReleaser struct{ *Reconciler }

func (r podReleaser) Reconcile(ctx context.Context, pod *corev1.Pod) (reconcile.Result, error) {
	deletedBeforeScheduling := kube.Deleting(pod) && pod.Spec.NodeName == ""
	switch {
	case !kube.Held(pod) || !r.Shard.Owns(nil):
		return reconcile.Result{}, nil
	case job.ObservePod(pod, r.Clock.Now()).Ended, deletedBeforeScheduling:
	case kube.Deleting(pod):
		return kube.Result(lostNodeCheck, nil)
	default:
		return reconcile.Result{}, nil
	}
	for _, request := range annotatedRun(ctx, pod) {
		run, err := find[v1alpha1.TerraformRun](ctx, r.Live, request.NamespacedName)
		if err != nil || run != nil && awaits(run.Status, pod) {
			return kube.Result(time.Second, err)
		}
	}
	return kube.Result(0, kube.Release(ctx, r.Live, pod))
}

// awaits reports whether the run has yet to record how this pod ended.
func awaits(status v1alpha1.RunStatus, pod *corev1.Pod) bool {
	if !status.Phase.HasJob() || status.Job.Report != nil {
		return false
	}
	mayYetBind := status.Job.PodUID == "" && status.Job.Name == pod.Labels[batchv1.JobNameLabel] && !kube.Deleting(pod)
	return status.Job.PodUID == pod.UID || mayYetBind
}
