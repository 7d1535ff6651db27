package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
	"k8s.io/utils/ptr"

	"github.com/loam-operator/loam/api/v1alpha1"
)

const (
	gitLabCommentLimit = 1_000_000
	// gitLabFieldLimit holds for a status's description and its address.
	gitLabFieldLimit = 255
	replicaLag       = time.Minute
)

type gitLab struct {
	client  *gitlab.Client
	project string
}

// noWaiting replaces the library's limiter, which sleeps.
type noWaiting struct{}

func (noWaiting) Wait(context.Context) error { return nil }

func newGitLab(a *account, path string) (*gitLab, error) {
	client, err := gitlab.NewClient(a.credential.token, gitlab.WithBaseURL(a.api.String()),
		gitlab.WithHTTPClient(&http.Client{Transport: a.transport}), gitlab.WithoutRetries(), gitlab.WithCustomLimiter(noWaiting{}))
	return &gitLab{client, path}, err
}

func (g *gitLab) openRequests(ctx context.Context) ([]Request, error) {
	open, err := allPages("open merge requests", maxOpenRequests, func(page int) ([]*gitlab.BasicMergeRequest, bool, error) {
		return gitLabPage(g.list(ctx, &gitlab.ListProjectMergeRequestsOptions{
			State: new("opened"), OrderBy: new("created_at"), Sort: new("asc"), ListOptions: pageOf(page)}))
	}, fromMergeRequest)
	if len(open) == 0 {
		return nil, err
	}
	return open, g.notePipelines(ctx, open)
}

func (g *gitLab) latelyEnded(ctx context.Context) ([]Request, error) {
	merged, _, err := g.list(ctx, &gitlab.ListProjectMergeRequestsOptions{
		State: new("merged"), OrderBy: new("updated_at"), Sort: new("desc"), ListOptions: gitlab.ListOptions{PerPage: recentCount}})
	return convert(merged, fromMergeRequest), err
}

// list stands in for the library's method, which panics on an entry that is null.
func (g *gitLab) list(
	ctx context.Context, options *gitlab.ListProjectMergeRequestsOptions,
) ([]*gitlab.BasicMergeRequest, *gitlab.Response, error) {
	return g.get[[]*gitlab.BasicMergeRequest](ctx, "merge_requests", options)
}

// get reads a path below the project's own, for what the client library has no fitting call.
func (g *gitLab) get[Body, Options any](
	ctx context.Context, path string, options *Options,
) (body Body, resp *gitlab.Response, err error) {
	path = strings.TrimSuffix("projects/"+gitlab.PathEscape(g.project)+"/"+path, "/")
	req, err := g.client.NewRequest(http.MethodGet, path, options, []gitlab.RequestOptionFunc{gitlab.WithContext(ctx)})
	if err == nil {
		resp, err = g.client.Do(req, &body)
	}
	return body, resp, err
}

func (g *gitLab) request(ctx context.Context, number int64) (Request, error) {
	mr, _, err := g.client.MergeRequests.GetMergeRequest(g.project, number, nil, gitlab.WithContext(ctx))
	if err != nil {
		return Request{}, err
	}
	q, _ := fromMergeRequest(&mr.BasicMergeRequest)
	if q.State != v1alpha1.PullRequestMerged {
		return q, nil
	}
	q.BaseCommit = mr.DiffRefs.StartSha
	if mr.MergeCommitSHA == "" {
		q.MergeCommit, err = g.fastForwardedTo(ctx, q)
	}
	return q, err
}

// fastForwardedTo is the commit of the base branch that a fast-forward merge ended at, or empty if that is not known yet.
// After an automatic rebase, the request names only commits that the branch never gets.
func (g *gitLab) fastForwardedTo(ctx context.Context, q Request) (string, error) {
	listed, _, err := g.client.Commits.ListCommits(g.project, &gitlab.ListCommitsOptions{
		RefName: &q.BaseBranch, FirstParent: new(true), ListOptions: gitlab.ListOptions{PerPage: recentCount}}, gitlab.WithContext(ctx))
	if err != nil && !notFound(err) {
		return "", err
	}
	newest := convert(listed, func(c *gitlab.Commit) (string, bool) { return c.ID, true })
	if len(newest) == 0 || slices.Contains(newest, q.MergeCommit) {
		return q.MergeCommit, nil
	}
	for _, commit := range newest {
		if commit == q.BaseCommit {
			break
		}
		path := "repository/commits/" + gitlab.PathEscape(commit) + "/merge_requests"
		requests, _, err := g.get[[]gitlab.BasicMergeRequest](ctx, path, &struct{}{})
		if err != nil || slices.ContainsFunc(requests, func(mr gitlab.BasicMergeRequest) bool { return mr.IID == q.Number }) {
			return commit, err
		}
	}
	// No listed commit belongs to the merge request. The branch's tip includes it, unless a lagging GitLab replica answered.
	if time.Since(q.MergedAt) < replicaLag {
		return "", nil
	}
	return newest[0], nil
}

