package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func (p part) at(stage v1alpha1.ApplyStage) bool { return p.Apply != nil && p.Apply.Stage == stage }

func (f *facts) partsAt(stage v1alpha1.ApplyStage) []part {
	return f.partsThat(func(p part) bool { return p.at(stage) })
}

func (f *facts) heldByOther(p part) *v1alpha1.Hold {
	if hold := p.ws.Status.Hold; !hold.By(f.pr.Name) {
		return hold
	}
	return nil
}

// cancelApply drops a `loam apply` that has not started. A hold stays.
func (f *facts) cancelApply(recorded *v1alpha1.PullRequestWorkspace, why string) {
	if asked := recorded.Apply; asked != nil {
		recorded.Apply = nil
		f.answer(fmt.Sprintf("`loam apply` by `%s` was called off for `%s`: %s. Ask again when the plans here are right.",
			asked.By, recorded.Key(), why))
	}
}

// recordApplyResult ends an order that the workspace has answered. Unless that applied the plan, there is a new plan to show.
func recordApplyResult(f *facts, p part) {
	hold := p.ws.Status.Hold
	if p.Apply == nil || !hold.By(f.pr.Name) || hold.Result == nil || hold.Result.ID != p.Apply.ID {
		return
	}
	p.Apply = nil
	if !f.applied(p) {
		forgetPlan(p.PullRequestWorkspace)
	}
}

// moveApplies takes each `loam apply` from the queue to its workspaces' orders.
func (r *Reconciler) moveApplies(ctx context.Context, f *facts) {
	for _, p := range f.parts() {
		switch {
		case !p.mayApply():
			p.Claimed = false
			f.cancelApply(p.PullRequestWorkspace, "it may no longer be applied before the merge")
		case p.at(v1alpha1.ApplyQueued) && !f.unapplied(p):
			f.cancelApply(p.PullRequestWorkspace, "the request no longer changes it")
		case p.at(v1alpha1.ApplyQueued) && p.ws.Spec.Suspend:
			f.cancelApply(p.PullRequestWorkspace, "it is suspended")
		case p.Claimed && f.heldByOther(p) != nil: // Two requests claimed it at once, and the other one won.
			p.Claimed = false
			if p.Apply != nil {
				p.Apply.Stage = v1alpha1.ApplyQueued
			}
		}
	}
	r.recheck(ctx, f)
	r.takeTurn(ctx, f)
	r.order(ctx, f)
}

func (f *facts) cancelApplies(parts []part, why string) {
	for _, p := range parts {
		f.cancelApply(p.PullRequestWorkspace, why)
	}
}

// takeTurn claims all the queued workspaces at once, so that no request is half applied and waiting for another.
func (r *Reconciler) takeTurn(ctx context.Context, f *facts) {
	queued := f.partsAt(v1alpha1.ApplyQueued)
	if other := r.waitingForUs(ctx, f); other != nil {
		why := fmt.Sprintf("%s holds it, and is itself waiting for this request; comment `loam unlock` on one of the two", other)
		f.cancelApplies(queued, why)
		return
	}
	if len(queued) == 0 || f.obstacle != nil || slices.ContainsFunc(queued, part.unsettled) || r.ahead(ctx, f) != nil {
		return
	}
	refusal, answered := r.checkApplicable(ctx, f, queued)
	switch {
	case !answered:
		f.wakeIn(pollRetry)
	case refusal != "":
		f.cancelApplies(queued, refusal)
	case f.awaitsForge() || f.awaitsRequiredPlan():
		f.wakeIn(undecidedRetry)
	default:
		for _, p := range queued {
			p.Claimed = true
			p.Apply.Stage = v1alpha1.ApplyAccepted
			p.Apply.PullRequestCode = v1alpha1.PullRequestCode{Base: f.currentBase.commit, Head: f.pr.Spec.Head}
		}
	}
}

