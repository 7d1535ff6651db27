package forgeserver

import (
	"cmp"
	"fmt"
	"path"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
)

// gitLabView turns the model into GitLab's replies.
type gitLabView struct {
	repo   *repository
	origin string
}

func (c *call) gitLab() gitLabView { return gitLabView{c.repo, c.origin()} }

// gitLabTime always has three decimals.
type gitLabTime string

func stamp(t time.Time) *gitLabTime { return new(gitLabTime(t.Format("2006-01-02T15:04:05.000Z"))) }

type gitLabUser struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
	Name     string `json:"name"`
	State    string `json:"state"`
}

func (gitLabView) user(u *user) gitLabUser {
	return gitLabUser{u.id, u.login, "The " + u.login, "active"}
}

type gitLabProject struct {
	ID            int64  `json:"id"`
	Path          string `json:"path"`
	FullPath      string `json:"path_with_namespace"`
	WebURL        string `json:"web_url"`
	DefaultBranch string `json:"default_branch"`
	// The API and the webhooks name the clone URL differently.
	CloneURL     string `json:"http_url_to_repo,omitempty"`
	HookCloneURL string `json:"git_http_url,omitempty"`
}

func (v gitLabView) project() gitLabProject {
	r := v.repo
	return gitLabProject{
		ID: r.id, Path: path.Base(r.Name), FullPath: r.Name, WebURL: v.origin + "/" + r.Name, DefaultBranch: "main",
		CloneURL: r.server.GitURL + "/" + r.Name + ".git",
	}
}

type gitLabMergeRequest struct {
	ID              int64       `json:"id"`
	IID             int64       `json:"iid"`
	ProjectID       int64       `json:"project_id"`
	Title           string      `json:"title"`
	State           string      `json:"state"`
	Draft           bool        `json:"draft"`
	WebURL          string      `json:"web_url"`
	Author          gitLabUser  `json:"author"`
	SourceBranch    string      `json:"source_branch"`
	TargetBranch    string      `json:"target_branch"`
	SourceProjectID int64       `json:"source_project_id"`
	TargetProjectID int64       `json:"target_project_id"`
	SHA             string      `json:"sha"`
	MergeCommitSHA  *string     `json:"merge_commit_sha"`
	SquashCommitSHA *string     `json:"squash_commit_sha"`
	Squash          bool        `json:"squash"`
	HasConflicts    bool        `json:"has_conflicts"`
	UserNotesCount  int         `json:"user_notes_count"`
	CreatedAt       *gitLabTime `json:"created_at"`
	UpdatedAt       *gitLabTime `json:"updated_at"`
	ClosedAt        *gitLabTime `json:"closed_at"`
	MergedAt        *gitLabTime `json:"merged_at"`
}

func mergeRequestState(q *request) string {
	switch {
	case q.open():
		return "opened"
	case q.merged():
		return "merged"
	}
	return "closed"
}

func (v gitLabView) mergeRequest(q *request) gitLabMergeRequest {
	r := v.repo
	shown := gitLabMergeRequest{
		ID: q.id, IID: q.number, ProjectID: r.id, Title: q.Branch, Draft: q.flags.Draft, State: mergeRequestState(q), Author: v.user(q.author),
		WebURL:       fmt.Sprintf("%s/%s/-/merge_requests/%d", v.origin, r.Name, q.number),
		SourceBranch: q.Branch, TargetBranch: q.Base, SourceProjectID: cmp.Or(r.forkIDs[q.Fork], r.id), TargetProjectID: r.id,
		SHA: q.latest().head, MergeCommitSHA: orNull(q.mergeCommit), SquashCommitSHA: orNull(q.squashCommit),
		Squash: q.ending == control.Squash, HasConflicts: q.latest().trial == "",
		UserNotesCount: len(where(r.commentsOn(q), func(n *comment) bool { return !n.system })),
		CreatedAt:      stamp(q.created), UpdatedAt: stamp(q.updated),
	}
	if q.merged() {
		shown.MergedAt = stamp(q.ended)
	} else if !q.open() {
		shown.ClosedAt = stamp(q.ended)
	}
	return shown
}

// gitLabWholeMergeRequest has what a list leaves out.
type gitLabWholeMergeRequest struct {
	gitLabMergeRequest
	DiffRefs     gitLabDiffRefs  `json:"diff_refs"`
	MergeStatus  string          `json:"detailed_merge_status"`
	HeadPipeline *gitLabPipeline `json:"head_pipeline"`
}

type gitLabDiffRefs struct {
	Base  string `json:"base_sha"`
	Head  string `json:"head_sha"`
	Start string `json:"start_sha"`
}

func (v gitLabView) wholeMergeRequest(q *request) gitLabWholeMergeRequest {
	now := q.latest()
	return gitLabWholeMergeRequest{
		v.mergeRequest(q), gitLabDiffRefs{Base: now.forkedAt, Head: now.head, Start: now.base},
		v.repo.detailedMergeStatus(q), v.pipeline(q.headPipeline),
	}
}

//nolint:misspell // GitLab spells it so.
type gitLabNote struct {
	ID           int64       `json:"id"`
	Type         *string     `json:"type"`
	Body         string      `json:"body"`
	Author       gitLabUser  `json:"author"`
	System       bool        `json:"system"`
	NoteableID   int64       `json:"noteable_id"`
	NoteableIID  int64       `json:"noteable_iid"`
	NoteableType string      `json:"noteable_type"`
	CreatedAt    *gitLabTime `json:"created_at"`
	UpdatedAt    *gitLabTime `json:"updated_at"`
}

func (v gitLabView) note(n *comment) gitLabNote {
	return gitLabNote{
		ID: n.id, Body: n.text, Author: v.user(n.author), System: n.system, CreatedAt: stamp(n.created), UpdatedAt: stamp(n.updated),
		NoteableID: n.request.id, NoteableIID: n.request.number, NoteableType: "MergeRequest",
	}
}

type gitLabStatus struct {
	ID          int64       `json:"id"`
	SHA         string      `json:"sha"`
	Ref         string      `json:"ref"`
	Status      string      `json:"status"`
	Name        string      `json:"name"`
	TargetURL   *string     `json:"target_url"`
	Description *string     `json:"description"`
	CreatedAt   *gitLabTime `json:"created_at"`
}