func (g *gitLab) comments(ctx context.Context, number int64) ([]Comment, error) {
	return allPages("comments on the merge request", maxComments, func(page int) ([]*gitlab.Note, bool, error) {
		return gitLabPage(g.client.Notes.ListMergeRequestNotes(g.project, number, &gitlab.ListMergeRequestNotesOptions{
			OrderBy: new("created_at"), Sort: new("asc"), ListOptions: pageOf(page)}, gitlab.WithContext(ctx)))
	}, func(note *gitlab.Note) (Comment, bool) { return fromNote(note), !note.System })
}

func (g *gitLab) postComment(ctx context.Context, number int64, text string) (Comment, error) {
	options := &gitlab.CreateMergeRequestNoteOptions{Body: &text}
	note, _, err := g.client.Notes.CreateMergeRequestNote(g.project, number, options, gitlab.WithContext(ctx))
	return fromNote(note), err
}

func (g *gitLab) editComment(ctx context.Context, number, id int64, text string) (Comment, error) {
	options := &gitlab.UpdateMergeRequestNoteOptions{Body: &text}
	note, _, err := g.client.Notes.UpdateMergeRequestNote(g.project, number, id, options, gitlab.WithContext(ctx))
	return fromNote(note), err
}

func (*gitLab) commentLimit() int { return gitLabCommentLimit }

func (g *gitLab) self(ctx context.Context) (v1alpha1.ForgeUser, error) {
	user, _, err := g.client.Users.CurrentUser(gitlab.WithContext(ctx))
	if err != nil {
		return v1alpha1.ForgeUser{}, err
	}
	return v1alpha1.ForgeUser{ID: user.ID, Login: user.Username}, nil
}

func (g *gitLab) canWrite(ctx context.Context, user v1alpha1.ForgeUser) (bool, error) {
	if isGitLabBot(user.Login) {
		return false, nil
	}
	role, err := g.role(ctx, user)
	return role >= gitlab.DeveloperPermissions, err
}

// role is none for a user who is no active member.
func (g *gitLab) role(ctx context.Context, user v1alpha1.ForgeUser) (gitlab.AccessLevelValue, error) {
	// The library's type lacks membership_state, which only the paid tiers send.
	type membership struct {
		State       string                  `json:"state"`
		Membership  string                  `json:"membership_state"`
		AccessLevel gitlab.AccessLevelValue `json:"access_level"`
	}
	member, _, err := g.get[membership](ctx, fmt.Sprint("members/all/", user.ID), &struct{}{})
	if notFound(err) && !projectHidden(err) {
		return gitlab.NoPermissions, nil
	}
	if err != nil || member.State != "active" || cmp.Or(member.Membership, "active") != "active" {
		return gitlab.NoPermissions, err
	}
	return member.AccessLevel, nil
}

// isGitLabBot knows the names that GitLab gives to the users of access tokens, and to service accounts.
func isGitLabBot(login string) bool {
	kind, rest, _ := strings.Cut(login, "_")
	id, rest, _ := strings.Cut(rest, "_")
	serviceAccount := kind == "service" && id == "account"
	tokenUser := (kind == "project" || kind == "group") && strings.Trim(id, "0123456789") == "" && strings.HasPrefix(rest, "bot")
	return serviceAccount || tokenUser
}

func projectHidden(err error) bool { return refusedWith(err, http.StatusNotFound, "Project Not Found") }

