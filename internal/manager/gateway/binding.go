package gateway

import (
	"context"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

var conflictBackoff = wait.Backoff{Steps: 10, Duration: 5 * time.Millisecond, Factor: 1.5, Jitter: 0.5}

// admit lets in the pod that the run is bound to, and binds the first pod of its Job by compare-and-swap:
// Kubernetes can start a Job's pod twice.
func (g *Gateway) admit(ctx context.Context, c *call) (err error) {
	token, found := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer ")
	if !found || token == "" {
		return errUnproven
	}
	c.pod, err = g.Pods.review(ctx, token)
	if err != nil {
		return err
	}
	if err := g.readRun(ctx, c); err != nil {
		return err
	}
	return g.record(ctx, c, func(status *v1alpha1.RunStatus) {
		status.Job.Pod, status.Job.PodUID = c.pod.Name, c.pod.UID
	})
}

func (g *Gateway) readRun(ctx context.Context, c *call) error {
	c.run = &v1alpha1.TerraformRun{}
	err := g.Live.Get(ctx, client.ObjectKey{Namespace: c.PathValue("namespace"), Name: c.PathValue("name")}, c.run)
	if apierrors.IsNotFound(err) || err == nil && !wants(c.run, c.pod) {
		return errNotWanted
	}
	return err
}

func wants(run *v1alpha1.TerraformRun, pod Pod) bool {
	job := run.Status.Job
	if !run.Status.Phase.HasJob() || job == nil || job.Report != nil {
		return false
	}
	return job.PodUID == pod.UID || job.PodUID == "" && job.Name == pod.Job
}

// record writes a change to the run's status, for as long as the run wants the pod.
func (g *Gateway) record(ctx context.Context, c *call, change func(*v1alpha1.RunStatus)) error {
	stale := false
	return retry.RetryOnConflict(conflictBackoff, func() error {
		if stale {
			if err := g.readRun(ctx, c); err != nil {
				return err
			}
		}
		stale = true
		before := c.run.Status.DeepCopy()
		change(&c.run.Status)
		if equality.Semantic.DeepEqual(before, &c.run.Status) {
			return nil
		}
		return g.Live.Status().Update(ctx, c.run)
	})
}
