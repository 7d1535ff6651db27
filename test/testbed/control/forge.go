package control

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// Forge simulates the users, rate limits and outages of one repository on the local GitHub or GitLab.
type Forge struct {
	ForgeAccount
	url, name string
}

// CreateForge adds a repository to its forge.
func (c Client) CreateForge(ctx context.Context, repository ForgeRepository) (forge Forge, err error) {
	forge = Forge{url: c.URL + ForgePath, name: repository.Name}
	forge.ForgeAccount, err = act[ForgeAccount](ctx, forge, "create", repository)
	return forge, err
}

// SetAccess gives a user another role.
func (f Forge) SetAccess(ctx context.Context, login string, access Access) error {
	return do(ctx, f, "access", ForgeMember{Login: login, Access: access})
}

// Open opens a request, and returns its number.
func (f Forge) Open(ctx context.Context, request NewRequest) (int64, error) {
	return act[int64](ctx, f, "open", request)
}

// Pushed makes the forge notice what was pushed to the repository and its forks.
func (f Forge) Pushed(ctx context.Context) error { return do(ctx, f, "pushed", struct{}{}) }

// Comment writes under a request, and returns the comment's id.
func (f Forge) Comment(ctx context.Context, request int64, author, text string) (int64, error) {
	return act[int64](ctx, f, "comment", ForgeComment{Request: request, Author: author, Text: text})
}

// EditComment rewrites anybody's comment.
func (f Forge) EditComment(ctx context.Context, id int64, text string) error {
	return do(ctx, f, "edit-comment", ForgeComment{ID: id, Text: text})
}

// DeleteComment deletes anybody's comment.
func (f Forge) DeleteComment(ctx context.Context, id int64) error {
	return do(ctx, f, "delete-comment", id)
}

// Review reviews a request's present head.
func (f Forge) Review(ctx context.Context, request int64, author string, verdict Verdict) error {
	return do(ctx, f, "review", ForgeReview{Request: request, Author: author, Verdict: verdict})
}

// End closes or merges a request. After a merge it returns the base branch's new tip.
func (f Forge) End(ctx context.Context, request int64, how Ending) (string, error) {
	return act[string](ctx, f, "end", RequestEnd{Request: request, How: how})
}

// Comments returns a request's comments, oldest first, without GitLab's system notes.
func (f Forge) Comments(ctx context.Context, request int64) ([]ForgeComment, error) {
	return act[[]ForgeComment](ctx, f, "comments", request)
}

// Statuses returns every commit status that was set, oldest first.
func (f Forge) Statuses(ctx context.Context) ([]ForgeStatus, error) {
	return act[[]ForgeStatus](ctx, f, "statuses", struct{}{})
}

// Calls returns the recorded calls, oldest first.
func (f Forge) Calls(ctx context.Context) ([]ForgeCall, error) {
	return act[[]ForgeCall](ctx, f, "calls", struct{}{})
}

// SetFault replaces the repository's fault.
func (f Forge) SetFault(ctx context.Context, fault ForgeFault) error {
	return do(ctx, f, "fault", fault)
}

// Limit puts a rate limit in force, and returns when it ends, which is on a whole second.
func (f Forge) Limit(ctx context.Context, limit ForgeLimit) (time.Time, error) {
	return act[time.Time](ctx, f, "limit", limit)
}

func do[In any](ctx context.Context, f Forge, action string, in In) error {
	_, err := act[struct{}](ctx, f, action, in)
	return err
}

func act[Out, In any](ctx context.Context, f Forge, action string, in In) (out Out, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	return call[Out](ctx, http.MethodPost, f.url+"/"+action+"/"+f.name, body)
}
