package workspace

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

// +kubebuilder:rbac:groups=loam.dev,resources=terraformpullrequests,verbs=get;list;watch

// observeHold starts or ends a pull request's hold in status, and copies the apply that the pull request has ordered.
func (r *Reconciler) observeHold(ctx context.Context, f facts) error {
	ws := f.ws
	requests, err := kube.PullRequestsOf(ctx, r.Cache, client.ObjectKeyFromObject(ws))
	if err != nil || f.env == nil {
		return err
	}
	if ws.Status.Hold != nil {
		holder, err := r.holder(ctx, f, requests)
		if err != nil {
			return err
		}
		if holder != nil && !r.hasMerged(ctx, f, holder) {
			followOrder(ws, holder)
			return nil
		}
		// The next request gets the workspace in a later reconcile, once status shows the return to the branch.
		endHold(&ws.Status)
		return nil
	}
	for i := range requests {
		if request := &requests[i]; request.Spec.State == v1alpha1.PullRequestOpen && claims(request, f) {
			ws.Status.Hold = &v1alpha1.Hold{PullRequest: request.Reference()}
			followOrder(ws, request)
			break
		}
	}
	return nil
}

func claims(request *v1alpha1.TerraformPullRequest, f facts) bool {
	part := request.Workspace(client.ObjectKeyFromObject(f.ws))
	return part != nil && part.Claimed && request.Spec.State != v1alpha1.PullRequestClosed && f.ws.AppliesBeforeMerge(f.env)
}

// holder is the request that still claims the workspace, or nil. The API server confirms a nil, as the cache may lag.
func (r *Reconciler) holder(ctx context.Context, f facts, cached []v1alpha1.TerraformPullRequest) (*v1alpha1.TerraformPullRequest, error) {
	name := f.ws.Status.Hold.PullRequest.Name
	i := slices.IndexFunc(cached, func(request v1alpha1.TerraformPullRequest) bool { return request.Name == name })
	if i >= 0 && claims(&cached[i], f) {
		return &cached[i], nil
	}
	live := &v1alpha1.TerraformPullRequest{}
	if err := r.Live.Get(ctx, client.ObjectKey{Name: name}, live); err != nil || !claims(live, f) {
		return nil, client.IgnoreNotFound(err)
	}
	return live, nil
}

// hasMerged asks git, not only the forge: applying a branch that still lacks the merge would revert the pull request.
func (r *Reconciler) hasMerged(ctx context.Context, f facts, request *v1alpha1.TerraformPullRequest) bool {
	if request.Spec.State != v1alpha1.PullRequestMerged {
		return false
	}
	merged := false
	repository, err := r.Resolver.RepositoryOf(ctx, f.ws, f.env)
	if err == nil {
		merged, err = repository.BranchIncludes(ctx, request.Spec.MergeCommit, f.now)
	}
	if err != nil {
		log.FromContext(ctx).Error(err, "looking for a merge", "commit", request.Spec.MergeCommit)
	}
	return merged
}

// followOrder copies each `loam apply` of the pull request into status once, and drops one that was cancelled.
func followOrder(ws *v1alpha1.TerraformWorkspace, request *v1alpha1.TerraformPullRequest) {
	hold := ws.Status.Hold
	asked := request.Workspace(client.ObjectKeyFromObject(ws)).Apply
	nothingToApply := asked == nil || asked.Stage != v1alpha1.ApplyOrdered || hold.Result != nil && hold.Result.ID == asked.ID
	var order *v1alpha1.ApplyOrder
	if !nothingToApply {
		order = new(asked.ApplyOrder)
	}
	if !ptr.Equal(hold.Order, order) {
		hold.Order = order
		ws.Status.LastFailure = nil
	}
}

// endHold clears a failed apply, so that the branch is applied even if it now has the code that failed.
func endHold(status *v1alpha1.WorkspaceStatus) {
	if failure := status.LastFailure; failure != nil && failure.Operation == v1alpha1.OperationApply {
		status.LastFailure = nil
	}
	status.Hold = nil
}

// recordHeldRun records what a run did with the holder's code, and reports whether that ends the ordered apply.
// The order stays only after a transient failure that changed nothing: after any other, its plan is used up or wrong.
func recordHeldRun(hold *v1alpha1.Hold, run *v1alpha1.TerraformRun) bool {
	in, failure := run.Status.Inputs, run.Status.Failure
	if in == nil || in.HeldBy == nil || !hold.By(in.HeldBy.Name) {
		return false
	}
	touched := run.Applied() || mayHaveChangedSomething(run)
	if touched {
		again := hold.Applied && *hold.Code == in.HeldBy.PullRequestCode && in.Order == nil
		hold.Code = new(in.HeldBy.PullRequestCode)
		hold.Applied = run.Applied() || again
	}
	retryable := !touched && (failure == nil || failure.Transient)
	if in.Order == nil || retryable {
		return false
	}
	hold.Result = &v1alpha1.OrderResult{ID: in.Order.ID, Run: run.Name, Failure: failure}
	if hold.Order != nil && hold.Order.ID == in.Order.ID {
		hold.Order = nil
	}
	return true
}

// heldByPullRequest starts no automatic run until the holder's code is applied. Then the usual checks go on, at that commit.
func heldByPullRequest(f facts) *step {
	hold := f.ws.Status.Hold
	failure := currentFailure(f)
	nothingDue := f.ws.UpToDate() && failure == nil
	switch {
	case hold.Ordered() != nil:
		return attempt(f, failure, &request{v1alpha1.OperationApply, v1alpha1.TriggerOrdered})
	case hold == nil || hold.Applied || f.ws.ReconcileRequested() || nothingDue:
		return nil
	case failure != nil:
		return &step{summary: conditions.Summary{Health: conditions.Stalled, Reason: failure.Reason, Message: fmt.Sprintf(
			"run %s: %s. Held by %s: push a fix and comment `loam apply` there, or `loam unlock`",
			failure.Run, failure.Message, hold.PullRequest)}}
	}
	return &step{summary: waiting(v1alpha1.ReasonHeld,
		"a run is due, but %s holds the workspace; comment `loam apply` or `loam unlock` there, or merge or close it", hold.PullRequest)}
}

// noteMerge names the branch's commit as the applied one, once it has the inputs that a pull request or another ref applied.
func noteMerge(f facts) {
	applied := f.ws.Status.LastApplied
	offBranch := applied != nil && (applied.Unmerged || applied.OtherRef)
	if offBranch && f.ws.Status.Hold == nil && f.inputs != nil && f.ws.UpToDate() {
		applied.Commit = f.inputs.Commit
		applied.Unmerged, applied.OtherRef = false, false
	}
}

func reportHold(ws *v1alpha1.TerraformWorkspace) {
	hold := ws.Status.Hold
	if hold == nil {
		meta.RemoveStatusCondition(&ws.Status.Conditions, v1alpha1.ConditionHeld)
		return
	}
	conditions.Set(&ws.Status.Conditions, ws.Generation, v1alpha1.ConditionHeld, true, v1alpha1.ReasonHeld,
		fmt.Sprintf("%s has the workspace; commits to its own branch wait until that is merged, closed or unlocked", hold.PullRequest))
}
