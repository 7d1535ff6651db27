package forgeserver

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/loam-operator/loam/test/testbed/control"
)

const (
	gitHubCommentLimit     = 65_536
	gitHubDescriptionLimit = 140
	gitHubStatusLimit      = 1000
)

type gitHub struct{}

var gitHubNotFound = gitHubError(http.StatusNotFound, "Not Found")

var gitHubRoutes = routes{
	"GET /user":                              ownGitHubUser,
	"GET /users/{login}":                     getGitHubUser,
	"GET /app":                               getApp,
	"GET /repos/{owner}/{name}/installation": getInstallation,
	"POST /app/installations/{id}/access_tokens": createAccessToken,
	"GET /repos/{owner}/{name}": func(c *call) reply {
		return jsonReply(http.StatusOK, c.gitHub().repository(""))
	},
	"GET /repos/{owner}/{name}/pulls": listPulls,
	"GET /repos/{owner}/{name}/pulls/{number}": withRequest(gitHubNotFound, func(c *call, q *request) reply {
		return jsonReply(http.StatusOK, c.gitHub().wholePull(q))
	}),
	"GET /repos/{owner}/{name}/pulls/{number}/reviews": withRequest(gitHubNotFound, func(c *call, q *request) reply {
		return page(c, q.reviews, c.gitHub().review)
	}),
	"GET /repos/{owner}/{name}/issues/{number}/comments":         withRequest(gitHubNotFound, listIssueComments),
	"POST /repos/{owner}/{name}/issues/{number}/comments":        withRequest(gitHubNotFound, createIssueComment),
	"PATCH /repos/{owner}/{name}/issues/comments/{id}":           updateIssueComment,
	"GET /repos/{owner}/{name}/collaborators/{login}/permission": getPermission,
	"POST /repos/{owner}/{name}/statuses/{sha}":                  createGitHubStatus,
}

func (gitHub) unauthorized() reply { return gitHubError(http.StatusUnauthorized, "Bad credentials") }
func (gitHub) noRoute() reply      { return gitHubNotFound }

func (gitHub) authenticate(s *Server, r *http.Request) (credential, bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	isBearer := strings.EqualFold(scheme, "bearer")
	if c, found := s.credential(token); found {
		return c, c.repo.Kind == control.GitHub && (isBearer || strings.EqualFold(scheme, "token"))
	}
	c, signed := s.appCredential(token)
	return c, signed && isBearer
}

func (gitHub) refuse(c *call) (reply, bool) {
	forApps := strings.Contains(c.Pattern, "/api/v3/app") || strings.HasSuffix(c.Pattern, "/installation")
	switch owner := c.PathValue("owner"); {
	case forApps && !c.isApp:
		return gitHubError(http.StatusUnauthorized, "A JSON web token could not be decoded"), true
	case !forApps && c.isApp:
		return gitHub{}.unauthorized(), true
	case owner != "" && !strings.EqualFold(owner+"/"+c.PathValue("name"), c.repo.Name):
		return gitHubNotFound, true
	case !forApps && c.Method != http.MethodGet && !strings.HasSuffix(c.Pattern, "/graphql") && c.repo.ReadOnly:
		return c.notAccessible(), true
	}
	return reply{}, false
}

func (c *call) notAccessible() reply {
	if c.repo.App {
		return gitHubError(http.StatusForbidden, "Resource not accessible by integration")
	}
	return gitHubError(http.StatusForbidden, "Resource not accessible by personal access token")
}

func ownGitHubUser(c *call) reply {
	if c.repo.App {
		return c.notAccessible()
	}
	return jsonReply(http.StatusOK, c.gitHub().user(c.repo.client))
}

func getGitHubUser(c *call) reply {
	u, err := c.repo.user(c.PathValue("login"))
	if err != nil {
		return gitHubNotFound
	}
	return jsonReply(http.StatusOK, c.gitHub().user(u))
}

func listPulls(c *call) reply {
	state, by := c.query("state", "open"), c.query("sort", "created")
	pulls := where(c.repo.requests, func(q *request) bool {
		return q.ending != control.Delete && (state == "all" || state == pullState(q)) && c.query("base", q.Base) == q.Base
	})
	if by == "updated" {
		order(pulls, c.query("direction", "asc"), func(q *request) time.Time { return q.updated })
	} else {
		order(pulls, c.query("direction", "desc"), func(q *request) time.Time { return q.created })
	}
	return page(c, pulls, c.gitHub().pull)
}

