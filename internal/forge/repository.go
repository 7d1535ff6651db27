package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/waits"
	"github.com/loam-operator/loam/internal/problem"
)

// api is what differs between the forges. It returns the client library's errors, which repository turns into problems.
type api interface {
	openRequests(ctx context.Context) ([]Request, error)
	latelyEnded(ctx context.Context) ([]Request, error)
	request(ctx context.Context, number int64) (Request, error)
	comments(ctx context.Context, number int64) ([]Comment, error)
	postComment(ctx context.Context, number int64, text string) (Comment, error)
	editComment(ctx context.Context, number, id int64, text string) (Comment, error)
	commentLimit() int
	self(ctx context.Context) (v1alpha1.ForgeUser, error)
	canWrite(ctx context.Context, user v1alpha1.ForgeUser) (bool, error)
	// verdicts has at most one for each user, whatever their access.
	verdicts(ctx context.Context, request v1alpha1.PullRequestFacts) ([]verdict, error)
	protection(ctx context.Context, request v1alpha1.PullRequestFacts, own string) (Protection, error)
	// mergeRight is asked only about those who can write.
	mergeRight(ctx context.Context, user v1alpha1.ForgeUser, branch string) (MergeRight, error)
	setStatus(ctx context.Context, status Status) error
	// needs says what the credential must have for an action.
	needs(action action) string
}

// verdict is an approval of the head, or a standing objection.
type verdict struct {
	user     v1alpha1.ForgeUser
	approves bool
}

// action completes "Loam may not", before a repository's name.
type action string

const (
	readRequests   action = "read the requests of"
	readAccess     action = "read who has access to"
	readProtection action = "read the branches' rules and the checks of"
	readSelf       action = "read its own account, for"
	writeComment   action = "comment in"
	writeStatus    action = "set commit statuses in"
)

// repository holds what is the same on all forges.
type repository struct {
	name    string
	account *account
	api     api
}

func (r *repository) OpenRequests(ctx context.Context) ([]Request, error) {
	requests, err := r.api.openRequests(ctx)
	if err != nil {
		return nil, r.toProblem(readRequests, err)
	}
	return r.usable(byRisingKey(requests, func(q Request) int64 { return q.Number }), v1alpha1.PullRequestOpen)
}

func (r *repository) LatelyMerged(ctx context.Context) ([]Request, error) {
	requests, err := r.api.latelyEnded(ctx)
	if err != nil {
		return nil, r.toProblem(readRequests, err)
	}
	return r.usable(requests, v1alpha1.PullRequestMerged)
}

// usable keeps the requests in that state. It skips one whose commits the forge has not computed yet, so that the others go on.
func (r *repository) usable(requests []Request, state v1alpha1.PullRequestState) ([]Request, error) {
	requests = slices.DeleteFunc(requests, func(q Request) bool { return q.State != state || lacksCommit(q) })
	for _, q := range requests {
		if err := r.checkCommits(q); err != nil {
			return nil, err
		}
	}
	return requests, nil
}

func (r *repository) Request(ctx context.Context, number int64) (Request, error) {
	q, err := r.api.request(ctx, number)
	switch {
	case notFound(err):
		if err := r.checkVisible(ctx); err != nil {
			return Request{}, err
		}
		return Request{PullRequestFacts: v1alpha1.PullRequestFacts{Number: number, State: v1alpha1.PullRequestClosed}}, nil
	case err != nil:
		return Request{}, r.toProblem(readRequests, err)
	case q.Number != number || lacksCommit(q):
		return Request{}, problem.Retry(problem.ForgeUnavailable, "the forge names no commit for request %d of %s yet; "+
			"check that its branch exists", number, r.name)
	}
	if err := r.checkCommits(q); err != nil {
		return Request{}, err
	}
	return q, nil
}

func (r *repository) Comments(ctx context.Context, number int64) ([]Comment, error) {
	comments, err := r.api.comments(ctx, number)
	if err != nil || len(comments) == 0 {
		return nil, r.toRequestProblem(ctx, readRequests, number, err)
	}
	self, err := r.self(ctx)
	if err != nil {
		return nil, r.toProblem(readSelf, err)
	}
	for i, c := range comments {
		sameApp := self.ID == 0 && strings.EqualFold(c.Author.Login, self.Login)
		comments[i].Own = c.Author.ID != 0 && (c.Author.ID == self.ID || sameApp)
	}
	return byRisingKey(comments, func(c Comment) int64 { return c.ID }), nil
}

func (r *repository) self(ctx context.Context) (v1alpha1.ForgeUser, error) {
	defer waits.Begin(ctx)() // The lock is held during the call.
	r.account.selfMu.Lock()
	defer r.account.selfMu.Unlock()
	if r.account.self.Login != "" {
		return r.account.self, nil
	}
	self, err := r.api.self(ctx)
	if err == nil {
		r.account.self = self
	}
	return self, err
}

func (r *repository) PutComment(ctx context.Context, number, id int64, text string) (comment Comment, err error) {
	if len(text) > r.CommentLimit() {
		return Comment{}, problem.New(problem.TooLarge, "the comment for request %d of %s has %d bytes, and the forge takes %d",
			number, r.name, len(text), r.CommentLimit())
	}
	if id != 0 {
		comment, err = r.api.editComment(ctx, number, id, text)
	}
	if id == 0 || notFound(err) {
		comment, err = r.api.postComment(ctx, number, text)
	}
	comment.Own = err == nil
	return comment, r.toRequestProblem(ctx, writeComment, number, err)
}

