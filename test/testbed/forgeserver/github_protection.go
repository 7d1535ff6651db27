package forgeserver

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
)

var gitHubProtectionRoutes = routes{
	"GET /repos/{owner}/{name}/branches/{branch}":            getGitHubBranch,
	"GET /repos/{owner}/{name}/branches/{branch}/protection": getProtectionRule,
	"GET /repos/{owner}/{name}/rules/branches/{branch}":      listRules,
	"GET /repos/{owner}/{name}/commits/{sha}/status":         getCombinedStatus,
	"GET /repos/{owner}/{name}/commits/{sha}/check-runs":     listCheckRuns,
	"GET /repos/{owner}/{name}/issues/{number}/events": withRequest(gitHubNotFound, func(c *call, q *request) reply {
		return page(c, q.timeline, func(e gitHubIssueEvent) gitHubIssueEvent { return e })
	}),
}

type gitHubIssueEvent struct {
	ID        int64     `json:"id"`
	Event     string    `json:"event"`
	CreatedAt time.Time `json:"created_at"`
}

func asksAnything(p control.Protection) bool {
	return p.Mergers != control.Write || len(p.Checks) > 0 || p.CodeOwner != "" || p.ResolveThreads
}

type requiredChecks struct {
	Contexts []string `json:"contexts"`
}

// getGitHubBranch has no more of a protection rule than its checks, and nothing of a ruleset.
func getGitHubBranch(c *call) reply {
	type summary struct {
		Enabled bool           `json:"enabled"`
		Checks  requiredChecks `json:"required_status_checks"`
	}
	name := c.PathValue("branch")
	if c.repo.branches[name] == "" {
		return gitHubError(http.StatusNotFound, "Branch not found")
	}
	var shown summary
	p := c.repo.protectionOf(name)
	if !p.Ruleset {
		shown = summary{asksAnything(p), requiredChecks{p.Checks}}
	}
	return jsonReply(http.StatusOK, struct {
		Name       string  `json:"name"`
		Protected  bool    `json:"protected"`
		Protection summary `json:"protection"`
	}{name, asksAnything(p), shown})
}

func getProtectionRule(c *call) reply {
	p := c.repo.protectionOf(c.PathValue("branch"))
	switch {
	case !c.repo.ReadsAdministration:
		return c.notAccessible()
	case p.Ruleset || !asksAnything(p):
		return gitHubError(http.StatusNotFound, "Branch not protected")
	}
	var restrictions map[string][]gitHubUser
	if p.Mergers != control.Write {
		mergers := each(p.AlsoMergers, func(login string) gitHubUser { return c.gitHub().user(c.repo.users[login]) })
		restrictions = map[string][]gitHubUser{"users": mergers}
	}
	return jsonReply(http.StatusOK, struct {
		Checks       requiredChecks          `json:"required_status_checks"`
		Restrictions map[string][]gitHubUser `json:"restrictions,omitempty"`
		Threads      map[string]bool         `json:"required_conversation_resolution"`
	}{requiredChecks{p.Checks}, restrictions, map[string]bool{"enabled": p.ResolveThreads}})
}

func listRules(c *call) reply {
	type parameters struct {
		Checks     []map[string]string `json:"required_status_checks,omitempty"`
		CodeOwners bool                `json:"require_code_owner_review,omitempty"`
		Threads    bool                `json:"required_review_thread_resolution,omitempty"`
	}
	type rule struct {
		Type       string     `json:"type"`
		Parameters parameters `json:"parameters,omitzero"`
	}
	var rules []rule
	if p := c.repo.protectionOf(c.PathValue("branch")); p.Ruleset {
		rules = []rule{
			{"pull_request", parameters{CodeOwners: p.CodeOwner != "", Threads: p.ResolveThreads}},
			{"required_status_checks", parameters{
				Checks: each(p.Checks, func(name string) map[string]string { return map[string]string{"context": name} }),
			}},
		}
		if p.Mergers != control.Write {
			rules = append(rules, rule{Type: "update"})
		}
	}
	return page(c, rules, func(r rule) rule { return r })
}

