package run

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
)

// steady reports whether the cache shows a Job at work and nothing to do about it, and when to look again.
// Most events of a run are like that: its heartbeats, and its pod's start. They then cost no call to the API server.
// A stale cache can only put a step off, until the event that brings it up to date.
func (r *Reconciler) steady(ctx context.Context, cached *v1alpha1.TerraformRun) (after time.Duration, steady bool) {
	working := cached.Status.Phase.HasJob() && cached.Status.Job.Report == nil && !atGate(cached)
	if !working || !kube.HasFinalizer(cached) {
		return 0, false
	}
	f, err := r.observeRun(ctx, r.Cache, cached)
	if err != nil || !f.jobExists || f.job.Ended {
		return 0, false
	}
	next := decide(f)
	next.record(f)
	unchanged := equality.Semantic.DeepEqual(f.recorded, &f.run.Status)
	return next.after, unchanged && r.Queue.Follow(client.ObjectKeyFromObject(cached), podOf(f.run, f.job))
}
