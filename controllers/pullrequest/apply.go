package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
)

func (p part) mayApply() bool { return p.ws.AppliesBeforeMerge(p.env) }

func (p part) namesApplier(login string) bool {
	return slices.ContainsFunc(p.env.Spec.PullRequests.Appliers, func(applier string) bool {
		return strings.EqualFold(strings.TrimPrefix(applier, "@"), login)
	})
}

// applied reports whether the workspace has the request's inputs, no action is left undone, and no later plan has found more to do.
func (f *facts) applied(p part) bool {
	hold, last := p.ws.Status.Hold, p.ws.Status.LastApplied
	hasInputs := hold.By(f.pr.Name) && hold.Applied && hold.Order == nil && p.ws.UpToDate() && last.Fingerprint == p.Fingerprint
	nothingPlanned := p.Plan == nil || p.stale() || !p.Plan.HasChanges
	return p.Claimed && hasInputs && p.ws.Status.FailedActions == nil && nothingPlanned
}

// unapplied reports whether the request changes the workspace, or may, and that change is not applied.
func (f *facts) unapplied(p part) bool {
	effect, measured := f.effects[p.Key()]
	return (effect.Changes || p.Claimed || !measured) && !f.applied(p)
}

// askToApply queues all that the command means, or nothing. While the forge is down it gives no answer, so the command is retried.
func (r *Reconciler) askToApply(ctx context.Context, f *facts, written forge.Comment, named []string) (answer string, answered bool) {
	chosen, refusal := choose(f, written, named)
	if refusal == "" {
		refusal = r.checkOrder(ctx, f, chosen)
	}
	if refusal == "" {
		refusal, answered = mayNotMerge(ctx, f, written.Author, chosen)
		if refusal == "" && answered {
			refusal, answered = r.checkApplicable(ctx, f, chosen)
		}
		if !answered {
			refusal = fmt.Sprintf("it cannot be checked just now (%v); ask again later", cmp.Or(f.forgeErr, f.obstacle))
		}
	}
	switch {
	case transient(f.forgeErr):
		return "", false
	case refusal != "":
		return "was refused: " + refusal + ".", true
	}
	for _, p := range chosen {
		order := v1alpha1.ApplyOrder{ID: written.ID, By: written.Author.Login, Content: p.Plan.Content}
		p.Apply = &v1alpha1.AskedApply{ApplyOrder: order, Time: metav1.NewTime(written.CreatedAt), Stage: v1alpha1.ApplyQueued}
	}
	return fmt.Sprintf("was accepted for %s.", count(len(chosen), "workspace")), true
}

// choose finds the parts that a `loam apply` means, or says why it is refused.
// Without names, it leaves out those that only a merge applies.
func choose(f *facts, written forge.Comment, named []string) (chosen []part, refusal string) {
	switch {
	case !f.pr.Status.Trusted:
		return nil, "this commit has not been planned; comment `loam plan` first"
	case f.obstacle != nil:
		return nil, f.obstacle.Error()
	}
	chosen = f.partsThat(part.mayApply)
	if len(named) > 0 {
		chosen, refusal = byName(f, named)
		if refusal != "" {
			return nil, refusal
		}
	}
	if len(chosen) == 0 {
		return nil, "no workspace here may be applied before the merge; " +
			"that takes `pullRequests.applyBeforeMerge` on both the workspace and its environment"
	}
	chosen = slices.DeleteFunc(chosen, func(p part) bool { return p.Apply != nil || !f.unapplied(p) })
	if len(chosen) == 0 {
		return nil, "everything is applied already, or on its way"
	}
	for _, p := range chosen {
		if why := whyNot(p, written, len(named) > 0); why != "" {
			return nil, fmt.Sprintf("workspace `%s` %s", p.Key(), why)
		}
	}
	return chosen, ""
}

func byName(f *facts, named []string) (chosen []part, refusal string) {
	for _, name := range named {
		switch matches := f.partsThat(func(p part) bool { return name == p.Name || name == p.Key().String() }); {
		case len(matches) == 0:
			return nil, fmt.Sprintf("this request changes no workspace `%s`", quoted(name))
		case len(matches) > 1:
			return nil, fmt.Sprintf("several workspaces are called `%s`; write such as `%s`", name, matches[0].Key())
		case !slices.ContainsFunc(chosen, func(p part) bool { return p.Key() == matches[0].Key() }):
			chosen = append(chosen, matches[0])
		}
	}
	return chosen, ""
}

