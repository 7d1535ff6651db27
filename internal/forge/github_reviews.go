package forge

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func (g *gitHub) verdicts(ctx context.Context, request v1alpha1.PullRequestFacts) ([]verdict, error) {
	reviews, err := allPages("reviews of the pull request", maxReviews, func(page int) ([]*github.PullRequestReview, bool, error) {
		return gitHubPage(g.client.PullRequests.ListReviews(ctx, g.owner, g.name, int(request.Number), new(gitHubPageOf(page))))
	}, func(r *github.PullRequestReview) (*github.PullRequestReview, bool) {
		return r, r.GetState() == "APPROVED" || r.GetState() == "CHANGES_REQUESTED" || r.GetState() == "DISMISSED"
	})
	if err != nil || len(reviews) == 0 {
		return nil, err
	}
	// Events are read after the reviews, so that a forced push or a change of base in between is not missed.
	since, err := g.lastRewritten(ctx, request.Number)
	return latestVerdicts(reviews, request.Head, since), err
}

// lastRewritten is when the pull request last got another base or a forced push. GitHub can keep an earlier approval
// through either, and report it as an approval of the new head.
func (g *gitHub) lastRewritten(ctx context.Context, number int64) (time.Time, error) {
	times, err := allPages("events of the pull request", maxEvents, func(page int) ([]*github.IssueEvent, bool, error) {
		return gitHubPage(g.client.Issues.ListIssueEvents(ctx, g.owner, g.name, int(number), new(gitHubPageOf(page))))
	}, func(e *github.IssueEvent) (time.Time, bool) {
		rewrites := []string{"base_ref_changed", "automatic_base_change_succeeded", "head_ref_force_pushed"}
		return e.GetCreatedAt().Time, slices.Contains(rewrites, e.GetEvent())
	})
	return slices.MaxFunc(append(times, time.Time{}), time.Time.Compare), err
}

func latestVerdicts(reviews []*github.PullRequestReview, head string, since time.Time) []verdict {
	// A review may be begun before another, and submitted after it.
	slices.SortStableFunc(reviews, func(a, b *github.PullRequestReview) int { return a.GetSubmittedAt().Compare(b.GetSubmittedAt().Time) })
	var verdicts []verdict
	seen := map[int64]bool{}
	for _, review := range slices.Backward(reviews) {
		user := fromGitHubUser(review.GetUser())
		approves := review.GetState() == "APPROVED" && review.GetCommitID() == head && review.GetSubmittedAt().After(since)
		if !seen[user.ID] && (approves || review.GetState() == "CHANGES_REQUESTED") {
			verdicts = append(verdicts, verdict{user, approves})
		}
		seen[user.ID] = true
	}
	return verdicts
}

// reviewQuery asks for what the REST API lacks.
const reviewQuery = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewDecision
      latestOpinionatedReviews(first: 100, writersOnly: true) { nodes { state } }
      reviewRequests(first: 100) { nodes { asCodeOwner } }
      reviewThreads(first: 100) { nodes { isResolved } pageInfo { hasNextPage } }
      baseRef { refUpdateRule { requiresConversationResolution } }
    }
  }
}`

type connection[Node any] struct {
	Nodes    []Node
	PageInfo struct{ HasNextPage bool }
}

type (
	opinion       struct{ State string }
	reviewRequest struct{ AsCodeOwner bool }
	reviewThread  struct{ IsResolved bool }
)

// reviewState is the answer to reviewQuery.
type reviewState struct {
	ReviewDecision           string
	LatestOpinionatedReviews connection[opinion]
	ReviewRequests           connection[reviewRequest]
	ReviewThreads            connection[reviewThread]
	BaseRef                  struct {
		RefUpdateRule struct{ RequiresConversationResolution bool }
	}
}

func (g *gitHub) reviewState(ctx context.Context, number int64) (reviewState, error) {
	type variables struct {
		Owner  string `json:"owner"`
		Name   string `json:"name"`
		Number int64  `json:"number"`
	}
	type query struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}
	// It is /graphql on github.com, and /api/graphql on a server of one's own.
	address := strings.TrimSuffix(g.account.api.String(), "v3/") + "graphql"
	req, err := g.client.NewRequest(ctx, http.MethodPost, address, query{reviewQuery, variables{g.owner, g.name, number}})
	if err != nil {
		return reviewState{}, err
	}
	var response struct {
		Data struct {
			Repository struct{ PullRequest *reviewState }
		}
		Errors []struct{ Type, Message string }
	}
	_, err = g.client.Do(req, &response)
	// GraphQL fails with the status 200, and leaves null what it could not read.
	switch found := response.Data.Repository.PullRequest; {
	case err != nil:
		return reviewState{}, err
	case len(response.Errors) > 0 && response.Errors[0].Type == "FORBIDDEN":
		return reviewState{}, &apiError{http.StatusForbidden, quotable(req, response.Errors[0].Message)}
	case len(response.Errors) > 0:
		return reviewState{}, &apiError{http.StatusUnprocessableEntity, quotable(req, response.Errors[0].Message)}
	case found == nil:
		return reviewState{}, &apiError{http.StatusNotFound, "no such pull request"}
	default:
		return *found, nil
	}
}

// judge does not rely on the decision alone, which GitHub can leave out where a ruleset asks for the reviews.
func (s reviewState) judge(rules gitHubRules) Protection {
	approvals := slices.DeleteFunc(s.LatestOpinionatedReviews.Nodes, func(o opinion) bool { return o.State != "APPROVED" })
	threads := rules.threads || s.BaseRef.RefUpdateRule.RequiresConversationResolution
	switch decided := s.ReviewDecision != ""; {
	case decided && s.ReviewDecision != "APPROVED", len(approvals) < rules.approvals:
		return unmet("it lacks a review that the branch requires, such as a code owner's")
	case !decided && rules.codeOwners && slices.Contains(s.ReviewRequests.Nodes, reviewRequest{AsCodeOwner: true}):
		return unmet("it lacks a code owner's review")
	case threads && slices.Contains(s.ReviewThreads.Nodes, reviewThread{IsResolved: false}):
		return unmet("a conversation is not resolved")
	case threads && s.ReviewThreads.PageInfo.HasNextPage:
		return unmet("its conversations must be resolved, and Loam reads only 100")
	}
	return Protection{}
}
