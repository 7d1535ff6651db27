package pullrequest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
)

const (
	// undecidedRetry is how soon a forge is asked again whether a request can be merged.
	undecidedRetry = 10 * time.Second
	// recheckInterval is how often an apply that waits is checked against the forge's rules again.
	recheckInterval = time.Minute
)

// recheck cancels waiting applies once the request can no longer be merged. A review or a return to draft shows as activity,
// like a comment, and is checked at once. A failed check or a new rule does not, so those are polled for.
func (r *Reconciler) recheck(ctx context.Context, f *facts) {
	asked := f.partsThat(func(p part) bool { return p.Apply != nil })
	due := len(asked) > 0 && f.commentsRead
	if len(asked) > 0 && !slices.ContainsFunc(asked, part.busy) {
		r.repositories.withRequest(f.pr, func(seen *activity) {
			due = due || f.now.Sub(seen.recheckedAt) >= recheckInterval
			if due {
				seen.recheckedAt = f.now
			}
			f.wakeIn(seen.recheckedAt.Add(recheckInterval).Sub(f.now))
		})
	}
	if !due {
		return
	}
	if refusal, _ := unmergeable(ctx, f, asked); refusal != "" {
		f.cancelApplies(asked, refusal)
	}
}

// unmergeable says why the request, as it stands, is not one that could be merged once it is applied.
func unmergeable(ctx context.Context, f *facts, parts []part) (refusal string, answered bool) {
	refusal, answered = unapproved(ctx, f, parts)
	if refusal != "" || !answered {
		return refusal, answered
	}
	if f.protection == nil {
		spec := f.pr.Spec
		protection, answered := f.ask(func() (forge.Protection, error) { return f.forge.Protection(ctx, spec.PullRequestFacts, spec.Forge) })
		if !answered {
			return "", false
		}
		f.protection = &protection
	}
	return judgeProtection(f, *f.protection), true
}

// judgeProtection uses the plan status that Loam is about to send, since the forge's copy may be out of date.
func judgeProtection(f *facts, protection forge.Protection) string {
	const lead = "the forge would not merge it, because "
	switch planned := planVerdict(f); {
	case protection.Unmet != "":
		return lead + protection.Unmet
	case protection.NeedsPlan && planned.state == forge.Failure:
		return fmt.Sprintf(lead+"the required check `%s/%s` fails (%s)", f.pr.Spec.Forge, forge.PlanStatus, planned.text)
	}
	return ""
}

// awaitsForge reports whether the forge has yet to say if the request can be merged.
func (f *facts) awaitsForge() bool { return f.protection != nil && f.protection.Undecided }

// awaitsRequiredPlan reports whether a plan is still being made that the forge requires to succeed.
func (f *facts) awaitsRequiredPlan() bool {
	return f.protection != nil && f.protection.NeedsPlan && f.howMany(part.planning) > 0
}

// mayNotMerge refuses a command by somebody who could not merge the request.
func mayNotMerge(ctx context.Context, f *facts, user v1alpha1.ForgeUser, parts []part) (refusal string, answered bool) {
	right, answered := f.ask(func() (forge.MergeRight, error) { return f.forge.MergeRight(ctx, user, f.pr.Spec.BaseBranch) })
	if !answered {
		return "", false
	}
	return judgeRight(right, user.Login, f.pr.Spec.BaseBranch, parts), true
}

// judgeRight lets the environments' appliers decide only where the forge does not say.
func judgeRight(right forge.MergeRight, login, branch string, parts []part) string {
	switch {
	case right.Granted:
		return ""
	case right.Hidden == "":
		return fmt.Sprintf("it takes the right to merge into `%s`; ask somebody who has it to give the command", branch)
	case slices.ContainsFunc(parts, func(p part) bool { return !p.namesApplier(login) }):
		return fmt.Sprintf("it takes the right to merge into `%s`, and Loam cannot tell who has it: %s. "+
			"Ask an administrator of the repository to give the command, "+
			"or to have you added to the environment's `pullRequests.appliers`", branch, right.Hidden)
	}
	return ""
}
