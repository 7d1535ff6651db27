package run

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/problem"
)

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
