package run

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/waits"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/manager/queue"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	// placePatience is how long a run may keep its place in the queue while it waits for git.
	placePatience = 2 * time.Second
	sourceRetry   = 10 * time.Second
)

func (r *Reconciler) occupy(f facts) {
	r.asked.Delete(client.ObjectKeyFromObject(f.run))
	r.Queue.Occupy(f.run, podOf(f.run, f.job))
}

func podOf(run *v1alpha1.TerraformRun, seen job.Observation) queue.Pod {
	switch {
	case run.Status.Job.PodUID != "" || seen.Placed:
		return queue.Placed
	case seen.Unschedulable:
		return queue.Unschedulable
	}
	return queue.Pending
}

func (r *Reconciler) leave(run client.ObjectKey) {
	r.asked.Delete(run)
	r.Queue.Leave(run)
}

// keepingPlace calls work, and gives the run's place to another if git is slow. The run's next try uses the fetch
// that it has waited for, and keeps its place, so that a run whose git server is always slow still starts.
func (r *Reconciler) keepingPlace(ctx context.Context, f facts, work func(context.Context, facts) error) (kept bool, err error) {
	key := client.ObjectKeyFromObject(f.run)
	if asked, again := r.asked.Load(key); again {
		f.now = asked.(time.Time) // work accepts any fetch that is newer than f.now.
		return true, work(ctx, f)
	}
	kept = true
	err = work(waits.Limit(ctx, placePatience, func() {
		kept = false
		r.Queue.Leave(key)
	}), f)
	if !kept && err == nil {
		r.asked.Store(key, f.now)
	}
	return kept, err
}

// fetchSource fetches what the pod will ask for, submodules and LFS included. It returns only a git outage: the pod reports other errors.
func (r *Reconciler) fetchSource(ctx context.Context, f facts, in inputs.Inputs) error {
	remote, err := r.Resolver.Remote(ctx, f.ws.Namespace, in.Source, f.env)
	if err == nil {
		err = r.Resolver.Prefetch(ctx, remote, in)
	}
	// Recorded inputs have a snapshot to fall back on.
	if problem.Is(err, problem.GitUnavailable) && !in.Recorded {
		return err
	}
	return nil
}

// fetchPlannedSource is for a stored plan, whose mirror may have gone with an earlier manager.
func (r *Reconciler) fetchPlannedSource(ctx context.Context, f facts) error {
	if in, err := r.Records.Of(f.run).Inputs(ctx); err == nil {
		return r.fetchSource(ctx, f, in)
	}
	return nil
}
