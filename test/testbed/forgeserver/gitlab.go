package forgeserver

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
)

type gitLab struct{}

var gitLabNotFound = gitLabError(http.StatusNotFound, "404 Not found")

var gitLabRoutes = routes{
	"GET /user":               func(c *call) reply { return jsonReply(http.StatusOK, c.gitLab().user(c.repo.client)) },
	"GET /projects/{project}": func(c *call) reply { return jsonReply(http.StatusOK, c.gitLab().project()) },
	"GET /projects/{project}/members/all/{id}":        getMember,
	"POST /projects/{project}/statuses/{sha}":         createGitLabStatus,
	"GET /projects/{project}/merge_requests":          listMergeRequests,
	"GET /projects/{project}/merge_requests/{number}": withRequest(gitLabNotFound, getMergeRequest),

	"GET /projects/{project}/merge_requests/{number}/approvals":  withRequest(gitLabNotFound, getApprovals),
	"GET /projects/{project}/merge_requests/{number}/versions":   withRequest(gitLabNotFound, listVersions),
	"GET /projects/{project}/merge_requests/{number}/reviewers":  withRequest(gitLabNotFound, listReviewers),
	"GET /projects/{project}/merge_requests/{number}/notes":      withRequest(gitLabNotFound, listNotes),
	"POST /projects/{project}/merge_requests/{number}/notes":     withRequest(gitLabNotFound, createNote),
	"PUT /projects/{project}/merge_requests/{number}/notes/{id}": withRequest(gitLabNotFound, updateNote),
}

func (gitLab) unauthorized() reply { return gitLabError(http.StatusUnauthorized, "401 Unauthorized") }
func (gitLab) noRoute() reply {
	return jsonReply(http.StatusNotFound, map[string]string{"error": "404 Not Found"})
}

func (gitLab) authenticate(s *Server, r *http.Request) (credential, bool) {
	c, found := s.credential(cmp.Or(r.Header.Get("Private-Token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")))
	return c, found && c.repo.Kind == control.GitLab
}

func (gitLab) refuse(c *call) (reply, bool) {
	switch project := c.PathValue("project"); {
	case c.Method != http.MethodGet && c.repo.ReadOnly:
		return jsonReply(http.StatusForbidden, map[string]string{
			"error": "insufficient_scope", "scope": "api",
			"error_description": "The request requires higher privileges than provided by the access token.",
		}), true
	case project != "" && !strings.EqualFold(project, c.repo.Name) && project != strconv.FormatInt(c.repo.id, 10):
		return gitLabError(http.StatusNotFound, "404 Project Not Found"), true
	}
	return reply{}, false
}

// gitLabError's message is a text, or texts by field.
func gitLabError[T any](status int, message T) reply {
	return jsonReply(status, map[string]T{"message": message})
}

func badParameter(complaint string) reply {
	return jsonReply(http.StatusBadRequest, map[string]string{"error": complaint})
}

// unlisted refuses a query parameter that has none of its values.
func (c *call) unlisted(allowed map[string][]string) (reply, bool) {
	for name, values := range allowed {
		if !slices.Contains(values, c.query(name, values[0])) {
			return badParameter(name + " does not have a valid value"), true
		}
	}
	return reply{}, false
}

func listMergeRequests(c *call) reply {
	if refusal, bad := c.unlisted(map[string][]string{
		"state": {"all", "opened", "closed", "locked", "merged"}, "order_by": {"created_at", "updated_at", "merged_at"}, "sort": {"desc", "asc"},
	}); bad {
		return refusal
	}
	state, since := c.query("state", "all"), c.since("updated_after")
	found := where(c.repo.requests, func(q *request) bool {
		return q.ending != control.Delete && (state == "all" || state == mergeRequestState(q)) &&
			c.query("target_branch", q.Base) == q.Base && !q.updated.Before(since)
	})
	order(found, c.query("sort", "desc"), func(q *request) time.Time {
		return map[string]time.Time{"created_at": q.created, "updated_at": q.updated, "merged_at": q.ended}[c.query("order_by", "created_at")]
	})
	return page(c, found, c.gitLab().mergeRequest)
}

func getMergeRequest(c *call, q *request) reply {
	return jsonReply(http.StatusOK, c.gitLab().wholeMergeRequest(q))
}

func getMember(c *call) reply {
	for _, u := range c.repo.users {
		if u.id == c.number("id") && u.has(control.Read) {
			return jsonReply(http.StatusOK, struct {
				gitLabUser
				AccessLevel int `json:"access_level"`
			}{c.gitLab().user(u), accessLevel(u.access)})
		}
	}
	return gitLabNotFound
}

func reviewers(q *request) (all []*user) {
	for _, v := range q.reviews {
		if !slices.Contains(all, v.author) {
			all = append(all, v.author)
		}
	}
	return all
}

// getApprovals keeps approvals over a push, as GitLab's free tier does, and names no commit.
func getApprovals(c *call, q *request) reply {
	type approval struct {
		User       gitLabUser  `json:"user"`
		ApprovedAt *gitLabTime `json:"approved_at,omitempty"`
	}
	given := []approval{}
	for _, u := range reviewers(q) {
		if v := standing(q, u); v != nil && v.verdict == control.Approve {
			a := approval{User: c.gitLab().user(u)}
			if !c.repo.NoApprovalTimes {
				a.ApprovedAt = stamp(v.time)
			}
			given = append(given, a)
		}
	}
	return jsonReply(http.StatusOK, struct {
		Approved   bool       `json:"approved"`
		ApprovedBy []approval `json:"approved_by"`
	}{len(given) > 0, given})
}

func listReviewers(c *call, q *request) reply {
	type reviewer struct {
		User      gitLabUser  `json:"user"`
		State     string      `json:"state"`
		CreatedAt *gitLabTime `json:"created_at"`
	}
	states := map[control.Verdict]string{
		control.Approve: "approved", control.RequestChanges: "requested_changes", control.Dismiss: "unapproved",
	}
	return page(c, reviewers(q), func(u *user) reviewer {
		shown := reviewer{User: c.gitLab().user(u), State: "reviewed", CreatedAt: stamp(q.created)}
		if v := standing(q, u); v != nil {
			shown.State = states[v.verdict]
		}
		return shown
	})
}

func listVersions(c *call, q *request) reply {
	type diff struct {
		ID        int64       `json:"id"`
		Head      string      `json:"head_commit_sha"`
		Base      string      `json:"base_commit_sha"`
		Start     string      `json:"start_commit_sha"`
		CreatedAt *gitLabTime `json:"created_at"`
		Request   int64       `json:"merge_request_id"`
		State     string      `json:"state"`
	}
	newestFirst := slices.Clone(q.versions)
	slices.Reverse(newestFirst)
	return page(c, newestFirst, func(v version) diff {
		return diff{v.id, v.head, v.forkedAt, v.base, stamp(v.created), q.id, "collected"}
	})
}

func tooLong(limit int) string { return fmt.Sprintf("is too long (maximum is %d characters)", limit) }