func (g *gitLab) verdicts(ctx context.Context, request v1alpha1.PullRequestFacts) ([]verdict, error) {
	reviewers, _, err := g.client.MergeRequests.GetMergeRequestReviewers(g.project, request.Number, gitlab.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	objections := convert(reviewers, func(r *gitlab.MergeRequestReviewer) (verdict, bool) {
		return verdict{user: fromGitLabUser(r.User)}, r.State == "requested_changes"
	})
	approvals, _, err := g.client.MergeRequestApprovals.GetConfiguration(g.project, request.Number, gitlab.WithContext(ctx))
	if err != nil || len(approvals.ApprovedBy) == 0 {
		return objections, err
	}
	// Diff versions are read after the approvals, so that an approval of a later push cannot count for this head.
	versions, _, err := g.client.MergeRequests.GetMergeRequestDiffVersions(g.project, request.Number,
		&gitlab.GetMergeRequestDiffVersionsOptions{ListOptions: pageOf(1)}, gitlab.WithContext(ctx))
	since := headSince(versions, request.Head)
	return append(objections, convert(approvals.ApprovedBy, func(a *gitlab.MergeRequestApproverUser) (verdict, bool) {
		user := fromGitLabUser(a.User)
		approvesHead := !since.IsZero() && timeOf(a.ApprovedAt).After(since)
		return verdict{user, true}, approvesHead && !slices.Contains(objections, verdict{user: user})
	})...), err
}

// headSince is when the newest diff version was made, or zero if that is not of head. A new target branch makes a version too.
func headSince(versions []*gitlab.MergeRequestDiffVersion, head string) time.Time {
	var newest gitlab.MergeRequestDiffVersion
	for _, version := range versions {
		if version != nil && version.ID > newest.ID {
			newest = *version
		}
	}
	if newest.HeadCommitSHA != head {
		return time.Time{}
	}
	return timeOf(newest.CreatedAt)
}

func (*gitLab) needs(action action) string {
	const needs = "give the token the scope api, and its user the role Developer in the project"
	if action == writeStatus {
		return needs + " and, for a protected branch, the right to merge into it"
	}
	return needs
}

func pageOf(page int) gitlab.ListOptions {
	return gitlab.ListOptions{Page: int64(page), PerPage: perPage}
}

func gitLabPage[Entry any](entries []*Entry, resp *gitlab.Response, err error) ([]*Entry, bool, error) {
	return entries, err == nil && resp.NextPage != 0, err
}

func fromMergeRequest(mr *gitlab.BasicMergeRequest) (Request, bool) {
	// The state "locked" lasts while a merge is tried, and counts as open.
	q := Request{UpdatedAt: timeOf(mr.UpdatedAt), PullRequestFacts: v1alpha1.PullRequestFacts{
		Number: mr.IID, URL: mr.WebURL, State: v1alpha1.PullRequestOpen, Author: fromGitLabUser(mr.Author),
		Fork:   mr.SourceProjectID == 0 || mr.SourceProjectID != mr.TargetProjectID,
		Branch: mr.SourceBranch, Head: mr.SHA, BaseBranch: mr.TargetBranch,
	}}
	switch mr.State {
	case "merged":
		q.State = v1alpha1.PullRequestMerged
		q.MergeCommit = cmp.Or(mr.MergeCommitSHA, mr.SquashCommitSHA, mr.SHA)
		q.MergedAt = timeOf(cmp.Or(mr.MergedAt, mr.UpdatedAt))
	case "closed":
		q.State = v1alpha1.PullRequestClosed
	}
	return q, q.Number > 0
}

func fromNote(note *gitlab.Note) Comment {
	if note == nil {
		return Comment{}
	}
	created, updated := timeOf(note.CreatedAt), timeOf(note.UpdatedAt)
	// The two times have milliseconds, and need not be the same on a new note.
	return Comment{ID: note.ID, Author: v1alpha1.ForgeUser{ID: note.Author.ID, Login: note.Author.Username},
		Text: note.Body, Edited: updated.Sub(created) >= time.Second, CreatedAt: created, UpdatedAt: updated}
}

func fromGitLabUser(user *gitlab.BasicUser) v1alpha1.ForgeUser {
	if user == nil {
		return deletedUser()
	}
	return v1alpha1.ForgeUser{ID: user.ID, Login: user.Username}
}

func timeOf(at *time.Time) time.Time { return ptr.Deref(at, time.Time{}) }
