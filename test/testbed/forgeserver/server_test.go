package forgeserver

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/test/testbed/control"
)

const (
	repoName = "acme/infra"
	onGitHub = "/api/v3/repos/acme/infra"
	onGitLab = "/api/v4/projects/acme%2Finfra"
)

// fixture is a repository with request 1 open, and a clock that stands still.
type fixture struct {
	*WithT
	control.Forge
	server *Server
	now    time.Time
	head   string
}

func newFixture(t *testing.T, wanted control.ForgeRepository) *fixture {
	f := &fixture{WithT: NewWithT(t), server: New(t.TempDir()), now: time.Now().Truncate(time.Second)}
	f.server.Now = func() time.Time { return f.now }
	admin := httptest.NewServer(f.server.Control())
	t.Cleanup(admin.Close)
	wanted.Name, wanted.Users = repoName, map[string]control.Access{"author": control.Write}
	var err error
	f.Forge, err = control.Client{URL: admin.URL}.CreateForge(t.Context(), wanted)
	f.Expect(err).NotTo(HaveOccurred())
	f.commit(repoName, "main")
	f.head = f.commit(repoName, "change", "-p", "main")
	f.Expect(f.Open(t.Context(), control.NewRequest{Author: "author", Branch: "change"})).To(BeEquivalentTo(1))
	return f
}

func (f *fixture) git(name string, args ...string) string {
	out, err := f.server.git(name, args...)
	f.Expect(err).NotTo(HaveOccurred())
	return out
}

func (f *fixture) commit(name, branch string, parents ...string) string {
	commit := f.git(name, append([]string{"commit-tree", f.git(name, "mktree"), "-m", branch}, parents...)...)
	f.git(name, "update-ref", "refs/heads/"+branch, commit)
	return commit
}

// ask takes pairs of header names and values.
func (f *fixture) ask(method, path, body string, header ...string) *httptest.ResponseRecorder {
	request, recorder := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+f.Token)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	f.server.API().ServeHTTP(recorder, request)
	return recorder
}

func (f *fixture) get(path string, header ...string) *httptest.ResponseRecorder {
	return f.ask(http.MethodGet, path, "", header...)
}

func answers(status int, text string) OmegaMatcher {
	return And(HaveHTTPStatus(status), HaveField("Body.String()", ContainSubstring(text)))
}

func TestListsArePagedAndLackWhatOnlyASingleReplyHas(t *testing.T) {
	for kind, tc := range map[control.ForgeKind]struct{ list, single string }{
		control.GitHub: {onGitHub + "/pulls", `"merged":`},
		control.GitLab: {onGitLab + "/merge_requests", `"diff_refs":`},
	} {
		f := newFixture(t, control.ForgeRepository{Kind: kind, MaxPageSize: 1})
		second := f.commit(repoName, "second", "-p", "main")
		f.Expect(f.Open(t.Context(), control.NewRequest{Author: "author", Branch: "second"})).Error().NotTo(HaveOccurred())

		first := f.get(tc.list + "?per_page=100")
		f.Expect(first.Body.String()).To(And(ContainSubstring(second), Not(ContainSubstring(f.head)), Not(ContainSubstring(tc.single))))
		f.Expect(first.Header().Get("Link")).To(ContainSubstring(tc.list + `?page=2&per_page=100>; rel="next"`))
		f.Expect(f.get(tc.list + "?page=2")).To(And(answers(200, f.head), HaveHTTPHeaderWithValue("Link", Not(ContainSubstring("next")))))
		f.Expect(f.get(tc.list + "/1")).To(answers(200, tc.single))
		f.Expect(f.get(tc.list + "/3")).To(HaveHTTPStatus(404))
		f.Expect(f.get(tc.list, "If-None-Match", first.Header().Get("ETag"))).To(HaveHTTPStatus(304))
		f.Expect(f.get(tc.list, "Authorization", "Bearer wrong")).To(HaveHTTPStatus(401))
	}
}

