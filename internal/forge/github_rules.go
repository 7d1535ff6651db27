package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/google/go-github/v93/github"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// gitHubRules is what a branch's protection rule and its rulesets ask, taken together.
type gitHubRules struct {
	checks []string
	// everyCheck is set by a rule that requires a workflow, a scan or a deployment. Such a rule names no check, so all must pass.
	everyCheck          bool
	approvals           int
	codeOwners, threads bool
	locked              bool
	// restrictions are who may push, if not every writer may.
	restrictions *github.BranchRestrictions
	// unreadable is set for a protection rule of which the credential sees only the checks.
	unreadable bool
	// bypassOnly is set if a ruleset restricts updates. GitHub shows who is exempt only to those who can edit it.
	bypassOnly bool
	queue      bool
}

// gitHubRule is one rule of an active ruleset. The library's type cannot be read by pages.
type gitHubRule struct {
	Type       string
	Parameters struct {
		Checks     []struct{ Context string } `json:"required_status_checks"`
		Approvals  int                        `json:"required_approving_review_count"`
		CodeOwners bool                       `json:"require_code_owner_review"`
		Threads    bool                       `json:"required_review_thread_resolution"`
	}
}

// get reads a path below the repository's own, for what go-github has no fitting call.
func (g *gitHub) get[Body any](ctx context.Context, path string) (body Body, resp *github.Response, err error) {
	req, err := g.client.NewRequest(ctx, http.MethodGet, "repos/"+g.owner+"/"+g.name+"/"+path, nil)
	if err == nil {
		resp, err = g.client.Do(req, &body)
	}
	return body, resp, err
}

func (g *gitHub) rules(ctx context.Context, branch string) (gitHubRules, error) {
	rules, err := g.protectionRule(ctx, branch)
	if err != nil {
		return rules, err
	}
	listed, err := allPages("rules for the branch", maxRules, func(page int) ([]*gitHubRule, bool, error) {
		path := fmt.Sprintf("rules/branches/%s?per_page=%d&page=%d", url.PathEscape(branch), perPage, page)
		return gitHubPage(g.get[[]*gitHubRule](ctx, path))
	}, whole)
	// Older servers have no rulesets, and neither have private repositories on the free plan.
	if notFound(err) || refusedWith(err, http.StatusForbidden, "Upgrade to GitHub") {
		return rules, nil
	}
	for _, rule := range listed {
		rules.add(rule)
	}
	return rules, err
}

func (r *gitHubRules) add(rule gitHubRule) {
	switch asked := rule.Parameters; rule.Type {
	case "required_status_checks":
		for _, required := range asked.Checks {
			r.checks = append(r.checks, required.Context)
		}
	case "pull_request":
		r.approvals = max(r.approvals, asked.Approvals)
		r.codeOwners = r.codeOwners || asked.CodeOwners
		r.threads = r.threads || asked.Threads
	case "workflows", "code_scanning", "required_deployments":
		r.everyCheck = true
	case "update":
		r.bypassOnly = true
	case "merge_queue":
		r.queue = true
	}
}

func (g *gitHub) protectionRule(ctx context.Context, branch string) (rules gitHubRules, _ error) {
	// go-github's Branch lacks protection.enabled. Its "protected" field will not do, because a ruleset sets that too.
	type summary struct {
		Protection struct {
			Enabled bool
			Checks  struct{ Contexts []string } `json:"required_status_checks"`
		}
	}
	path := "branches/" + url.PathEscape(branch)
	seen, _, err := g.get[summary](ctx, path)
	if err != nil || !seen.Protection.Enabled {
		return rules, err
	}
	rules.checks = seen.Protection.Checks.Contexts
	rule, _, err := g.get[*github.Protection](ctx, path+"/protection")
	rules.unreadable = forbiddenOrMissing(err)
	if rules.unreadable {
		return rules, nil
	}
	rules.restrictions = rule.GetRestrictions()
	rules.locked = rule.GetLockBranch().GetEnabled()
	rules.threads = rule.GetRequiredConversationResolution().GetEnabled()
	return rules, err
}

func (g *gitHub) mergeRight(ctx context.Context, user v1alpha1.ForgeUser, branch string) (MergeRight, error) {
	level, _, err := g.client.Repositories.GetPermissionLevel(ctx, g.owner, g.name, url.PathEscape(user.Login))
	if err != nil {
		return MergeRight{}, err
	}
	rules, err := g.rules(ctx, branch)
	switch {
	case err != nil:
		return MergeRight{}, err
	case level.GetPermission() == "admin":
		return MergeRight{Granted: true}, nil
	case rules.bypassOnly:
		return MergeRight{Hidden: "a ruleset restricts its updates, and GitHub does not show who is exempt"}, nil
	case level.GetRoleName() == "maintain": // A protection rule's list does not bind this role.
		return MergeRight{Granted: true}, nil
	case rules.unreadable:
		return MergeRight{Hidden: "Loam's credential lacks `Administration: read`, which shows its protection rule"}, nil
	case rules.restrictions == nil:
		return MergeRight{Granted: true}, nil
	}
	return g.listedIn(ctx, rules.restrictions, user)
}

func (g *gitHub) listedIn(ctx context.Context, list *github.BranchRestrictions, user v1alpha1.ForgeUser) (right MergeRight, _ error) {
	if slices.ContainsFunc(list.Users, func(listed *github.User) bool { return listed.GetID() == user.ID }) {
		return MergeRight{Granted: true}, nil
	}
	for _, team := range list.Teams {
		membership, _, err := g.client.Teams.GetTeamMembershipBySlug(ctx, g.owner, url.PathEscape(team.GetSlug()), url.PathEscape(user.Login))
		switch {
		case membership.GetState() == "active":
			return MergeRight{Granted: true}, nil
		case refusedWith(err, http.StatusForbidden, ""):
			right.Hidden = "Loam's credential lacks `Members: read`, which shows the teams that may"
		case err != nil && !notFound(err):
			return MergeRight{}, err
		}
	}
	return right, nil
}
