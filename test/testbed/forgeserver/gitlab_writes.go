package forgeserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/loam-operator/loam/test/testbed/control"
)

const (
	gitLabNoteLimit  = 1_000_000
	gitLabFieldLimit = 255
)

// parameters are a write's parameters, which may be in the query, a form or JSON.
func (c *call) parameters() func(name string) string {
	var document map[string]json.RawMessage
	if strings.HasPrefix(c.Header.Get("Content-Type"), "application/json") {
		_ = json.NewDecoder(c.Body).Decode(&document)
	}
	return func(name string) (text string) {
		if json.Unmarshal(document[name], &text) != nil {
			text = string(document[name]) // A number.
		}
		return cmp.Or(text, c.FormValue(name))
	}
}

func listNotes(c *call, q *request) reply {
	if refusal, bad := c.unlisted(map[string][]string{
		"order_by": {"created_at", "updated_at"}, "sort": {"desc", "asc"}, "activity_filter": {"all_notes", "only_comments", "only_activity"},
	}); bad {
		return refusal
	}
	filter := c.query("activity_filter", "all_notes")
	notes := where(c.repo.commentsOn(q), func(n *comment) bool { return filter == "all_notes" || n.system == (filter == "only_activity") })
	order(notes, c.query("sort", "desc"), func(n *comment) time.Time {
		if c.query("order_by", "") == "updated_at" {
			return n.updated
		}
		return n.created
	})
	return page(c, notes, c.gitLab().note)
}

func createNote(c *call, q *request) reply {
	return writeNote(c, http.StatusCreated, func(text string) *comment { return c.repo.addComment(q, c.repo.client, text) })
}

func updateNote(c *call, q *request) reply {
	n, err := c.repo.comment(c.number("id"))
	switch {
	case err != nil || n.request != q:
		return gitLabNotFound
	case n.author != c.repo.client:
		return gitLabError(http.StatusForbidden, "403 Forbidden")
	}
	return writeNote(c, http.StatusOK, func(text string) *comment {
		c.repo.editComment(n, text)
		return n
	})
}

func writeNote(c *call, status int, write func(text string) *comment) reply {
	text := c.parameters()("body")
	switch {
	case strings.TrimSpace(text) == "":
		return badParameter("body is missing")
	case utf8.RuneCountInString(text) > gitLabNoteLimit:
		return gitLabError(http.StatusBadRequest, fmt.Sprintf("400 Bad request - Note {:note=>[%q]}", tooLong(gitLabNoteLimit)))
	}
	return jsonReply(status, c.gitLab().note(write(text)))
}

// quickAction skips fenced code as GitLab's regular expression does, to which only a line of exactly three backticks
// ends a block. It errs towards finding one: any word is a command, and quotes and HTML do not hide it.
var quickAction = regexp.MustCompile("(?ims)^```.+?\n```$|^(/[a-z_]+(?: [^\n]*)?)(?:[ \t]*\n|$)")

// extractQuickActions returns the text as GitLab stores it, and the commands that it took out.
func extractQuickActions(text string) (rest string, actions []string) {
	rest = quickAction.ReplaceAllStringFunc(strings.ReplaceAll(text, "\r", ""), func(found string) string {
		if found[0] != '/' {
			return found
		}
		actions = append(actions, strings.TrimSpace(found))
		return ""
	})
	return strings.TrimRight(rest, " \t\n\v\f\x00"), actions
}

func createGitLabStatus(c *call) reply {
	given := c.parameters()
	s := control.ForgeStatus{
		Commit: c.PathValue("sha"), Name: cmp.Or(given("name"), given("context"), "default"), State: given("state"),
		Description: given("description"), URL: given("target_url"),
	}
	switch {
	case !slices.Contains([]string{pending, "running", success, failed, "canceled", "skipped"}, s.State):
		return badParameter("state does not have a valid value")
	case !c.repo.hasCommit(s.Commit):
		return gitLabError(http.StatusNotFound, "404 Commit Not Found")
	case utf8.RuneCountInString(s.Description) > gitLabFieldLimit:
		return gitLabError(http.StatusBadRequest, map[string][]string{"description": {tooLong(gitLabFieldLimit)}})
	case len(s.URL) > gitLabFieldLimit || !isWebAddress(s.URL):
		return gitLabError(http.StatusBadRequest, map[string][]string{"target_url": {"is invalid"}})
	}
	id, _ := strconv.ParseInt(given("pipeline_id"), 10, 64)
	p := c.repo.matchingPipeline(s.Commit, given("ref"), id)
	if p == nil && id != 0 {
		return gitLabError(http.StatusNotFound, "404 Pipeline for pipeline_id, sha and ref Not Found")
	}
	s.Ref = given("ref")
	if s.Ref == "" {
		s.Ref = c.repo.refOf(p, s.Commit)
	}
	if s.Ref == "" {
		return gitLabError(http.StatusNotFound, "404 References for commit Not Found")
	}
	if complaint := badTransition(p, s); complaint != "" {
		return gitLabError(http.StatusBadRequest, complaint)
	}
	shown := gitLabStatus{c.repo.server.nextID(), s.Commit, s.Ref, s.State, s.Name, orNull(s.URL), orNull(s.Description), stamp(c.repo.now())}
	s.State = strings.Replace(s.State, failed, failure, 1)
	c.repo.addStatus(p, s)
	return jsonReply(http.StatusCreated, shown)
}

// refOf is the branch of the commit's newest pipeline, or else one that has the commit. A fork's commit has neither.
func (r *repository) refOf(newest *pipeline, commit string) string {
	if newest != nil {
		return newest.ref
	}
	branch, _ := r.git("for-each-ref", "--count=1", "--format=%(refname:strip=2)", "--contains="+commit, "refs/heads")
	return branch
}

// badTransition is the state machine's complaint. A status that has finished is followed by a new one, so it takes any state.
func badTransition(p *pipeline, next control.ForgeStatus) string {
	var from string
	for _, j := range cmp.Or(p, &pipeline{}).jobs {
		if j.name == next.Name {
			from = j.state
		}
	}
	events := map[[2]string]string{{"pending", "pending"}: "enqueue", {"running", "pending"}: "enqueue", {"running", "running"}: "run"}
	event := events[[2]string{from, next.State}]
	if event == "" {
		return ""
	}
	return fmt.Sprintf("Cannot transition status via :%s from :%s (Reason(s): Status cannot transition via %q)", event, from, event)
}