// unsettled reports whether the part's plan is about to be outdated or made again.
func (p part) unsettled() bool { return p.Plan == nil || p.stale() || p.busy() }

// ahead is a request that this one waits for: one that has a workspace, or one that asked earlier and is free to go.
// Yielding to one that waits itself could leave two waiting for each other.
func (r *Reconciler) ahead(ctx context.Context, f *facts) *v1alpha1.PullRequestReference {
	if holder := r.holderAgainst(ctx, f.pr); holder != nil {
		return holder
	}
	free := map[string]bool{}
	for _, p := range f.partsAt(v1alpha1.ApplyQueued) {
		for _, other := range r.requestsOf(ctx, p.Key()) {
			theirs := other.Workspace(p.Key()).Apply
			competes := other.Name != f.pr.Name && theirs != nil && other.Spec.State == v1alpha1.PullRequestOpen
			if p.Claimed || !competes || !askedBefore(theirs, p.Apply) {
				continue
			}
			if _, known := free[other.Name]; !known {
				free[other.Name] = r.holderAgainst(ctx, &other) == nil
			}
			if free[other.Name] {
				return new(other.Reference())
			}
		}
	}
	return nil
}

// waitingForUs is a request that this one waits for, and that waits for this one in turn, if need be through others.
func (r *Reconciler) waitingForUs(ctx context.Context, f *facts) *v1alpha1.PullRequestReference {
	first, seen := r.holderAgainst(ctx, f.pr), map[string]bool{}
	for holder := first; holder != nil && !seen[holder.Name]; {
		other := &v1alpha1.TerraformPullRequest{}
		seen[holder.Name] = true
		if holder.Name == f.pr.Name {
			return first
		}
		if r.Cache.Get(ctx, client.ObjectKey{Name: holder.Name}, other, client.UnsafeDisableDeepCopy) != nil {
			return nil
		}
		holder = r.holderAgainst(ctx, other)
	}
	return nil
}

func askedBefore(a, b *v1alpha1.AskedApply) bool {
	return cmp.Or(a.Time.Compare(b.Time.Time), cmp.Compare(a.ID, b.ID)) < 0
}

// holderAgainst is another request that holds, or has claimed, a workspace for which pr is queued.
func (r *Reconciler) holderAgainst(ctx context.Context, pr *v1alpha1.TerraformPullRequest) *v1alpha1.PullRequestReference {
	for _, recorded := range pr.Status.Workspaces {
		if recorded.Apply == nil || recorded.Apply.Stage != v1alpha1.ApplyQueued {
			continue
		}
		ws := &v1alpha1.TerraformWorkspace{}
		if r.Cache.Get(ctx, recorded.Key(), ws, client.UnsafeDisableDeepCopy) == nil && ws.Status.Hold != nil && !ws.Status.Hold.By(pr.Name) {
			return &ws.Status.Hold.PullRequest
		}
		for _, other := range r.requestsOf(ctx, recorded.Key()) {
			if other.Name != pr.Name && other.Spec.State == v1alpha1.PullRequestOpen && other.Workspace(recorded.Key()).Claimed {
				return new(other.Reference())
			}
		}
	}
	return nil
}

// order hands a held workspace its apply, once those that it depends on have had theirs.
func (r *Reconciler) order(ctx context.Context, f *facts) {
	for _, p := range f.partsAt(v1alpha1.ApplyAccepted) {
		above := r.unappliedAbove(ctx, f, p)
		if i := slices.IndexFunc(above, func(upstream part) bool { return upstream.Apply == nil && !upstream.busy() }); i >= 0 {
			f.cancelApply(p.PullRequestWorkspace, fmt.Sprintf("`%s`, which it depends on, is not applied", above[i].Key()))
		} else if len(above) == 0 && p.Plan != nil && p.ws.Status.Hold.By(f.pr.Name) {
			p.Apply.Stage = v1alpha1.ApplyOrdered
		}
	}
}