func TestAForksCommitIsOnlyUnderTheRequestsRefUntilItIsMerged(t *testing.T) {
	const fork = "stranger/infra"
	f := newFixture(t, control.ForgeRepository{Kind: control.GitHub})
	f.git(repoName, "clone", "--quiet", "--bare", f.server.path(repoName), f.server.path(fork))
	f.commit(fork, "idea", "-p", "main")
	f.Expect(f.Open(t.Context(), control.NewRequest{Author: "author", Branch: "idea", Fork: fork})).To(BeEquivalentTo(2))
	head, base := f.commit(fork, "idea", "-p", "idea"), f.git(repoName, "rev-parse", "main")
	f.Expect(f.Pushed(t.Context())).To(Succeed())
	f.Expect(f.git(repoName, "for-each-ref", "--format=%(refname)", "--contains", head)).To(Equal("refs/pull/2/head"))

	tip, err := f.End(t.Context(), 2, control.Squash)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(f.git(repoName, "rev-list", "main")).To(Equal(tip + "\n" + base))
	f.Expect(f.get(onGitHub + "/pulls?state=closed")).To(answers(200, `"merge_commit_sha":"`+tip))
}

func TestGitLabTakesQuickActionsOutOfANote(t *testing.T) {
	for _, tc := range []struct {
		name, text, stored string
		actions            []string
	}{
		{"trims the end", "one\r\ntwo \n\n", "one\ntwo", nil},
		{"on a line of its own", "one\n/merge\ntwo /close", "one\ntwo /close", []string{"/merge"}},
		{"not in a fence", "```diff\n/merge\n```", "```diff\n/merge\n```", nil},
		{"in a longer fence", "````\n/label ~x\n````", "````\n````", []string{"/label ~x"}},
	} {
		stored, actions := extractQuickActions(tc.text)
		NewWithT(t).Expect(append(actions, stored)).To(Equal(append(tc.actions, tc.stored)), tc.name)
	}
}

func TestGitLabTouchesARequestOnceAMinuteAndRefusesPendingTwice(t *testing.T) {
	f := newFixture(t, control.ForgeRepository{Kind: control.GitLab})
	for _, touches := range []bool{false, true, false} {
		f.now = f.now.Add(40 * time.Second)
		f.Expect(f.ask(http.MethodPost, onGitLab+"/merge_requests/1/notes", `{"body": "hello"}`)).To(HaveHTTPStatus(201))
		f.Expect(strings.Contains(f.get(onGitLab+"/merge_requests/1").Body.String(), string(*stamp(f.now.UTC())))).To(Equal(touches))
	}
	for _, step := range []struct {
		state  string
		status int
	}{{"pending", 201}, {"pending", 400}, {"failure", 400}, {"failed", 201}, {"pending", 201}} {
		f.Expect(f.ask(http.MethodPost, onGitLab+"/statuses/"+f.head+"?state="+step.state, "")).To(HaveHTTPStatus(step.status), step.state)
	}
}

func TestGitHubCountsACommentInCharacters(t *testing.T) {
	f := newFixture(t, control.ForgeRepository{Kind: control.GitHub})
	for length, status := range map[int]int{65_536: 201, 65_537: 422, 0: 422} {
		f.Expect(f.ask(http.MethodPost, onGitHub+"/issues/1/comments", `{"body": "`+strings.Repeat("é", length)+`"}`).Code).To(Equal(status))
	}
}