// within puts a page into an object, as some lists are.
func within(field string, list reply) reply {
	return jsonReply(list.status, map[string]json.RawMessage{field: list.body})
}

func getCombinedStatus(c *call) reply {
	var latest []control.ForgeStatus
	for _, s := range slices.Backward(c.repo.statuses) {
		if s.Commit == c.PathValue("sha") && !slices.ContainsFunc(latest, func(later control.ForgeStatus) bool { return later.Name == s.Name }) {
			latest = append(latest, s)
		}
	}
	return within("statuses", page(c, latest, func(s control.ForgeStatus) gitHubStatus {
		return gitHubStatus{State: s.State, Context: s.Name, Description: s.Description, TargetURL: s.URL}
	}))
}

// listCheckRuns has those of every suite, newest first.
func listCheckRuns(c *call) reply {
	type checkRun struct {
		ID         int64   `json:"id"`
		Name       string  `json:"name"`
		Status     string  `json:"status"`
		Conclusion *string `json:"conclusion"`
	}
	runs := c.repo.jobsOn(c.PathValue("sha"))
	slices.Reverse(runs)
	return within("check_runs", page(c, runs, func(j job) checkRun {
		if j.state == pending {
			return checkRun{j.id, j.name, "in_progress", nil}
		}
		return checkRun{j.id, j.name, "completed", &j.state}
	}))
}

// answerGraphQL is no GraphQL server: it knows a few fields of a pull request, and gives those that the query mentions.
func answerGraphQL(c *call) reply {
	var given struct {
		Query     string
		Variables struct {
			Owner, Name string
			Number      int64
		}
	}
	if json.NewDecoder(c.Body).Decode(&given) != nil {
		return unparsable
	}
	q, err := c.repo.request(given.Variables.Number)
	if err != nil || !strings.EqualFold(given.Variables.Owner+"/"+given.Variables.Name, c.repo.Name) {
		return jsonReply(http.StatusOK,
			json.RawMessage(`{"data":{"repository":null},"errors":[{"type":"NOT_FOUND","message":"Could not resolve to a PullRequest."}]}`))
	}
	fields := c.repo.graphFields(q)
	for name := range fields {
		if !strings.Contains(given.Query, name) {
			delete(fields, name)
		}
	}
	return within("data", within("repository", within("pullRequest", jsonReply(http.StatusOK, fields))))
}

func (r *repository) graphFields(q *request) map[string]json.RawMessage {
	p := r.protectionOf(q.Base)
	// Under a ruleset that asks for no number of approvals, there is no decision.
	var decision string
	if p.CodeOwner != "" && !p.Ruleset {
		decision = map[bool]string{true: "REVIEW_REQUIRED", false: "APPROVED"}[r.lacksCodeOwner(q)]
	}
	opinions := []map[string]control.Verdict{}
	for _, u := range reviewers(q) {
		if v := standing(q, u); v != nil && u.has(control.Write) {
			opinions = append(opinions, map[string]control.Verdict{"state": v.verdict})
		}
	}
	return map[string]json.RawMessage{
		"reviewDecision":           encode(orNull(decision)),
		"latestOpinionatedReviews": nodes(opinions),
		"reviewRequests":           nodes([]map[string]bool{{"asCodeOwner": r.lacksCodeOwner(q)}}),
		"reviewThreads":            nodes([]map[string]bool{{"isResolved": !q.flags.OpenThread}}),
		"baseRef": encode(map[string]map[string]bool{
			"refUpdateRule": {"requiresConversationResolution": p.ResolveThreads && !p.Ruleset},
		}),
	}
}

func nodes[Node any](all []Node) json.RawMessage { return encode(map[string][]Node{"nodes": all}) }
