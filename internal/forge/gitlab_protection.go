package forge

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// gitLabReasons puts the commonest values of detailed_merge_status into words.
var gitLabReasons = map[string]string{
	"not_approved":             "it lacks an approval that the project requires, such as a code owner's",
	"requested_changes":        "a reviewer asked for changes",
	"discussions_not_resolved": "a thread is not resolved",
	"merge_request_blocked":    "another merge request blocks it",
	"status_checks_must_pass":  "an external status check has not passed",
}

// protection trusts detailed_merge_status, except where it blames the pipeline, because that includes Loam's own statuses.
// GitLab blames the pipeline only when every other rule is met.
func (g *gitLab) protection(ctx context.Context, request v1alpha1.PullRequestFacts, own string) (Protection, error) {
	mr, _, err := g.client.MergeRequests.GetMergeRequest(g.project, request.Number, nil, gitlab.WithContext(ctx))
	if err != nil {
		return Protection{}, err
	}
	switch status := mr.DetailedMergeStatus; {
	case mr.Draft:
		return unmet(isDraft), nil
	case mr.SHA != request.Head || mr.TargetBranch != request.BaseBranch,
		slices.Contains([]string{"unchecked", "checking", "preparing", "approvals_syncing", "need_rebase", "conflict"}, status):
		return Protection{Undecided: true}, nil
	case status == "mergeable":
		return Protection{}, nil
	case status == "ci_must_pass", status == "ci_still_running":
		return g.judgePipelines(ctx, mr, own)
	case gitLabReasons[status] != "":
		return Protection{Unmet: gitLabReasons[status]}, nil
	default:
		return unmet("GitLab gives its merge status as `%s`", oneLine(status, maxQuoted)), nil
	}
}

// judgePipelines checks the jobs of the CI pipeline. If later commit statuses made an external head pipeline, it checks those too.
func (g *gitLab) judgePipelines(ctx context.Context, mr *gitlab.MergeRequest, own string) (Protection, error) {
	ci, err := g.pipelineOf(ctx, mr.IID, mr.SHA)
	if err != nil {
		return Protection{}, err
	}
	var jobs []check
	switch {
	case ci == nil:
	case ci.ProjectID != mr.TargetProjectID: // A fork's, which has no status of Loam's.
		jobs = []check{{"pipeline", ci.Status, ci.Status == "success"}}
	default:
		jobs, err = g.jobs(ctx, ci.ID, ci.SHA)
		if err != nil {
			return Protection{}, err
		}
		if !slices.ContainsFunc(jobs, func(job check) bool { return !isOwn(job.name, own) }) {
			return unmet("its pipeline must succeed, and has run no job"), nil
		}
	}
	head := mr.HeadPipeline
	isExternal := head != nil && head.Source == externalPipeline
	if isExternal && head.SHA == mr.SHA && head.ProjectID == mr.TargetProjectID {
		outside, err := g.jobs(ctx, head.ID, head.SHA)
		if err != nil {
			return Protection{}, err
		}
		jobs = append(jobs, outside...)
	}
	if len(jobs) == 0 {
		return unmet("a pipeline must succeed, and its newest commit has none"), nil
	}
	return judgeChecks(append(namesOf(jobs), own+"/"+PlanStatus), jobs, own), nil
}

func (g *gitLab) mergeRight(ctx context.Context, user v1alpha1.ForgeUser, branch string) (MergeRight, error) {
	target, _, err := g.client.Branches.GetBranch(g.project, branch, gitlab.WithContext(ctx))
	if err != nil {
		return MergeRight{}, err
	}
	if !target.Protected || target.DevelopersCanMerge || target.DevelopersCanPush {
		return MergeRight{Granted: true}, nil
	}
	role, err := g.role(ctx, user)
	if err != nil {
		return MergeRight{}, err
	}
	rules, err := allPages("protected branches", maxRules, func(page int) ([]*gitlab.ProtectedBranch, bool, error) {
		options := &gitlab.ListProtectedBranchesOptions{ListOptions: pageOf(page)}
		return gitLabPage(g.client.ProtectedBranches.ListProtectedBranches(g.project, options, gitlab.WithContext(ctx)))
	}, func(rule *gitlab.ProtectedBranch) (*gitlab.ProtectedBranch, bool) {
		return rule, matchesWildcard(rule.Name, branch)
	})
	switch {
	case err != nil && !forbiddenOrMissing(err):
		return MergeRight{}, err
	case len(rules) == 0 && role >= gitlab.MaintainerPermissions:
		return MergeRight{Granted: true}, nil
	case len(rules) == 0:
		return MergeRight{Hidden: "GitLab does not show Loam the rule that protects it"}, nil
	}
	// The most permissive rule holds, and who may push may also merge.
	var grants []*gitlab.BranchAccessDescription
	for _, rule := range rules {
		grants = slices.Concat(grants, rule.MergeAccessLevels, rule.PushAccessLevels)
	}
	return g.grantedBy(ctx, convert(grants, whole), user, role)
}

func (g *gitLab) grantedBy(
	ctx context.Context, grants []gitlab.BranchAccessDescription, user v1alpha1.ForgeUser, role gitlab.AccessLevelValue,
) (right MergeRight, _ error) {
	for _, grant := range grants {
		var granted bool
		switch {
		case grant.DeployKeyID != 0:
		case grant.UserID != 0:
			granted = grant.UserID == user.ID
		case grant.MemberRoleID != 0:
			right.Hidden = "a custom role may, and Loam does not read those"
		case grant.GroupID != 0:
			member, _, err := g.client.GroupMembers.GetGroupMember(grant.GroupID, user.ID, gitlab.WithContext(ctx))
			if refusedWith(err, http.StatusNotFound, "Group Not Found") || refusedWith(err, http.StatusForbidden, "") {
				right.Hidden = fmt.Sprintf("the group with the id %d may, and Loam's account cannot see its members", grant.GroupID)
			} else if err != nil && !notFound(err) {
				return MergeRight{}, err
			}
			granted = err == nil && member.AccessLevel >= gitlab.DeveloperPermissions
		default:
			granted = grant.AccessLevel != gitlab.NoPermissions && role >= grant.AccessLevel
		}
		if granted {
			return MergeRight{Granted: true}, nil
		}
	}
	return right, nil
}

// matchesWildcard lets a star stand for anything, slashes too.
func matchesWildcard(pattern, branch string) bool {
	matches, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", branch) // A quoted pattern is valid.
	return matches
}
