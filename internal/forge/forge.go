// Package forge reads and answers pull requests on GitHub and GitLab.
package forge

import (
	"context"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Repository is one repository on a forge. It is safe for concurrent use, and its errors are problems.
type Repository interface {
	// OpenRequests lists every open request.
	OpenRequests(ctx context.Context) ([]Request, error)
	// LatelyMerged lists the merged requests among the few that ended last. One that lacks its BaseCommit must be read whole.
	LatelyMerged(ctx context.Context) ([]Request, error)
	// Request reads one request, whole. One that was deleted from a repository that still answers is Closed.
	Request(ctx context.Context, number int64) (Request, error)
	// Comments lists what people, and Loam, wrote under a request, by rising id.
	Comments(ctx context.Context, number int64) ([]Comment, error)
	// PutComment rewrites Loam's comment of that id. It posts a new one if id is zero, or that comment is gone.
	PutComment(ctx context.Context, number, id int64, text string) (Comment, error)
	// CommentLimit is how many bytes a comment may have.
	CommentLimit() int
	// CanWrite reports whether the user may push to the repository.
	CanWrite(ctx context.Context, user v1alpha1.ForgeUser) (bool, error)
	// Review is what those with write access, other than its author, say about the request.
	Review(ctx context.Context, request v1alpha1.PullRequestFacts) (Review, error)
	// Protection is what stands against merging the request, other than the statuses of the Loam of that name.
	Protection(ctx context.Context, request v1alpha1.PullRequestFacts, name string) (Protection, error)
	// MergeRight says whether the user may merge into the branch.
	MergeRight(ctx context.Context, user v1alpha1.ForgeUser, branch string) (MergeRight, error)
	// SetStatus sets a commit status. Setting the same one twice is no error.
	SetStatus(ctx context.Context, status Status) error
}

// Request is a pull request or a merge request.
type Request struct {
	v1alpha1.PullRequestFacts
	// UpdatedAt moves with a new comment, but on GitLab at most once a minute.
	UpdatedAt time.Time
	MergedAt  time.Time
	// Pipeline is the id of its newest GitLab pipeline, if a list of open requests found one. A new one lacks Loam's statuses.
	Pipeline int64
}

// Comment is one comment. Its times are by the forge's clock.
type Comment struct {
	ID     int64
	Author v1alpha1.ForgeUser
	Text   string
	// Own is set if the account that Loam uses wrote it.
	Own bool
	// Edited is set if the text may not be what its author first wrote.
	Edited               bool
	CreatedAt, UpdatedAt time.Time
}

// Review holds user names.
type Review struct {
	// Approvers approved the request's Head, not only an earlier commit, and for its present base.
	Approvers []string
	// Objectors asked for changes, and have not taken that back.
	Objectors []string
}

// State is what a commit status says.
type State string

// The states.
const (
	Pending State = "pending"
	Success State = "success"
	Failure State = "failure"
)

// Status is a commit status.
type Status struct {
	Commit string
	// Branch is the one that the commit was pushed to, which may be in a fork.
	Branch string
	// Request is the number of the open request whose head the commit is, if it is one's.
	Request int64
	Fork    bool
	Name    string
	State   State
	// Description is cut to the forge's limit.
	Description string
	URL         string
}
