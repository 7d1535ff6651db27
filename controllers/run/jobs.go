package run

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/problem"
)

// lostNodeCheck is how often a deleted pod is looked at: a lost node sends no event.
const lostNodeCheck = 30 * time.Second

// podReleaser removes a pod's finalizer once it has ended, and its run has recorded how.
type podReleaser struct{ *Reconciler }

func (r podReleaser) Reconcile(ctx context.Context, pod *corev1.Pod) (reconcile.Result, error) {
	deletedBeforeScheduling := kube.Deleting(pod) && pod.Spec.NodeName == ""
	switch {
	case !kube.HasFinalizer(pod) || !r.Shard.Owns(nil):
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
	return kube.Result(0, kube.RemoveFinalizer(ctx, r.Live, pod))
}

// awaits reports whether the run has yet to record how this pod ended.
func awaits(status v1alpha1.RunStatus, pod *corev1.Pod) bool {
	if !status.Phase.HasJob() || status.Job.Report != nil {
		return false
	}
	mayYetBind := status.Job.PodUID == "" && status.Job.Name == pod.Labels[batchv1.JobNameLabel] && !kube.Deleting(pod)
	return status.Job.PodUID == pod.UID || mayYetBind
}

// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;create;delete,namespace=loam-runs
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch;patch,namespace=loam-runs

// matchJob makes the Job that status calls for, and removes the one that made a plan which now waits.
// Making a Job twice is harmless: the name is the same, and only the first pod is served.
func (r *Reconciler) matchJob(ctx context.Context, f facts, next step) error {
	status := f.run.Status
	switch {
	case status.Phase == v1alpha1.PhaseAwaitingApproval:
		return r.deleteJob(ctx, r.Cache, status.Job.Name)
	case next.replace:
		return r.deleteJob(ctx, r.Live, status.Job.Name)
	case !status.Phase.HasJob() || status.Job.PodUID != "" || f.jobExists:
		return nil
	}
	err := r.Live.Create(ctx, job.Build(r.Jobs, f.run, f.env.Spec.Runner))
	if !apierrors.IsInvalid(err) && !apierrors.IsForbidden(err) {
		return client.IgnoreAlreadyExists(err)
	}
	refused := failedWith(problem.Retry(problem.PodNotStarted,
		"the run's Job was refused; check spec.runner of environment %s: %v", f.env.Name, err))
	return r.report(ctx, f, refused)
}

func (r *Reconciler) deleteJob(ctx context.Context, reader client.Reader, name string) error {
	found, err := find[batchv1.Job](ctx, reader, client.ObjectKey{Namespace: r.Jobs.Namespace, Name: name})
	if err != nil || found == nil {
		return err
	}
	return client.IgnoreNotFound(r.Live.Delete(ctx, found, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}