func whyNot(p part, written forge.Comment, named bool) string {
	switch {
	case !p.mayApply():
		return "may not be applied before the merge; that takes `pullRequests.applyBeforeMerge` on both it and its environment"
	case len(p.env.Spec.PullRequests.Appliers) > 0 && !p.namesApplier(written.Author.Login):
		return fmt.Sprintf("is in environment `%s`, whose `pullRequests.appliers` do not include the commenter", p.env.Name)
	case p.Plan == nil:
		return "has no plan; wait for it, or mend what it says"
	case !wroteAfter(written, p.Plan.ShownAt):
		return "has a plan that was shown only after the command; read it, and ask again"
	case p.Plan.Denied:
		return "has a plan that a policy denies"
	case p.Plan.HasChanges && !p.Plan.Printed && !named:
		return fmt.Sprintf("has a plan that this comment has no room for in full; "+
			"read it with `loam show -n %s %s --run %s`, and name the workspace in the command", p.Namespace, p.Name, p.Run)
	}
	return ""
}

// checkOrder refuses to apply a workspace before one that it depends on.
func (r *Reconciler) checkOrder(ctx context.Context, f *facts, chosen []part) string {
	coming := map[*v1alpha1.PullRequestWorkspace]bool{}
	for _, p := range chosen {
		coming[p.PullRequestWorkspace] = true
	}
	for _, p := range chosen {
		for _, upstream := range r.unappliedAbove(ctx, f, p) {
			if upstream.Apply == nil && !coming[upstream.PullRequestWorkspace] {
				return fmt.Sprintf("workspace `%s` depends on `%s`, which this request changes too, and which must be applied first",
					p.Key(), upstream.Key())
			}
		}
	}
	return ""
}

func (r *Reconciler) unappliedAbove(ctx context.Context, f *facts, p part) (above []part) {
	for _, key := range r.Graph.Above(ctx, p.ws) {
		if m, isMember := f.members[key]; isMember {
			if upstream := (part{f.pr.Workspace(key), m}); upstream.PullRequestWorkspace != nil && f.unapplied(upstream) {
				above = append(above, upstream)
			}
		}
	}
	return above
}

// currentBase is the base's tip as of this reconcile, or why the request does not count as up to date.
type currentBase struct{ commit, refusal string }

// checkApplicable checks afresh that the request is approved, up to date and mergeable, and that its code may be applied to these parts.
func (r *Reconciler) checkApplicable(ctx context.Context, f *facts, parts []part) (refusal string, answered bool) {
	refusal, answered = unmergeable(ctx, f, parts)
	if refusal != "" || !answered {
		return refusal, answered
	}
	if f.currentBase == nil && !readCurrentBase(ctx, f) {
		return "", false
	}
	if f.currentBase.refusal != "" {
		return f.currentBase.refusal, true
	}
	for _, p := range parts {
		repository, err := r.Resolver.RepositoryOf(ctx, p.ws, p.env)
		if err == nil {
			err = repository.MayApply(ctx, v1alpha1.PullRequestCode{Base: f.currentBase.commit, Head: f.pr.Spec.Head})
		}
		if transient(err) {
			f.obstacle = err
			return "", false
		}
		if err != nil {
			return err.Error(), true
		}
	}
	return "", true
}

func unapproved(ctx context.Context, f *facts, parts []part) (refusal string, answered bool) {
	if f.review == nil {
		review, answered := f.ask(func() (forge.Review, error) { return f.forge.Review(ctx, f.pr.Spec.PullRequestFacts) })
		if !answered {
			return "", false
		}
		f.review = &review
	}
	return judgeReview(*f.review, parts, f.pr.Spec.Head), true
}

func judgeReview(review forge.Review, parts []part, head string) string {
	needed := 1
	for _, p := range parts {
		needed = max(needed, int(p.env.Spec.PullRequests.Approvals))
	}
	switch {
	case len(review.Objectors) > 0:
		return fmt.Sprintf("it is not approved, because `%s` asked for changes", review.Objectors[0])
	case len(review.Approvers) < needed:
		return fmt.Sprintf("it is not approved; commit `%.12s` needs %s by others with write access, and has %d",
			head, count(needed, "approval"), len(review.Approvers))
	}
	return ""
}

func readCurrentBase(ctx context.Context, f *facts) bool {
	current, answered := f.ask(func() (forge.Request, error) { return f.forge.Request(ctx, f.pr.Spec.Number) })
	if !answered {
		return false
	}
	if spec := f.pr.Spec; current.State != spec.State || current.Head != spec.Head || current.BaseBranch != spec.BaseBranch {
		f.currentBase = &currentBase{refusal: "the request has changed since it was planned"}
		return true
	}
	base, err := f.base.through.Branch(ctx, f.now)
	includes, includesErr := f.base.through.Includes(ctx, f.pr.Spec.Head, base.Commit)
	if err := cmp.Or(err, includesErr); err != nil {
		f.obstacle = asTransient(err)
		return false
	}
	f.currentBase = &currentBase{commit: base.Commit}
	if !includes {
		f.currentBase.refusal = fmt.Sprintf("it is not up to date; merge `%s` into it, or rebase it", f.pr.Spec.BaseBranch)
	}
	return true
}