func listIssueComments(c *call, q *request) reply {
	since := c.since("since")
	return page(c, where(c.repo.commentsOn(q), func(m *comment) bool { return !m.updated.Before(since) }), c.gitHub().comment)
}

func createIssueComment(c *call, q *request) reply {
	return writeIssueComment(c, http.StatusCreated, func(text string) *comment { return c.repo.addComment(q, c.repo.client, text) })
}

func updateIssueComment(c *call) reply {
	m, err := c.repo.comment(c.number("id"))
	if err != nil {
		return gitHubNotFound
	}
	return writeIssueComment(c, http.StatusOK, func(text string) *comment {
		c.repo.editComment(m, text)
		return m
	})
}

var unparsable = gitHubError(http.StatusBadRequest, "Problems parsing JSON")

func writeIssueComment(c *call, status int, write func(text string) *comment) reply {
	var given struct{ Body string }
	switch err := json.NewDecoder(c.Body).Decode(&given); {
	case err != nil:
		return unparsable
	case strings.TrimSpace(given.Body) == "":
		return invalid("IssueComment", "body", "Body cannot be blank")
	case utf8.RuneCountInString(given.Body) > gitHubCommentLimit:
		return invalid("IssueComment", "body", "Body is too long (maximum is 65536 characters)")
	}
	return jsonReply(status, c.gitHub().comment(write(given.Body)))
}

func getPermission(c *call) reply {
	u, err := c.repo.user(c.PathValue("login"))
	if err != nil {
		return gitHubError(http.StatusNotFound, c.PathValue("login")+" is not a user")
	}
	return jsonReply(http.StatusOK, c.gitHub().permission(u))
}

func createGitHubStatus(c *call) reply {
	var given gitHubStatus
	err := json.NewDecoder(c.Body).Decode(&given)
	s := control.ForgeStatus{
		Commit: c.PathValue("sha"), Name: cmp.Or(given.Context, "default"),
		State: given.State, Description: given.Description, URL: given.TargetURL,
	}
	earlier := where(c.repo.statuses, func(other control.ForgeStatus) bool { return other.Commit == s.Commit && other.Name == s.Name })
	switch {
	case err != nil:
		return unparsable
	case !c.repo.hasCommit(s.Commit):
		return gitHubError(http.StatusUnprocessableEntity, "No commit found for SHA: "+s.Commit)
	case !slices.Contains([]string{"error", failure, pending, success}, s.State):
		return invalid("Status", "state", "state is not included in the list")
	case utf8.RuneCountInString(s.Description) > gitHubDescriptionLimit:
		return invalid("Status", "description", "description is too long (maximum is 140 characters)")
	case strings.ContainsFunc(s.Description, func(r rune) bool { return utf8.RuneLen(r) == 4 }):
		return invalid("Status", "description", "description doesn't accept 4-byte Unicode")
	case !isWebAddress(s.URL):
		return invalid("Status", "target_url", "target_url must use http(s) scheme")
	case len(earlier) >= gitHubStatusLimit:
		return invalid("Status", "", "This SHA and context has reached the maximum number of statuses.")
	}
	c.repo.statuses = append(c.repo.statuses, s)
	given.ID = c.repo.server.nextID()
	given.Context = s.Name
	given.CreatedAt = c.repo.now()
	return jsonReply(http.StatusCreated, given)
}

func isWebAddress(optional string) bool {
	return optional == "" || strings.HasPrefix(optional, "https://") || strings.HasPrefix(optional, "http://")
}

type gitHubFieldError struct {
	Resource string `json:"resource"`
	Code     string `json:"code"`
	Field    string `json:"field,omitempty"`
	Message  string `json:"message"`
}

func gitHubError(status int, message string) reply { return gitHubErrorAt(status, message, "") }

func invalid(resource, field, message string) reply {
	return gitHubErrorAt(http.StatusUnprocessableEntity, "Validation Failed", "", gitHubFieldError{resource, "custom", field, message})
}

func gitHubErrorAt(status int, message, manual string, fields ...gitHubFieldError) reply {
	return jsonReply(status, struct {
		Message string             `json:"message"`
		Errors  []gitHubFieldError `json:"errors,omitempty"`
		Manual  string             `json:"documentation_url"`
		Status  string             `json:"status"`
	}{message, fields, "https://docs.github.com/rest" + manual, strconv.Itoa(status)})
}
