package pullrequest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/text/redact"
)

// verdict is a commit status's state and description. The zero one is no status.
type verdict struct {
	state forge.State
	text  string
}

func says(state forge.State, format string, args ...any) verdict {
	return verdict{state, fmt.Sprintf(format, args...)}
}

// What a status calls the workspaces that it leaves out, before and after the merge.
const (
	notPlanned  = "not planned"
	notFollowed = "not followed"
)

// succeeds says first what was left out, since a forge cuts the end.
func succeeds(omissions []string, done string) verdict {
	if done != "" {
		omissions = append(omissions, done)
	}
	return verdict{forge.Success, cmp.Or(strings.Join(omissions, "; "), "no workspace changes")}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (f *facts) howMany(match func(part) bool) int { return len(f.partsThat(match)) }

// planVerdict keeps the same text while plans come in, so that each finished plan costs no call to the forge.
func planVerdict(f *facts) verdict {
	parts := f.parts()
	all := count(len(parts), "workspace")
	failed := f.howMany(func(p part) bool { return p.Failed != "" })
	denied := f.howMany(func(p part) bool { return p.Plan != nil && p.Plan.Denied })
	noConcern := len(f.members) == 0 && f.pr.Status.Told.PlanStatus == ""
	switch {
	case f.pr.Spec.State != v1alpha1.PullRequestOpen || f.trustUnknown || noConcern:
		return verdict{}
	case len(f.members) == 0:
		return says(forge.Success, "no workspace follows %s", f.pr.Spec.BaseBranch)
	case !f.pr.Status.Trusted:
		return says(forge.Pending, "waiting for somebody with write access to comment `loam plan`")
	case transient(f.obstacle):
		return says(forge.Pending, "waiting to read the repository: %s", reasonOf(f.obstacle))
	case f.obstacle != nil:
		return says(forge.Failure, "cannot be planned: %v", f.obstacle)
	case len(parts) == 0:
		return succeeds(leftOut(f, notPlanned), "")
	case f.howMany(part.planning) > 0:
		return says(forge.Pending, "planning %s", all)
	case failed > 0:
		return says(forge.Failure, "%d of %s could not be planned", failed, all)
	case denied > 0:
		return says(forge.Failure, "a policy denies %d of %s", denied, all)
	case f.howMany(func(p part) bool { return p.Plan == nil }) > 0:
		return says(forge.Pending, "a suspended workspace is not planned")
	}
	var sum v1alpha1.ChangeCounts
	for _, p := range parts {
		sum = sum.Plus(p.Plan.ChangeCounts)
	}
	return succeeds(leftOut(f, notPlanned), all+": "+sum.Words())
}

// applyVerdict is for the request's head, until the merge.
// Every request gets it where any workspace applies before the merge, so that it can be a required check.
func applyVerdict(f *facts) verdict {
	reported := f.pr.Status.Told.ApplyStatus != ""
	offered := slices.ContainsFunc(slices.Collect(maps.Values(f.members)), func(m member) bool { return m.ws.AppliesBeforeMerge(m.env) })
	asked := f.howMany(func(p part) bool { return p.Apply != nil })
	failed := f.howMany(func(p part) bool { return f.applyFailure(p) != nil })
	applied := f.howMany(f.applied)
	left := f.howMany(func(p part) bool { return p.mayApply() && f.unapplied(p) })
	allQueued := asked > 0 && asked == len(f.partsAt(v1alpha1.ApplyQueued))
	noStatusNeeded := !reported && (!offered || f.closed())
	switch {
	case f.merged(), noStatusNeeded:
		return verdict{}
	case f.closed():
		return says(forge.Failure, "closed without a merge")
	case allQueued:
		return says(forge.Pending, "waiting for its turn to apply")
	case asked > 0:
		return says(forge.Pending, "applying")
	case failed > 0:
		return says(forge.Failure, "%s could not be applied", count(failed, "workspace"))
	case left > 0:
		return says(forge.Pending, "%s not applied", count(left, "workspace"))
	case applied > 0:
		return succeeds(leftOut(f, notPlanned), count(applied, "workspace")+" applied")
	case offered && (!f.pr.Status.Trusted || f.obstacle != nil):
		return says(forge.Pending, notPlanned)
	}
	return says(forge.Success, "nothing to apply before the merge")
}

// applyFailure is why the last order failed, until there is a new one.
func (f *facts) applyFailure(p part) *v1alpha1.OrderResult {
	hold := p.ws.Status.Hold
	heldAndIdle := p.Claimed && p.Apply == nil && hold.By(f.pr.Name)
	if heldAndIdle && hold.Result != nil && hold.Result.Failure != nil && !f.applied(p) {
		return hold.Result
	}
	return nil
}

// mergeVerdict is for the merge commit.
func mergeVerdict(f *facts) verdict {
	having := func(outcome v1alpha1.MergeOutcome) int {
		return f.howMany(func(p part) bool { return p.Outcome == outcome })
	}
	all := count(len(f.parts()), "workspace")
	switch {
	case len(f.members) == 0 || !f.pr.Status.Merged:
		return verdict{}
	case having(v1alpha1.OutcomeFailed) > 0:
		return says(forge.Failure, "%d of %s could not be applied", having(v1alpha1.OutcomeFailed), all)
	case having("") > 0:
		return says(forge.Pending, "applying %s", all)
	case len(f.parts()) > 0:
		return succeeds(leftOut(f, notFollowed), all+" applied")
	case f.obstacle != nil || len(f.bystanders) > 0 && f.base.err != nil:
		return verdict{}
	}
	return succeeds(leftOut(f, notFollowed), "")
}

// summary is the request's state in a few words.
func summary(f *facts) string {
	switch {
	case f.closed():
		return "closed"
	case len(f.members) == 0:
		return "no workspace follows " + f.pr.Spec.BaseBranch
	case f.merged():
		return redact.Clip(mergeVerdict(f).text, maxAnswerBytes)
	}
	said := planVerdict(f)
	applyPendingOrFailed := f.howMany(func(p part) bool { return p.Apply != nil || f.applyFailure(p) != nil }) > 0
	if applyPendingOrFailed || said.state == forge.Success && f.howMany(f.applied) > 0 {
		said = applyVerdict(f)
	}
	return redact.Clip(said.text, maxAnswerBytes)
}
