package forge

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// protection trusts GitHub when it calls a pull request mergeable. "Blocked" gives no cause, and may be due to Loam's own status,
// so in that case the branch's rules are checked one by one.
func (g *gitHub) protection(ctx context.Context, request v1alpha1.PullRequestFacts, own string) (Protection, error) {
	pull, _, err := g.client.PullRequests.Get(ctx, g.owner, g.name, int(request.Number))
	if err != nil {
		return Protection{}, err
	}
	moved := pull.GetHead().GetSHA() != request.Head || pull.GetBase().GetRef() != request.BaseBranch
	switch state := cmp.Or(pull.GetMergeableState(), "unknown"); {
	case pull.GetDraft():
		return unmet(isDraft), nil
	case moved, state == "unknown", state == "behind", state == "dirty":
		return Protection{Undecided: true}, nil
	case state == "clean", state == "unstable", state == "has_hooks":
		return Protection{}, nil
	}
	rules, err := g.rules(ctx, request.BaseBranch)
	if err != nil {
		return Protection{}, err
	}
	if rules.locked {
		return unmet("`%s` is locked", request.BaseBranch), nil
	}
	reviewed, err := g.reviewState(ctx, request.Number)
	if err != nil {
		return Protection{}, err
	}
	if found := reviewed.judge(rules); found.Unmet != "" {
		return found, nil
	}
	found, err := g.judgeChecks(ctx, rules, request.Head, own)
	if err == nil && found.Unmet == "" && !rules.blockLoam(own) {
		return unmet("GitHub blocks the merge, and its page says why"), nil
	}
	return found, err
}

// blockLoam reports whether GitHub may call a request blocked although a person could merge it once Loam has applied it.
func (r *gitHubRules) blockLoam(own string) bool {
	waits := slices.ContainsFunc(r.checks, func(name string) bool { return isOwn(name, own) || strings.HasSuffix(name, "/"+ApplyStatus) })
	return waits || r.restrictions != nil || r.unreadable || r.bypassOnly || r.queue
}

func (g *gitHub) judgeChecks(ctx context.Context, rules gitHubRules, commit, own string) (Protection, error) {
	statuses, err := allPages("statuses of the commit", maxChecks, func(page int) ([]*github.RepoStatus, bool, error) {
		combined, resp, err := g.client.Repositories.GetCombinedStatus(ctx, g.owner, g.name, commit, new(gitHubPageOf(page)))
		return gitHubPage(combined.GetStatuses(), resp, err)
	}, func(s *github.RepoStatus) (check, bool) {
		return check{s.GetContext(), s.GetState(), s.GetState() == string(Success)}, true
	})
	if err != nil {
		return Protection{}, err
	}
	runs, err := g.checkRuns(ctx, commit)
	// Some tokens may not read check runs. That is an error only if a required check is not among the commit statuses.
	lacks := func(name string) bool { return !isOwn(name, own) && !slices.Contains(namesOf(statuses), name) }
	needsRuns := rules.everyCheck || slices.ContainsFunc(rules.checks, lacks)
	if err != nil && (needsRuns || !forbiddenOrMissing(err)) {
		return Protection{}, err
	}
	required := rules.checks
	if rules.everyCheck {
		if len(runs) == 0 {
			return unmet("a ruleset requires a workflow, a scan or a deployment, and none has reported"), nil
		}
		required = slices.Concat(required, namesOf(runs))
	}
	return judgeChecks(required, slices.Concat(statuses, runs), own), nil
}

// checkRuns has each app's newest run of each name. A workflow that starts again leaves its old runs in the list.
func (g *gitHub) checkRuns(ctx context.Context, commit string) ([]check, error) {
	all, err := allPages("check runs of the commit", maxChecks, func(page int) ([]*github.CheckRun, bool, error) {
		options := &github.ListCheckRunsOptions{ListOptions: gitHubPageOf(page)}
		found, resp, err := g.client.Checks.ListCheckRunsForRef(ctx, g.owner, g.name, commit, options)
		return gitHubPage(found.GetCheckRuns(), resp, err)
	}, whole)
	type source struct {
		app  int64
		name string
	}
	newest := map[source]check{}
	for _, run := range byRisingKey(all, func(run github.CheckRun) int64 { return run.GetID() }) {
		state := cmp.Or(run.GetConclusion(), run.GetStatus())
		passed := state == "success" || state == "neutral" || state == "skipped"
		newest[source{run.GetApp().GetID(), run.GetName()}] = check{run.GetName(), state, passed}
	}
	byNameAndState := func(a, b check) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.state, b.state)) }
	return slices.SortedFunc(maps.Values(newest), byNameAndState), err
}