func (r *repository) CommentLimit() int { return r.api.commentLimit() }

func (r *repository) CanWrite(ctx context.Context, user v1alpha1.ForgeUser) (bool, error) {
	if user.ID == 0 || user.Login == "" {
		return false, nil
	}
	can, err := r.api.canWrite(ctx, user)
	if notFound(err) {
		return false, r.checkVisible(ctx)
	}
	return can, r.toProblem(readAccess, err)
}

func (r *repository) Review(ctx context.Context, request v1alpha1.PullRequestFacts) (Review, error) {
	if err := r.checkCommit(request.Head); err != nil {
		return Review{}, err
	}
	verdicts, err := r.api.verdicts(ctx, request)
	if err != nil {
		return Review{}, r.toRequestProblem(ctx, readRequests, request.Number, err)
	}
	slices.SortFunc(verdicts, func(a, b verdict) int { return cmp.Compare(a.user.Login, b.user.Login) })
	var review Review
	for _, v := range verdicts {
		if v.user.ID == request.Author.ID {
			continue
		}
		switch writes, err := r.CanWrite(ctx, v.user); {
		case err != nil:
			return Review{}, err
		case writes && v.approves:
			review.Approvers = append(review.Approvers, v.user.Login)
		case writes:
			review.Objectors = append(review.Objectors, v.user.Login)
		}
	}
	return review, nil
}

func (r *repository) SetStatus(ctx context.Context, status Status) error {
	if err := r.checkCommit(status.Commit); err != nil {
		return err
	}
	return r.toProblem(writeStatus, r.api.setStatus(ctx, status))
}

// checkVisible fails if the credential cannot see the repository. A 404 alone may mean that, or that one object was deleted.
func (r *repository) checkVisible(ctx context.Context) error {
	_, err := r.api.latelyEnded(ctx)
	return r.toProblem(readRequests, err)
}

// toRequestProblem is toProblem for a call about one pull request, which may have been deleted.
func (r *repository) toRequestProblem(ctx context.Context, action action, number int64, err error) error {
	if !notFound(err) {
		return r.toProblem(action, err)
	}
	switch _, again := r.api.request(ctx, number); {
	case again == nil:
		return r.toProblem(action, err)
	case !notFound(again):
		return r.toProblem(readRequests, again)
	}
	return cmp.Or[error](r.checkVisible(ctx), problem.New(problem.ForgeRefused, "request %d of %s does not exist; it may have been deleted",
		number, r.name))
}

// toProblem turns what a library returned into a problem.
func (r *repository) toProblem(action action, err error) error {
	if err == nil {
		return nil
	}
	if limited, ok := errors.AsType[*rateLimited](err); ok {
		return limited
	}
	if found, ok := errors.AsType[*problem.Problem](err); ok {
		return found
	}
	refused, ok := errors.AsType[*apiError](err)
	if !ok {
		return unavailable(r.account.api.Host, "gave no usable answer about %s (%s)", r.name, oneLine(err.Error(), maxQuoted))
	}
	what := fmt.Sprintf("Loam may not %s %s (%v)", action, r.name, refused)
	switch refused.status {
	case http.StatusUnauthorized:
		return problem.New(problem.ForgeAuthFailed, "%s: the credential is wrong, expired or revoked; put a valid one in the forge's Secret",
			what)
	case http.StatusForbidden:
		return problem.New(problem.ForgeAuthFailed, "%s; %s", what, r.api.needs(action))
	case http.StatusNotFound:
		return problem.New(problem.ForgeAuthFailed, "%s; check that the repository exists, and %s", what, r.api.needs(action))
	case http.StatusRequestTimeout, http.StatusConflict:
		return problem.Retry(problem.ForgeRefused, "%s; Loam tries again", what)
	}
	return problem.New(problem.ForgeRefused, "%s; check that the repository has not been moved, archived or locked", what)
}

func lacksCommit(q Request) bool {
	lacksHead := q.State != v1alpha1.PullRequestClosed && q.Head == ""
	lacksMerge := q.State == v1alpha1.PullRequestMerged && q.MergeCommit == ""
	return lacksHead || lacksMerge
}

func (r *repository) checkCommits(q Request) error {
	for _, id := range []string{q.Head, q.BaseCommit, q.MergeCommit} {
		if id == "" {
			continue
		}
		if err := r.checkCommit(id); err != nil {
			return err
		}
	}
	return nil
}

// checkCommit refuses anything but a SHA-1 id, because ids go into URLs and git's arguments.
func (r *repository) checkCommit(id string) error {
	if len(id) == 40 && strings.Trim(id, "0123456789abcdef") == "" {
		return nil
	}
	return problem.New(problem.ForgeRefused, "a commit id of %s is not 40 hex digits; pull requests need a repository that uses SHA-1", r.name)
}

// byRisingKey also drops what was listed twice because the pages shifted.
func byRisingKey[T any](all []T, key func(T) int64) []T {
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return slices.CompactFunc(all, func(a, b T) bool { return key(a) == key(b) })
}
