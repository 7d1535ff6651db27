// Package pullrequest follows the forges' pull requests: it plans what they change, answers their commands, and reports back.
// No other controller waits for it, so a forge's outage stops nothing else.
package pullrequest

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/graph"
	"github.com/loam-operator/loam/internal/manager/inputs"
)

// +kubebuilder:rbac:groups=loam.dev,resources=terraformpullrequests,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=loam.dev,resources=terraformpullrequests/status,verbs=update

// Reconciler is the only writer of TerraformPullRequests.
type Reconciler struct {
	Cache    client.Reader
	Live     client.Client
	Clock    clock.PassiveClock
	Resolver *inputs.Resolver
	Graph    graph.Graph
	// ForgeMoved is told of each environment whose ForgeFault has changed.
	ForgeMoved func(environment client.ObjectKey)

	clients          forge.Clients
	repositories     repositories
	waker, pollWaker kube.Waker
}

// Reconcile moves a request on. What follows from its status is done only once that is written, by compare-and-swap.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	pr := &v1alpha1.TerraformPullRequest{}
	if err := r.Live.Get(ctx, request.NamespacedName, pr); apierrors.IsNotFound(err) {
		return kube.Result(0, r.deleteRuns(ctx, request.Name, nil))
	} else if err != nil {
		return kube.Result(0, err)
	}
	f, err := r.observe(ctx, pr)
	if err != nil || f == nil {
		return kube.Result(0, err)
	}
	if err := r.advance(ctx, f); err != nil {
		return kube.Result(0, err)
	}
	if err := r.write(ctx, f); err != nil {
		return kube.Result(0, client.IgnoreNotFound(err))
	}
	runsErr := r.matchRuns(ctx, f)
	reportErr := r.report(ctx, f)
	pr.Status.ForgeFailure = nil
	if f.forgeErr != nil {
		pr.Status.ForgeFailure = new(conditions.Failure(f.forgeErr))
	}
	if err := r.write(ctx, f); err != nil {
		return kube.Result(0, client.IgnoreNotFound(err))
	}
	return r.finish(ctx, f, errors.Join(runsErr, reportErr))
}

func (r *Reconciler) advance(ctx context.Context, f *facts) error {
	switch f.pr.Spec.State {
	case v1alpha1.PullRequestClosed:
		f.pr.Status.Workspaces, f.pr.Status.Answer = nil, ""
		return nil
	case v1alpha1.PullRequestMerged:
		r.followMerge(ctx, f)
		return nil
	}
	noteHead(f.pr)
	r.trust(ctx, f)
	if err := r.refresh(ctx, f); err != nil {
		return err
	}
	if r.handleCommands(ctx, f) {
		if err := r.refresh(ctx, f); err != nil {
			return err
		}
	}
	r.moveApplies(ctx, f)
	return nil
}

// refresh finds the workspaces that the request changes, and brings their plans up to date.
func (r *Reconciler) refresh(ctx context.Context, f *facts) error {
	r.findChanges(ctx, f)
	for _, part := range f.parts() {
		if err := r.readRun(ctx, f, part); err != nil {
			return err
		}
		recordApplyResult(f, part)
		plan(f, part)
	}
	return nil
}

func (r *Reconciler) write(ctx context.Context, f *facts) error {
	f.pr.Status.Summary = summary(f)
	if equality.Semantic.DeepEqual(f.recorded, &f.pr.Status) {
		return nil
	}
	err := r.Live.Status().Update(ctx, f.pr)
	f.recorded = f.pr.Status.DeepCopy()
	return err
}

// finish deletes the record of a request that has ended, and otherwise says when to look again.
func (r *Reconciler) finish(ctx context.Context, f *facts, err error) (reconcile.Result, error) {
	switch until := forge.RetryAt(f.forgeErr); {
	case err == nil && f.ended() && !transient(f.forgeErr):
		return kube.Result(0, client.IgnoreNotFound(r.Live.Delete(ctx, f.pr, client.Preconditions{ResourceVersion: &f.pr.ResourceVersion})))
	case !until.IsZero():
		return kube.Result(max(until.Sub(f.now), time.Second), err)
	case transient(f.forgeErr) || transient(f.obstacle):
		return kube.Result(0, errors.Join(err, f.forgeErr, f.obstacle))
	}
	return kube.Result(f.after, err)
}
