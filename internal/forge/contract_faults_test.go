package forge

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/testbed/control"
)

// everyCall tries each method that reaches the forge.
func (f *fixture) everyCall(r Repository) []error {
	ctx := f.t.Context()
	return []error{
		errorOf(r.OpenRequests(ctx)), errorOf(r.LatelyMerged(ctx)), errorOf(r.Request(ctx, 1)), errorOf(r.Comments(ctx, 1)),
		errorOf(r.PutComment(ctx, 1, 7, "text")), errorOf(r.CanWrite(ctx, f.user("writer"))),
		errorOf(r.Review(ctx, v1alpha1.PullRequestFacts{Number: 1, Head: f.head})),
		errorOf(r.Protection(ctx, v1alpha1.PullRequestFacts{Number: 1, Head: f.head}, "loam")),
		errorOf(r.MergeRight(ctx, f.user("writer"), "main")),
		r.SetStatus(ctx, Status{Commit: f.head, Branch: "change", Name: "loam/plan", State: Success}),
	}
}

func TestNoCallGoesOutDuringARateLimit(t *testing.T) {
	for name, c := range map[string]struct {
		limit control.ForgeLimit
		rest  time.Duration
	}{
		"primary":              {control.ForgeLimit{For: 30 * time.Minute}, 30 * time.Minute},
		"secondary":            {control.ForgeLimit{Secondary: true, For: 10 * time.Minute}, 10 * time.Minute},
		"secondary and silent": {control.ForgeLimit{Secondary: true, Silent: true, For: time.Hour}, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
				f.must(errorOf(f.OpenRequests(f.t.Context())))
				before := time.Now()
				f.must(errorOf(f.people.Limit(f.t.Context(), c.limit)))
				f.newCalls()
				errs := append(f.everyCall(f), f.everyCall(f.open(f.credential, "acme/other"))...)
				f.Expect(errs).To(HaveEach(beProblem(problem.ForgeRateLimited, "until")))
				f.Expect(problem.From(errs[0]).Transient).To(BeTrue())
				f.Expect(errs).To(HaveEach(WithTransform(RetryAt, And(
					BeTemporally(">=", before.Add(c.rest)), BeTemporally("<=", time.Now().Add(c.rest+3*time.Second))))))
				f.Expect(f.newCalls()).To(HaveLen(1))
			})
		})
	}
}

func TestAnOutageIsTransientAndNothingIsRetried(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		f.must(f.people.SetFault(f.t.Context(), control.ForgeFault{Status: http.StatusServiceUnavailable}))
		errs := f.everyCall(f)
		f.Expect(errs).To(HaveEach(And(beProblem(problem.ForgeUnavailable, "503"), WithTransform(problem.From, HaveField("Transient", true)))))
		f.Expect(f.newCalls()).To(HaveLen(len(errs)))
		f.must(f.people.SetFault(f.t.Context(), control.ForgeFault{}))
		f.Expect(f.everyCall(f)).To(HaveEach(Succeed()))
	})
}

func TestACredentialThatFallsShortIsToldWhatItNeeds(t *testing.T) {
	onEachForge(t, control.ForgeRepository{ReadOnly: true}, func(f *fixture) {
		forComments, forStatuses := "Pull requests: read and write", "Commit statuses: read and write"
		if f.forge.Type == v1alpha1.GitLab {
			forComments, forStatuses = "scope api", "scope api"
		}
		f.Expect(errorOf(f.PutComment(f.t.Context(), 1, 0, "text"))).To(beProblem(problem.ForgeAuthFailed, forComments))
		f.Expect(f.SetStatus(f.t.Context(), Status{Commit: f.head, Name: "loam/plan", State: Success})).
			To(beProblem(problem.ForgeAuthFailed, forStatuses))
	})
}

func TestAHiddenRepositoryOrAWrongCredentialFailsEveryCall(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		f.Expect(f.everyCall(f.open(f.credential, "acme/hidden"))).
			To(HaveEach(beProblem(problem.ForgeAuthFailed, "check that the repository exists")))

		wrong := f.credential
		wrong.token, wrong.appKey = token, appKeyPEM()
		f.Expect(f.everyCall(f.open(wrong, f.name))).To(HaveEach(beProblem(problem.ForgeAuthFailed, "put a valid one")))
	})
}

func TestAnAppKeepsItsTokenUntilTheForgeRefusesIt(t *testing.T) {
	f := newFixture(t, control.ForgeRepository{Kind: control.GitHub, Name: "acme/infra", App: true})
	ctx, minted := t.Context(), HaveField("Path", HaveSuffix("/access_tokens"))
	f.must(errorOf(f.OpenRequests(ctx)))
	f.Expect(f.newCalls()).To(HaveExactElements(HaveField("Path", HaveSuffix("/installation")),
		minted, HaveField("Path", ContainSubstring("/pulls"))))
	f.must(errorOf(f.open(f.credential, f.name).OpenRequests(ctx)))
	f.Expect(f.newCalls()).To(HaveLen(1))

	given := f.credential
	for given.installationID = range f.Repository.(*repository).account.installations.byID {
		f.must(errorOf(f.open(given, f.name).OpenRequests(ctx)))
	}
	f.Expect(f.newCalls()).To(HaveExactElements(minted, HaveField("Path", ContainSubstring("/pulls"))))
	given.installationID++
	f.Expect(errorOf(f.open(given, f.name).OpenRequests(ctx))).To(beProblem(problem.ForgeAuthFailed, keyInstallation))

	f.ahead.Store(int64(2 * time.Hour))
	f.Expect(errorOf(f.OpenRequests(ctx))).To(beProblem(problem.ForgeAuthFailed, "401"))
	f.ahead.Store(0)
	f.newCalls()
	f.must(errorOf(f.OpenRequests(ctx)))
	f.Expect(f.newCalls()).To(HaveExactElements(minted, HaveField("Path", ContainSubstring("/pulls"))))
}

// Go reads the proxy's address once, so the call is made in a process of its own.
func TestCallsGoThroughTheProxy(t *testing.T) {
	const inChild = "LOAM_TEST_BEHIND_PROXY"
	g := NewWithT(t)
	if os.Getenv(inChild) != "" {
		r, _ := new(Clients).Open(v1alpha1.Forge{Type: v1alpha1.GitHub, URL: "https://forge.invalid"},
			Credential{token: token}, "forge.invalid/a/b")
		g.Expect(errorOf(r.OpenRequests(t.Context()))).To(beProblem(problem.ForgeUnavailable, "Bad Gateway"))
		return
	}
	asked := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.Host + r.Header.Get("Authorization")
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = []string{inChild + "=1", "HTTPS_PROXY=" + proxy.URL}
	out, err := child.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(out))
	g.Expect(asked).To(Receive(Equal("CONNECT forge.invalid:443")))
}
