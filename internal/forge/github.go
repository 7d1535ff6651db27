package forge

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/loam-operator/loam/api/v1alpha1"
)

const (
	gitHubCommentLimit     = 65536
	gitHubDescriptionLimit = 140
	// botSuffix ends the user name of an app, and of nobody else.
	botSuffix = "[bot]"
)

type gitHub struct {
	account     *account
	client      *github.Client
	owner, name string
}

func newGitHub(a *account, path string) (*gitHub, error) {
	owner, name, _ := strings.Cut(path, "/")
	g := &gitHub{account: a, owner: url.PathEscape(owner), name: url.PathEscape(name)}
	var err error
	if g.isApp() {
		g.client, err = gitHubClient(a, asInstallation{a, g.owner, g.name})
	} else {
		g.client, err = gitHubClient(a, a.transport, github.WithAuthToken(a.credential.token))
	}
	return g, err
}

func gitHubClient(a *account, through http.RoundTripper, options ...github.ClientOptionsFunc) (*github.Client, error) {
	base := a.api.String()
	options = append(options, github.WithTransport(through), github.WithURLs(&base, &base), github.WithDisableRateLimitCheck())
	return github.NewClient(options...)
}

func (g *gitHub) isApp() bool { return g.account.credential.appID != 0 }

func (g *gitHub) openRequests(ctx context.Context) ([]Request, error) {
	return allPages("open pull requests", maxOpenRequests, func(page int) ([]*github.PullRequest, bool, error) {
		options := &github.PullRequestListOptions{State: "open", Sort: "created", Direction: "asc", ListOptions: gitHubPageOf(page)}
		return gitHubPage(g.client.PullRequests.List(ctx, g.owner, g.name, options))
	}, fromPull)
}

func (g *gitHub) latelyEnded(ctx context.Context) ([]Request, error) {
	pulls, _, err := g.client.PullRequests.List(ctx, g.owner, g.name,
		&github.PullRequestListOptions{
			State: "closed", Sort: "updated", Direction: "desc", ListOptions: github.ListOptions{PerPage: recentCount},
		})
	return convert(pulls, fromPull), err
}

func (g *gitHub) request(ctx context.Context, number int64) (Request, error) {
	pull, _, err := g.client.PullRequests.Get(ctx, g.owner, g.name, int(number))
	q, _ := fromPull(pull)
	return q, err
}

func (g *gitHub) comments(ctx context.Context, number int64) ([]Comment, error) {
	return allPages("comments on the pull request", maxComments, func(page int) ([]*github.IssueComment, bool, error) {
		return gitHubPage(g.client.Issues.ListComments(ctx, g.owner, g.name, int(number),
			&github.IssueListCommentsOptions{ListOptions: gitHubPageOf(page)}))
	}, func(c *github.IssueComment) (Comment, bool) { return fromIssueComment(c), true })
}

func (g *gitHub) postComment(ctx context.Context, number int64, text string) (Comment, error) {
	comment, _, err := g.client.Issues.CreateComment(ctx, g.owner, g.name, int(number), github.IssueCommentRequest{Body: text})
	return fromIssueComment(comment), err
}

func (g *gitHub) editComment(ctx context.Context, _, id int64, text string) (Comment, error) {
	comment, _, err := g.client.Issues.UpdateComment(ctx, g.owner, g.name, id, github.IssueCommentRequest{Body: text})
	return fromIssueComment(comment), err
}

func (*gitHub) commentLimit() int { return gitHubCommentLimit }

func (g *gitHub) self(ctx context.Context) (v1alpha1.ForgeUser, error) {
	if !g.isApp() {
		user, _, err := g.client.Users.Get(ctx, "")
		return fromGitHubUser(user), err
	}
	client, err := appClient(g.account)
	if err != nil {
		return v1alpha1.ForgeUser{}, err
	}
	app, _, err := client.Apps.Get(ctx, "")
	return v1alpha1.ForgeUser{Login: app.GetSlug() + botSuffix}, err
}

