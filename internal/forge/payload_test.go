package forge

import (
	"fmt"
	"net/http"
	"path"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

// canned answers by the last part of the path.
func canned(t *testing.T, forge v1alpha1.ForgeType, bodies map[string]string) Repository {
	return scripted(t, forge, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, bodies[path.Base(r.URL.Path)]) })
}

func TestADeletedForkAndUserAreNotTrusted(t *testing.T) {
	g := NewWithT(t)
	r := canned(t, v1alpha1.GitHub, map[string]string{"1": `{"number":1,"state":"open","user":null,"merge_commit_sha":"` + other +
		`","head":{"sha":"` + head + `","repo":null},"base":{"sha":"` + other + `","repo":{"id":1}}}`})
	q, err := r.Request(t.Context(), 1)
	g.Expect(q.PullRequestFacts, err).
		To(Equal(v1alpha1.PullRequestFacts{Number: 1, State: v1alpha1.PullRequestOpen, Author: deletedUser(), Fork: true, Head: head}))
	g.Expect(r.CanWrite(t.Context(), q.Author)).To(BeFalse())
}

func TestWhatGitLabsStatesMean(t *testing.T) {
	for name, c := range map[string]struct {
		fields, merge string
		state         v1alpha1.PullRequestState
	}{
		"locked": {`"state":"locked","squash_commit_sha":"` + other + `"`, "", v1alpha1.PullRequestOpen},
		"a merge commit": {
			`"state":"merged","merge_commit_sha":"` + other + `","squash_commit_sha":"` + head + `"`, other, v1alpha1.PullRequestMerged,
		},
		"squashed":       {`"state":"merged","merge_commit_sha":null,"squash_commit_sha":"` + other + `"`, other, v1alpha1.PullRequestMerged},
		"fast-forwarded": {`"state":"merged","diff_refs":null`, head, v1alpha1.PullRequestMerged},
	} {
		t.Run(name, func(t *testing.T) {
			r := canned(t, v1alpha1.GitLab, map[string]string{
				"commits": `[{"id":"` + c.merge + `"}]`, "1": `{"iid":1,"sha":"` + head + `",` + c.fields + `}`,
			})
			NewWithT(t).Expect(r.Request(t.Context(), 1)).To(And(HaveField("State", c.state), HaveField("MergeCommit", c.merge)))
		})
	}
}

func TestOnlyWholeCommitIDsPass(t *testing.T) {
	g := NewWithT(t)
	r := canned(t, v1alpha1.GitLab, map[string]string{
		"merge_requests": `[{"iid":1,"state":"opened","sha":null},{"iid":2,"state":"opened","sha":"` + head + `"}]`,
		"pipelines":      "[]",
		"3":              `{"iid":3,"state":"opened","sha":"--` + head[2:] + `"}`,
	})
	g.Expect(r.OpenRequests(t.Context())).To(ConsistOf(HaveField("Head", head)))
	g.Expect(errorOf(r.Request(t.Context(), 3))).To(beProblem(problem.ForgeRefused, "40 hex"))
	g.Expect(r.SetStatus(t.Context(), Status{Commit: "main"})).To(beProblem(problem.ForgeRefused, "40 hex"))
}

func TestAGitLabApprovalCountsOnlyIfItIsProvablyOfTheHead(t *testing.T) {
	const developer = `{"state":"active","access_level":30}`
	version := func(id int, commit string) string {
		return fmt.Sprintf(`{"id":%d,"head_commit_sha":%q,"created_at":"2027-01-01T0%d:00:00Z"}`, id, commit, id)
	}
	for name, c := range map[string]struct {
		login, at, versions, member string
		counts                      bool
	}{
		"after the push":      {"ann", `"2027-01-01T01:30:00Z"`, version(1, head), developer, true},
		"at the same instant": {"ann", `"2027-01-01T01:00:00Z"`, version(1, head), developer, false},
		"at no stated time":   {"ann", `null`, version(1, head), developer, false},
		"without a version":   {"ann", `"2027-01-01T01:30:00Z"`, "", developer, false},
		"after a later push":  {"ann", `"2027-01-01T02:30:00Z"`, version(2, other) + "," + version(1, head), developer, false},
		"before a push back": {
			"ann", `"2027-01-01T02:30:00Z"`, version(3, head) + "," + version(2, other) + "," + version(1, head), developer, false,
		},
		"by a blocked user": {"ann", `"2027-01-01T01:30:00Z"`, version(1, head), `{"state":"blocked","access_level":50}`, false},
		"by an awaiting member": {
			"ann", `"2027-01-01T01:30:00Z"`, version(1, head), `{"state":"active","membership_state":"awaiting","access_level":30}`, false,
		},
		"by a token's user": {"project_7_bot_9f", `"2027-01-01T01:30:00Z"`, version(1, head), developer, false},
	} {
		t.Run(name, func(t *testing.T) {
			review, err := canned(t, v1alpha1.GitLab, map[string]string{
				"reviewers": "[]", "versions": "[" + c.versions + "]", "5": c.member,
				"approvals": `{"approved_by":[{"user":{"id":5,"username":"` + c.login + `"},"approved_at":` + c.at + `}]}`,
			}).Review(t.Context(), v1alpha1.PullRequestFacts{Number: 1, Head: head})
			NewWithT(t).Expect(len(review.Approvers) == 1, err).To(Equal(c.counts))
		})
	}
}

func TestAUsersLatestGitHubReviewDecides(t *testing.T) {
	review := func(hour int, state, commit string) string {
		return fmt.Sprintf(`{"user":{"id":5,"login":"ann"},"state":%q,"commit_id":%q,"submitted_at":"2027-01-01T0%d:00:00Z"}`,
			state, commit, hour)
	}
	for name, c := range map[string]struct {
		reviews string
		account int
		want    Review
	}{
		"a remark changes nothing": {review(1, "APPROVED", head) + "," + review(2, "COMMENTED", head), 5, Review{Approvers: []string{"ann"}}},
		"dismissed":                {review(1, "APPROVED", head) + "," + review(2, "DISMISSED", head), 5, Review{}},
		"begun first and sent later": {
			review(2, "CHANGES_REQUESTED", other) + "," + review(1, "APPROVED", head), 5, Review{Objectors: []string{"ann"}},
		},
		"the name has changed hands": {review(1, "APPROVED", head), 6, Review{}},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(canned(t, v1alpha1.GitHub, map[string]string{
				"events": "[]", "reviews": "[" + c.reviews + "]", "permission": fmt.Sprintf(`{"permission":"write","user":{"id":%d}}`, c.account),
			}).Review(t.Context(), v1alpha1.PullRequestFacts{Number: 1, Head: head})).To(Equal(c.want))
		})
	}
}