func TestRateLimitsSayWhenTheyEnd(t *testing.T) {
	for _, tc := range []struct {
		kind         control.ForgeKind
		secondary    bool
		path         string
		status       int
		text, header string
	}{
		{control.GitHub, false, onGitHub, 403, "API rate limit exceeded", "X-RateLimit-Reset"},
		{control.GitHub, true, onGitHub, 403, "secondary rate limit", "Retry-After"},
		{control.GitLab, false, onGitLab, 429, "Retry later", "RateLimit-Reset"},
		{control.GitLab, true, onGitLab, 429, "too many times", "Retry-After"},
	} {
		f := newFixture(t, control.ForgeRepository{Kind: tc.kind})
		end, err := f.Limit(t.Context(), control.ForgeLimit{Secondary: tc.secondary, For: time.Minute})
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(f.get(tc.path)).
			To(And(answers(tc.status, tc.text), HaveHTTPHeaderWithValue(tc.header, BeElementOf("60", fmt.Sprint(end.Unix())))))
		f.now = end
		f.Expect(f.get(tc.path)).To(HaveHTTPStatus(200))
		f.Expect(f.Calls(t.Context())).To(HaveExactElements(HaveField("Status", tc.status), HaveField("Status", 200)))
	}
}

func TestAnAppTradesItsJWTForATokenThatExpires(t *testing.T) {
	f := newFixture(t, control.ForgeRepository{Kind: control.GitHub, App: true})
	key, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(f.AppKey))
	f.Expect(err).NotTo(HaveOccurred())
	signIn := func(life time.Duration) {
		claims := jwt.MapClaims{"iss": f.AppID, "iat": f.now.Unix(), "exp": f.now.Add(life).Unix()}
		f.Token, err = jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key)
		f.Expect(err).NotTo(HaveOccurred())
	}
	signIn(11 * time.Minute)
	f.Expect(f.get("/api/v3/app")).To(HaveHTTPStatus(401))
	signIn(10 * time.Minute)
	f.Expect(f.get(onGitHub + "/pulls")).To(HaveHTTPStatus(401))

	var granted struct {
		ID    int64
		Token string
	}
	f.Expect(json.Unmarshal(f.get(onGitHub+"/installation").Body.Bytes(), &granted)).To(Succeed())
	issued := f.ask(http.MethodPost, fmt.Sprintf("/api/v3/app/installations/%d/access_tokens", granted.ID), "")
	f.Expect(json.Unmarshal(issued.Body.Bytes(), &granted)).To(Succeed())
	f.Token = granted.Token
	f.Expect(f.get(onGitHub + "/pulls")).To(HaveHTTPStatus(200))
	f.Expect(f.get("/api/v3/user")).To(answers(403, "not accessible by integration"))
	f.now = f.now.Add(time.Hour)
	f.Expect(f.get(onGitHub + "/pulls")).To(HaveHTTPStatus(401))
}

func TestWebhooksAreSignedAndNameTheirEvent(t *testing.T) {
	for kind, wanted := range map[control.ForgeKind][]string{
		control.GitHub: {"push", "push", "pull_request", "issue_comment", "pull_request_review"},
		control.GitLab: {"Push Hook", "Push Hook", "Merge Request Hook", "Note Hook", "Merge Request Hook"},
	} {
		var events []string
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mac := hmac.New(sha256.New, []byte("secret"))
			_, _ = io.Copy(mac, r.Body)
			if r.Header.Get("X-Gitlab-Token") != "secret" && r.Header.Get("X-Hub-Signature-256") != fmt.Sprintf("sha256=%x", mac.Sum(nil)) {
				w.WriteHeader(http.StatusUnauthorized)
			}
			events = append(events, r.Header.Get("X-GitHub-Event")+r.Header.Get("X-Gitlab-Event"))
		}))
		t.Cleanup(receiver.Close)
		f := newFixture(t, control.ForgeRepository{Kind: kind, WebhookURL: receiver.URL, WebhookSecret: "secret"})
		f.Expect(f.Comment(t.Context(), 1, "author", "hello")).Error().NotTo(HaveOccurred())
		f.Expect(f.Review(t.Context(), 1, "author", control.Approve)).To(Succeed())
		f.Expect(events).To(Equal(wanted))
	}
}