func (g *gitHub) canWrite(ctx context.Context, user v1alpha1.ForgeUser) (bool, error) {
	if strings.HasSuffix(user.Login, botSuffix) || user.Login == "ghost" {
		return false, nil
	}
	level, _, err := g.client.Repositories.GetPermissionLevel(ctx, g.owner, g.name, url.PathEscape(user.Login))
	// A login can pass to another account, so the id must match too. GitHub reports maintain and custom roles as their base permission.
	return level.GetUser().GetID() == user.ID && (level.GetPermission() == "admin" || level.GetPermission() == "write"), err
}

func (g *gitHub) setStatus(ctx context.Context, status Status) error {
	_, _, err := g.client.Repositories.CreateStatus(ctx, g.owner, g.name, status.Commit, github.RepoStatus{
		State: new(string(status.State)), Context: &status.Name,
		Description: optional(oneLine(status.Description, gitHubDescriptionLimit)), TargetURL: optional(status.URL),
	})
	return err
}

func (g *gitHub) needs(action action) string {
	permission := "Pull requests: read and write"
	switch action {
	case readSelf:
		return "use a user's token, or an app's id and key, rather than an installation's token"
	case readAccess:
		permission = "Metadata: read"
	case readProtection:
		permission = "Contents: read and Checks: read"
	case writeStatus:
		permission = "Commit statuses: read and write"
	}
	if g.isApp() {
		return "install the app on the repository with the permission " + permission + ", and check " + keyInstallation + " if it is set"
	}
	return "give the token's user write access, " +
		"and the token the scope repo (classic) or this repository and " + permission + " (fine-grained)"
}

func gitHubPageOf(page int) github.ListOptions {
	return github.ListOptions{Page: page, PerPage: perPage}
}

func gitHubPage[Entry any](entries []*Entry, resp *github.Response, err error) ([]*Entry, bool, error) {
	return entries, err == nil && resp.NextPage != 0, err
}

func fromPull(pull *github.PullRequest) (Request, bool) {
	// A deleted fork has no repository.
	source := pull.GetHead().GetRepo()
	q := Request{UpdatedAt: pull.GetUpdatedAt().Time, MergedAt: pull.GetMergedAt().Time, PullRequestFacts: v1alpha1.PullRequestFacts{
		Number: int64(pull.GetNumber()), URL: pull.GetHTMLURL(), State: v1alpha1.PullRequestOpen, Author: fromGitHubUser(pull.GetUser()),
		Fork:   source.GetID() == 0 || source.GetID() != pull.GetBase().GetRepo().GetID(),
		Branch: pull.GetHead().GetRef(), Head: pull.GetHead().GetSHA(), BaseBranch: pull.GetBase().GetRef(),
	}}
	// Listed pull requests have no "merged" field. Until the merge, merge_commit_sha names GitHub's test merge.
	if !q.MergedAt.IsZero() {
		q.State = v1alpha1.PullRequestMerged
		q.BaseCommit = pull.GetBase().GetSHA()
		q.MergeCommit = pull.GetMergeCommitSHA()
	} else if pull.GetState() == "closed" {
		q.State = v1alpha1.PullRequestClosed
	}
	return q, q.Number > 0
}

func fromIssueComment(c *github.IssueComment) Comment {
	created, updated := c.GetCreatedAt().Time, c.GetUpdatedAt().Time
	return Comment{
		ID: c.GetID(), Author: fromGitHubUser(c.GetUser()), Text: c.GetBody(),
		Edited: !updated.Equal(created), CreatedAt: created, UpdatedAt: updated,
	}
}

func fromGitHubUser(user *github.User) v1alpha1.ForgeUser {
	if user == nil {
		return deletedUser()
	}
	return v1alpha1.ForgeUser{ID: user.GetID(), Login: user.GetLogin()}
}

func deletedUser() v1alpha1.ForgeUser { return v1alpha1.ForgeUser{Login: "ghost"} }

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
