package forge

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

func TestOnlyARequiredCheckOfSomebodyElseStandsInTheWay(t *testing.T) {
	name := rapid.SampledFrom([]string{"test", "lint", "loam/plan", "loam/apply", "loam/other"})
	rapid.Check(t, func(t *rapid.T) {
		required, passed := rapid.SliceOf(name).Draw(t, "required"), rapid.MapOf(name, rapid.Bool()).Draw(t, "passed")
		var reported []check
		for name, ok := range passed {
			reported = append(reported, check{name: name, passed: ok})
		}
		met := true
		for _, name := range required {
			met = met && (passed[name] || name == "loam/plan" || name == "loam/apply")
		}
		NewWithT(t).Expect(judgeChecks(required, reported, "loam").Unmet == "").To(Equal(met))
	})
}

func TestWhyGitHubBlocksARequest(t *testing.T) {
	const ownOnly = `{"type":"required_status_checks","parameters":{"required_status_checks":[{"context":"loam/apply"}]}}`
	reviewed := func(fields string) string { return `{"data":{"repository":{"pullRequest":{` + fields + `}}}}` }
	for name, c := range map[string]struct {
		bodies map[string]string
		unmet  string
	}{
		"Loam's own status":       {nil, "^$"},
		"a cause that is unknown": {map[string]string{"rules": `[{"type":"required_signatures"}]`}, "its page says why"},
		"too few approvals": {map[string]string{
			"rules":   `[` + ownOnly + `,{"type":"pull_request","parameters":{"required_approving_review_count":2}}]`,
			"graphql": reviewed(`"reviewDecision":null,"latestOpinionatedReviews":{"nodes":[{"state":"APPROVED"}]}`),
		}, "lacks a review"},
		"a workflow that has not run": {map[string]string{"rules": `[` + ownOnly + `,{"type":"workflows"}]`}, "none has reported"},
		"a workflow that failed": {map[string]string{
			"rules": `[` + ownOnly + `,{"type":"workflows"}]`, "check-runs": `{"check_runs":[{"id":1,"name":"audit","conclusion":"failure"}]}`,
		}, "`audit`"},
		"a red run under a green status of its name": {map[string]string{
			"main":       `{"protection":{"enabled":true,"required_status_checks":{"contexts":["test"]}}}`,
			"check-runs": `{"check_runs":[{"id":1,"name":"test","conclusion":"failure"}]}`,
			"status":     `{"statuses":[{"context":"test","state":"success"}]}`,
		}, "`test`"},
		"a locked branch": {
			map[string]string{"main": `{"protection":{"enabled":true}}`, "protection": `{"lock_branch":{"enabled":true}}`}, "locked",
		},
	} {
		t.Run(name, func(t *testing.T) {
			protection, err := blockedPull(t, `[`+ownOnly+`]`, reviewed(""), c.bodies)
			NewWithT(t).Expect(protection.Unmet, err).To(MatchRegexp(c.unmet))
		})
	}
	t.Run("a review state that cannot be read", func(t *testing.T) {
		partial := `{"data":{"repository":{"pullRequest":{"baseRef":null}}},"errors":[{"type":"FORBIDDEN","message":"not accessible"}]}`
		NewWithT(t).Expect(errorOf(blockedPull(t, `[`+ownOnly+`]`, partial, nil))).To(beProblem(problem.ForgeAuthFailed, "Contents: read"))
	})
}

func blockedPull(t *testing.T, rules, reviews string, others map[string]string) (Protection, error) {
	bodies := map[string]string{
		"1":    `{"number":1,"mergeable_state":"blocked","head":{"sha":"` + head + `"},"base":{"ref":"main"}}`,
		"main": "{}", "protection": "{}", "status": "{}", "check-runs": "{}", "rules": rules, "graphql": reviews,
	}
	maps.Copy(bodies, others)
	return scripted(t, v1alpha1.GitHub, func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		if path.Base(path.Dir(path.Dir(r.URL.Path))) == "rules" {
			name = "rules"
		}
		fmt.Fprint(w, bodies[name])
	}).Protection(t.Context(), v1alpha1.PullRequestFacts{Number: 1, Head: head, BaseBranch: "main"}, "loam")
}

func TestAGitLabMergeStatusThatIsNewToLoamStandsInTheWay(t *testing.T) {
	r := canned(t, v1alpha1.GitLab, map[string]string{"1": `{"iid":1,"sha":"` + head + `","detailed_merge_status":"moon_is_full"}`})
	NewWithT(t).Expect(r.Protection(t.Context(), v1alpha1.PullRequestFacts{Number: 1, Head: head}, "loam")).To(lacks("moon_is_full"))
}

func TestWhichGitLabRulesLetADeveloperMerge(t *testing.T) {
	for name, c := range map[string]struct {
		rules   string
		granted bool
	}{
		"a wildcard for their group": {`{"name":"release/*","merge_access_levels":[{"group_id":3,"access_level":40}]}`, true},
		"another branch's rule": {
			`{"name":"release","merge_access_levels":[{"user_id":5}]},{"name":"*","merge_access_levels":[{"access_level":40}]}`, false,
		},
		"the right to push": {`{"name":"*","push_access_levels":[{"user_id":5}],"merge_access_levels":[{"access_level":0}]}`, true},
		"no one": {
			`{"name":"*","push_access_levels":[{"deploy_key_id":1,"access_level":30}],"merge_access_levels":[{"access_level":0}]}`, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := canned(t, v1alpha1.GitLab, map[string]string{
				"v2": `{"protected":true}`, "5": `{"state":"active","access_level":30}`, "protected_branches": "[" + c.rules + "]",
			})
			NewWithT(t).Expect(r.MergeRight(t.Context(), v1alpha1.ForgeUser{ID: 5, Login: "ann"}, "release/eu/v2")).
				To(Equal(MergeRight{Granted: c.granted}))
		})
	}
}

func TestAMergeThatGitLabTiesToNoCommitIsTakenAsTheTipButNotAtOnce(t *testing.T) {
	mergedAt := func(at time.Time) (Request, error) {
		return canned(t, v1alpha1.GitLab, map[string]string{
			"1":       fmt.Sprintf(`{"iid":1,"state":"merged","sha":%q,"merged_at":%q}`, head, at.Format(time.RFC3339)),
			"commits": `[{"id":"` + other + `"}]`, "merge_requests": "[]",
		}).Request(t.Context(), 1)
	}
	g := NewWithT(t)
	g.Expect(errorOf(mergedAt(time.Now().Add(time.Hour)))).To(beProblem(problem.ForgeUnavailable, "no commit"))
	g.Expect(mergedAt(time.Now().Add(-time.Hour))).To(HaveField("MergeCommit", other))
}
