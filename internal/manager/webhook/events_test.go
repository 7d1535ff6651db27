package webhook

import (
	"fmt"
	"net/url"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/forge/comment"
	"github.com/loam-operator/loam/internal/git/giturl"
)

func TestOnlyNewsOfARequestCountsAsAPushToItsTarget(t *testing.T) {
	const (
		fork      = "https://git.example.com/stranger/infra.git"
		hub       = `"repository":{"clone_url":"` + cloneURL + `"}`
		lab       = `"project":{"git_http_url":"` + cloneURL + `"}`
		onRequest = `{"number":3,"pull_request":{"url":"https://api.example.com/pulls/3"}}`
	)
	pull := func(action string) string {
		return fmt.Sprintf(`{"action":%q,"pull_request":{"head":{"repo":{"clone_url":%q}}},%s}`, action, fork, hub)
	}
	said := func(action, issue, text string) string {
		return fmt.Sprintf(`{"action":%q,"issue":%s,"comment":{"id":1,"body":%q},%s}`, action, issue, text, hub)
	}
	note := func(more, on, text string) string {
		//nolint:misspell // GitLab spells it so.
		return fmt.Sprintf(`{"object_kind":"note",%s,"object_attributes":{%s"noteable_type":%q,"note":%q}}`, lab, more, on, text)
	}
	own := comment.Render(comment.Report{Name: "loam", Headline: "loam apply"}, 1000, nil)
	for name, c := range map[string]struct {
		event, body string
		status      int
	}{
		"opened":                {"pull_request", pull("opened"), 202},
		"reopened":              {"pull_request", pull("reopened"), 202},
		"pushed to":             {"pull_request", pull("synchronize"), 202},
		"closed":                {"pull_request", pull("closed"), 202},
		"given another base":    {"pull_request", pull("edited"), 202},
		"made a draft":          {"pull_request", pull("converted_to_draft"), 202},
		"a dismissed review":    {"pull_request_review", pull("dismissed"), 202},
		"an objection":          {"pull_request_review", `{"action":"submitted","review":{"state":"changes_requested"},` + hub + `}`, 202},
		"an approval":           {"pull_request_review", `{"action":"submitted","review":{"state":"approved"},` + hub + `}`, 200},
		"a pipeline":            {"Pipeline Hook", `{` + lab + `,"object_attributes":{"id":7,"source":"merge_request_event"}}`, 202},
		"labelled":              {"pull_request", pull("labeled"), 200},
		"a command":             {"issue_comment", said("created", onRequest, "loam apply\r\n"), 202},
		"a command in a form":   {"issue_comment", url.Values{"payload": {said("created", onRequest, "loam plan")}}.Encode(), 202},
		"a mistyped command":    {"issue_comment", said("created", onRequest, "loam aply"), 202},
		"an edited command":     {"issue_comment", said("edited", onRequest, "loam apply"), 200},
		"a command on an issue": {"issue_comment", said("created", `{"number":3}`, "loam apply"), 200},
		"talk":                  {"issue_comment", said("created", onRequest, "loam is slow today"), 200},
		"Loam's own comment":    {"issue_comment", said("created", onRequest, own), 200},
		"half a comment":        {"issue_comment", `{"action":`, 400},
		"a merge request": {
			"Merge Request Hook", `{` + lab + `,"object_attributes":{"action":"update","source":{"git_http_url":"` + fork + `"}}}`, 202,
		},
		"a note":                 {"Note Hook", note(`"action":"create","system":false,`, "MergeRequest", "loam unlock"), 202},
		"an older server's note": {"Note Hook", note("", "MergeRequest", "loam unlock"), 202},
		"an edited note":         {"Note Hook", note(`"action":"update",`, "MergeRequest", "loam unlock"), 200},
		"a system note":          {"Note Hook", note(`"system":true,`, "MergeRequest", "loam unlock"), 200},
		"a note on a commit":     {"Note Hook", note("", "Commit", "loam unlock"), 200},
		"Loam's own note":        {"Note Hook", note("", "MergeRequest", own), 200},
	} {
		t.Run(name, func(t *testing.T) {
			g, tokens := NewWithT(t), []string{"token"}
			peer := start(t, tokens)
			r := start(t, tokens, peer.address)
			with := func(token string) headers {
				if gitlabEvents[c.event] != nil {
					return headers{"X-Gitlab-Event": c.event, "X-Gitlab-Token": token}
				}
				return headers{"X-GitHub-Event": c.event, "X-Hub-Signature-256": "sha256=" + sign(token, c.body)}
			}
			g.Expect(r.post(t, "/", c.body, with("wrong"))).To(Equal(401))
			g.Expect(r.post(t, "/", c.body, with("token"))).To(Equal(c.status))
			if c.status == 202 {
				g.Eventually(r.pushed, patience).Should(Receive(Equal(giturl.Identity(cloneURL))))
				g.Eventually(peer.pushed, patience).Should(Receive(Equal(giturl.Identity(cloneURL))))
			}
			g.Expect(r.pushed).To(BeEmpty())
		})
	}
}
