package source

import (
	"context"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestResolvesEveryKindOfRef(t *testing.T) {
	for name, oldProtocol := range map[string]bool{"protocol 2": false, "protocol 0": true} {
		t.Run(name, func(t *testing.T) {
			r := newServer(t).repo("infra")
			r.setIntercept(func(_ http.ResponseWriter, request *http.Request) bool {
				if oldProtocol {
					request.Header.Del("Git-Protocol")
				}
				return false
			})
			first := r.commit("main", files{"a": "1"})
			second := r.commit("main", files{"a": "2"}, first)
			third := r.commit("main", files{"a": "3"}, second)
			r.git("", "tag", "-a", "-m", "release", "v1", second)
			r.git("", "tag", "main", second)
			for ref, want := range map[Ref]Revision{
				{}:               {Commit: third, Name: "refs/heads/main"},
				{Branch: "main"}: {Commit: third, Name: "refs/heads/main"},
				{Tag: "main"}:    {Commit: second, Name: "refs/tags/main"},
				{Tag: "v1"}:      {Commit: second, Name: "refs/tags/v1"},
				{Commit: first}:  {Commit: first},
			} {
				r.Expect(newReader(t).latest(r.Remote, ref)).To(And(beAt(want.Commit), HaveField("Name", want.Name)))
			}
			r.Expect(newReader(t).latest(r.Remote, Ref{Commit: strings.Repeat("1", 40)})).Error().To(beProblem(problem.RefNotFound, "has no commit"))
		})
	}
}

func TestRewrittenBranchesAreFollowedAndOldCommitsStay(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	old := r.commit("x/y", files{"a": "old"})
	m.Expect(m.latest(r.Remote, Ref{Branch: "x/y"})).To(beAt(old))
	forced := r.commit("x/y", files{"a": "forced"})
	m.Expect(m.latest(r.Remote, Ref{Branch: "x/y"})).To(beAt(forced))
	r.git("", "branch", "-D", "x/y")
	replaced := r.commit("x", files{"a": "new"})
	r.git("", "gc", "--prune=now")
	m.Expect(m.latest(r.Remote, Ref{Branch: "x"})).To(beAt(replaced))

	for _, local := range m.mirrors {
		local.newPacks.Store(packsPerRepack)
		m.repack(t.Context())
		m.Expect(filepath.Glob(local.dir + "/objects/pack/*.pack")).To(HaveLen(1))
	}
	m.Expect(m.tree(r.Remote, old).Read("a")).To(beText("old"))
}

func TestCallersShareOneLookUpAndOneFetch(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	first := r.commit("main", files{"a": "1"})
	notBefore := m.now()
	var callers errgroup.Group
	for range 100 {
		callers.Go(func() error {
			_, err := m.Resolve(t.Context(), r.Remote, Ref{}, notBefore)
			return err
		})
	}
	m.Expect(callers.Wait()).To(Succeed())
	m.Expect(r.requests.Swap(0)).To(BeEquivalentTo(4), "two requests to list, two to fetch")

	m.Expect(m.latest(r.Remote, Ref{})).To(beAt(first))
	m.Expect(r.requests.Swap(0)).To(BeEquivalentTo(2), "nothing to fetch")

	r.commit("main", files{"a": "2"}, first)
	m.Expect(m.Resolve(t.Context(), r.Remote, Ref{}, notBefore)).To(beAt(first))
	m.Expect(m.latest(r.Remote, Ref{Commit: first})).To(beAt(first))
	m.Expect(r.requests.Load()).To(BeZero())
}

func TestALookUpThatStartedTooEarlyIsNotReused(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	r.commit("main", files{"a": "1"})
	release := make(chan struct{})
	r.setIntercept(func(http.ResponseWriter, *http.Request) bool { <-release; return false })
	impatient, giveUp := context.WithCancel(t.Context())
	go func() { _, _ = m.Resolve(impatient, r.Remote, Ref{}, time.Time{}) }()
	m.Eventually(r.requests.Load, time.Minute).ShouldNot(BeZero())
	giveUp()
	notBefore := m.now()
	close(release)
	m.Expect(m.Resolve(t.Context(), r.Remote, Ref{}, notBefore)).To(HaveField("CheckedAt", BeTemporally(">=", notBefore)))
}

func TestAFailingServerIsSpared(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	commit := r.commit("main", files{"a": "1"})
	var seconds atomic.Int64
	m.now = func() time.Time { return time.Unix(seconds.Load(), 0) }
	r.setIntercept(func(w http.ResponseWriter, _ *http.Request) bool {
		http.Error(w, "slow down, "+password, http.StatusTooManyRequests)
		return true
	})
	var asked []int64
	for ; seconds.Load() < 183; seconds.Add(1) {
		m.Expect(m.latest(r.Remote, Ref{})).Error().To(beProblem(problem.GitUnavailable, "429"))
		if r.requests.Swap(0) > 0 {
			asked = append(asked, seconds.Load())
		}
	}
	m.Expect(asked).To(Equal([]int64{0, 1, 3, 7, 15, 31, 63, 123}))
	r.intercept.Store(nil)
	m.Eventually(func() (Revision, error) { return m.latest(r.Remote, Ref{}) }, time.Minute).Should(beAt(commit))
}

func TestASilentOrStoppedServerIsUnavailable(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	m.limits.silence = 200 * time.Millisecond
	r.setIntercept(func(_ http.ResponseWriter, request *http.Request) bool { <-request.Context().Done(); return true })
	m.Expect(m.latest(r.Remote, Ref{})).Error().To(beProblem(problem.GitUnavailable, "did not answer"))
	r.Close()
	m.Expect(newReader(t).latest(r.Remote, Ref{})).Error().To(beProblem(problem.GitUnavailable, "cannot read"))
}

func TestMistakesAreNamed(t *testing.T) {
	s := newServer(t)
	r, empty, headless := s.repo("infra"), s.repo("empty"), s.repo("headless")
	commit := r.commit("main", files{"a": "1"})
	r.git("", "tag", "v1.0", commit)
	r.git("", "tag", "blob", commit+":a")
	headless.commit("master", files{"a": "1"})
	s.setIntercept(func(w http.ResponseWriter, request *http.Request) bool {
		moved := strings.HasPrefix(request.URL.Path, "/moved")
		if moved {
			http.Redirect(w, request, strings.Replace(request.RequestURI, "moved", "infra.git", 1), http.StatusMovedPermanently)
		}
		return moved
	})
	with := func(password, ca string) Remote {
		return Remote{URL: r.URL, Credentials: []protocol.HostCredential{{Host: s.credential().Host, Password: password, CA: ca}}}
	}
	at := func(url string) Remote { return Remote{URL: url, Credentials: r.Credentials} }
	m := newReader(t)
	for name, c := range map[string]struct {
		remote Remote
		ref    Ref
		reason problem.Reason
		text   string
	}{
		"typo":               {r.Remote, Ref{Branch: "mian"}, problem.RefNotFound, `the branch "main"?`},
		"full name":          {r.Remote, Ref{Branch: "refs/heads/main"}, problem.RefNotFound, `the branch "main"?`},
		"tag as branch":      {r.Remote, Ref{Branch: "v1.0"}, problem.RefNotFound, `the tag "v1.0"?`},
		"commit as branch":   {r.Remote, Ref{Branch: commit}, problem.RefNotFound, "source.ref.commit"},
		"nothing near":       {r.Remote, Ref{Branch: "production"}, problem.RefNotFound, `default branch is "main"`},
		"tag of a file":      {r.Remote, Ref{Tag: "blob"}, problem.RefNotFound, "not a usable commit"},
		"short commit":       {r.Remote, Ref{Commit: commit[:7]}, problem.InvalidSource, "40 hex digits"},
		"empty":              {empty.Remote, Ref{}, problem.RefNotFound, "is empty"},
		"no default":         {headless.Remote, Ref{}, problem.RefNotFound, `the branch "master"?`},
		"no repository":      {at(s.URL + "/none.git"), Ref{}, problem.RepositoryNotFound, "check the URL"},
		"redirect":           {at(s.URL + "/moved"), Ref{}, problem.InvalidSource, "redirects"},
		"password over http": {at("http://" + s.credential().Host + "/infra.git"), Ref{}, problem.InvalidSource, "plain http"},
		"wrong password":     {with("canary-2", s.credential().CA), Ref{}, problem.GitAuthFailed, "refused the credential"},
		"no password":        {with("", s.credential().CA), Ref{}, problem.GitAuthFailed, "no password or token"},
		"no CA":              {with(password, ""), Ref{}, problem.HostKeyRejected, "ca.crt"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(m.latest(c.remote, c.ref)).Error().To(beProblem(c.reason, c.text))
		})
	}
}

func TestAnotherCredentialGetsNothingFromTheCache(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	commit := r.commit("main", files{"a": "private"})
	m.Expect(m.unpack(r.Remote, commit)).To(HaveLen(1))
	other := Remote{URL: r.URL, Credentials: []protocol.HostCredential{r.credential()}}
	other.Credentials[0].Password = "guess"
	m.Expect(m.Resolve(t.Context(), other, Ref{}, time.Time{})).Error().To(beProblem(problem.GitAuthFailed, ""))
	m.Expect(m.Tree(t.Context(), other, commit)).Error().To(beProblem(problem.GitAuthFailed, ""))
	m.Expect(m.unpack(other, commit)).Error().To(beProblem(problem.GitAuthFailed, ""))
}

func TestPlainHTTPWorksWithoutCredentials(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	commit := r.commit("main", files{"a": "1"})
	public := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		request.SetBasicAuth("u", password)
		r.ServeHTTP(w, request)
	}))
	defer public.Close()
	m.Expect(m.latest(Remote{URL: public.URL + "/infra.git/", Credentials: r.Credentials}, Ref{})).To(beAt(commit))
}
