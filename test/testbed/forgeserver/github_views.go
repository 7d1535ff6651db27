package forgeserver

import (
	"cmp"
	"fmt"
	"path"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
)

// gitHubView turns the model into GitHub's replies.
type gitHubView struct {
	repo   *repository
	origin string
}

func (c *call) gitHub() gitHubView { return gitHubView{c.repo, c.origin()} }

type gitHubUser struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
	Type  string `json:"type"`
}

func (gitHubView) user(u *user) gitHubUser {
	if u.bot {
		return gitHubUser{u.id, u.login, "Bot"}
	}
	return gitHubUser{u.id, u.login, "User"}
}

type gitHubRepository struct {
	ID            int64  `json:"id"`
	Name          string `json:"name"`
	FullName      string `json:"full_name"`
	Private       bool   `json:"private"`
	Fork          bool   `json:"fork"`
	HTMLURL       string `json:"html_url"`
	CloneURL      string `json:"clone_url"`
	DefaultBranch string `json:"default_branch"`
}

// repository describes a fork, or without one the repository itself.
func (v gitHubView) repository(fork string) gitHubRepository {
	name := cmp.Or(fork, v.repo.Name)
	return gitHubRepository{
		ID: cmp.Or(v.repo.forkIDs[fork], v.repo.id), Name: path.Base(name), FullName: name, Private: true, Fork: fork != "",
		HTMLURL: v.origin + "/" + name, CloneURL: v.repo.server.GitURL + "/" + name + ".git", DefaultBranch: "main",
	}
}

type gitHubBranch struct {
	Label string           `json:"label"`
	Ref   string           `json:"ref"`
	SHA   string           `json:"sha"`
	Repo  gitHubRepository `json:"repo"`
}

func (v gitHubView) branch(fork, name, commit string) gitHubBranch {
	repo := v.repository(fork)
	return gitHubBranch{Label: path.Dir(repo.FullName) + ":" + name, Ref: name, SHA: commit, Repo: repo}
}

type gitHubPull struct {
	ID             int64        `json:"id"`
	Number         int64        `json:"number"`
	State          string       `json:"state"`
	Title          string       `json:"title"`
	Draft          bool         `json:"draft"`
	HTMLURL        string       `json:"html_url"`
	User           gitHubUser   `json:"user"`
	Head           gitHubBranch `json:"head"`
	Base           gitHubBranch `json:"base"`
	MergeCommitSHA *string      `json:"merge_commit_sha"`
	CreatedAt      time.Time    `json:"created_at"`
	UpdatedAt      time.Time    `json:"updated_at"`
	ClosedAt       *time.Time   `json:"closed_at"`
	MergedAt       *time.Time   `json:"merged_at"`
}

func pullState(q *request) string {
	if q.open() {
		return "open"
	}
	return "closed"
}

func (v gitHubView) pull(q *request) gitHubPull {
	now := q.latest()
	pull := gitHubPull{
		ID: q.id, Number: q.number, State: pullState(q), Title: q.Branch, Draft: q.flags.Draft, HTMLURL: v.pullURL(q), User: v.user(q.author),
		Head: v.branch(q.Fork, q.Branch, now.head), Base: v.branch("", q.Base, now.base),
		// Until a merge this is the trial merge, which is on no branch.
		MergeCommitSHA: orNull(cmp.Or(q.mergeCommit, now.trial)),
		CreatedAt:      q.created, UpdatedAt: q.updated, ClosedAt: orNull(q.ended),
	}
	if q.merged() {
		pull.MergedAt = pull.ClosedAt
	}
	return pull
}

func (v gitHubView) pullURL(q *request) string {
	return fmt.Sprintf("%s/%s/pull/%d", v.origin, v.repo.Name, q.number)
}

// gitHubWholePull has what a list leaves out.
type gitHubWholePull struct {
	gitHubPull
	Merged    bool   `json:"merged"`
	Mergeable *bool  `json:"mergeable"`
	State     string `json:"mergeable_state"`
	Comments  int    `json:"comments"`
}

func (v gitHubView) wholePull(q *request) gitHubWholePull {
	whole := gitHubWholePull{gitHubPull: v.pull(q), Merged: q.merged(), State: v.repo.mergeableState(q), Comments: len(v.repo.commentsOn(q))}
	if q.open() {
		whole.Mergeable = new(q.latest().trial != "")
	}
	return whole
}

type gitHubComment struct {
	ID        int64      `json:"id"`
	Body      string     `json:"body"`
	User      gitHubUser `json:"user"`
	HTMLURL   string     `json:"html_url"`
	CreatedAt time.Time  `json:"created_at"`
	UpdatedAt time.Time  `json:"updated_at"`
	App       *gitHubApp `json:"performed_via_github_app"`
}

func (v gitHubView) comment(c *comment) gitHubComment {
	shown := gitHubComment{
		ID: c.id, Body: c.text, User: v.user(c.author), CreatedAt: c.created, UpdatedAt: c.updated,
		HTMLURL: fmt.Sprintf("%s#issuecomment-%d", v.pullURL(c.request), c.id),
	}
	if c.author.bot {
		shown.App = new(v.repo.gitHubApp())
	}
	return shown
}

type gitHubReview struct {
	ID          int64      `json:"id"`
	User        gitHubUser `json:"user"`
	State       string     `json:"state"`
	CommitID    string     `json:"commit_id"`
	SubmittedAt time.Time  `json:"submitted_at"`
}

func (v gitHubView) review(r *review) gitHubReview {
	return gitHubReview{ID: r.id, User: v.user(r.author), State: string(r.verdict), CommitID: r.commit, SubmittedAt: r.time}
}

type gitHubCollaborator struct {
	gitHubUser
	Permissions map[string]bool `json:"permissions"`
}

type gitHubPermission struct {
	Permission control.Access     `json:"permission"`
	RoleName   control.Access     `json:"role_name"`
	User       gitHubCollaborator `json:"user"`
}

// permission has only the older roles, and role_name has the true one. An App's account is no collaborator.
func (v gitHubView) permission(u *user) gitHubPermission {
	if u.bot {
		u = &user{id: u.id, login: u.login, bot: true, access: control.NoAccess}
	}
	older := map[control.Access]control.Access{control.Triage: control.Read, control.Maintain: control.Write}
	collaborator := gitHubCollaborator{v.user(u), map[string]bool{
		"pull": u.has(control.Read), "triage": u.has(control.Triage), "push": u.has(control.Write),
		"maintain": u.has(control.Maintain), "admin": u.has(control.Admin),
	}}
	return gitHubPermission{Permission: cmp.Or(older[u.access], u.access), RoleName: u.access, User: collaborator}
}

type gitHubStatus struct {
	ID          int64     `json:"id"`
	State       string    `json:"state"`
	Context     string    `json:"context"`
	Description string    `json:"description"`
	TargetURL   string    `json:"target_url"`
	CreatedAt   time.Time `json:"created_at"`
}
