package forge

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	token = "hush-hush-token"
	head  = "1111111111111111111111111111111111111111"
	other = "2222222222222222222222222222222222222222"
)

func beProblem(reason problem.Reason, says string) types.GomegaMatcher {
	return And(MatchError(ContainSubstring(says)), Not(MatchError(ContainSubstring(token))),
		WithTransform(func(err error) problem.Reason { return problem.From(err).Reason }, Equal(reason)))
}

func errorOf[T any](_ T, err error) error { return err }

func authority(server *httptest.Server) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

// scripted opens a repository on a server that does only what the handler says.
func scripted(t *testing.T, forge v1alpha1.ForgeType, handler http.HandlerFunc) Repository {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	r, err := new(Clients).Open(v1alpha1.Forge{Type: forge, URL: server.URL},
		Credential{token: token, ca: authority(server)}, "127.0.0.1/acme/infra")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return r
}

func onBoth(t *testing.T, test func(*testing.T, Gomega, v1alpha1.ForgeType)) {
	for _, forge := range []v1alpha1.ForgeType{v1alpha1.GitHub, v1alpha1.GitLab} {
		t.Run(string(forge), func(t *testing.T) { test(t, NewWithT(t), forge) })
	}
}

func TestEachBadAnswerIsOneCallAndAShortProblem(t *testing.T) {
	for name, c := range map[string]struct {
		status    int
		body      string
		reason    problem.Reason
		says      string
		transient bool
	}{
		"an echo of the token": {
			401, `{"message":"bad ` + token + strings.Repeat(" and more", 999) + `"}`, problem.ForgeAuthFailed, "Secret", false,
		},
		"no permission":  {403, `{"error":"insufficient_scope"}`, problem.ForgeAuthFailed, "the scope", false},
		"invalid":        {422, `{"message":{"base":["is odd"]}}`, problem.ForgeRefused, "is odd", false},
		"an outage":      {502, "<html>", problem.ForgeUnavailable, "502", true},
		"a sign-in page": {200, "<html>", problem.ForgeUnavailable, "proxy", true},
		"a proxy's 404":  {404, "<html>", problem.ForgeUnavailable, "proxy", true},
		"nothing":        {200, "", problem.ForgeUnavailable, "JSON", true},
		"half an answer": {200, `{"id":`, problem.ForgeUnavailable, "no usable answer", true},
		"another object": {200, `{}`, problem.ForgeUnavailable, "no commit", true},
		"an unasked 304": {304, "", problem.ForgeUnavailable, "304", true},
		"too much":       {200, "[" + strings.Repeat(" ", maxResponseBytes), problem.TooLarge, "16 MiB", false},
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, g Gomega, forge v1alpha1.ForgeType) {
				var calls atomic.Int32
				_, err := scripted(t, forge, func(w http.ResponseWriter, _ *http.Request) {
					calls.Add(1)
					w.WriteHeader(c.status)
					fmt.Fprint(w, c.body)
				}).Request(t.Context(), 1)
				g.Expect(err).To(beProblem(c.reason, c.says))
				g.Expect(problem.From(err).Transient).To(Equal(c.transient))
				g.Expect(len(err.Error())).To(BeNumerically("<", 500))
				g.Expect(RetryAt(err)).To(BeZero())
				g.Expect(calls.Load()).To(BeEquivalentTo(1))
			})
		})
	}
}

func TestACredentialStaysOnItsHost(t *testing.T) {
	onBoth(t, func(t *testing.T, g Gomega, forge v1alpha1.ForgeType) {
		elsewhere := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a call left the forge") }))
		defer elsewhere.Close()
		for _, target := range []func(*http.Request) string{
			func(*http.Request) string { return elsewhere.URL },
			func(r *http.Request) string { return "http://" + r.Host },
		} {
			r := scripted(t, forge, func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, target(r)+r.URL.Path, http.StatusFound)
			})
			g.Expect(errorOf(r.OpenRequests(t.Context()))).To(beProblem(problem.ForgeRefused, "sends no credential"))
		}
		var pages atomic.Int32
		g.Expect(scripted(t, forge, func(w http.ResponseWriter, _ *http.Request) {
			if pages.Add(1) == 1 {
				w.Header().Set("Link", "<"+elsewhere.URL+`/?page=2>; rel="next"`)
				w.Header().Set("X-Next-Page", "2")
			}
			fmt.Fprint(w, "[null]")
		}).OpenRequests(t.Context())).To(BeEmpty())
		g.Expect(pages.Load()).To(BeEquivalentTo(2))
	})
}

func TestAWriteStaysAWriteAcrossARename(t *testing.T) {
	onBoth(t, func(t *testing.T, g Gomega, forge v1alpha1.ForgeType) {
		arrived := make(chan string, 1)
		g.Expect(scripted(t, forge, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/moved" {
				http.Redirect(w, r, "/moved", http.StatusMovedPermanently)
				return
			}
			body, _ := io.ReadAll(r.Body)
			arrived <- r.Method + " " + r.Header.Get("Authorization") + r.Header.Get("Private-Token") + " " + string(body)
			fmt.Fprint(w, `{"id":7}`)
		}).PutComment(t.Context(), 1, 0, "hello")).To(HaveField("ID", BeEquivalentTo(7)))
		g.Expect(<-arrived).To(MatchRegexp(`^POST .*` + token + ` \{"body":"hello"\}`))

		circle := scripted(t, forge, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) })
		g.Expect(errorOf(circle.OpenRequests(t.Context()))).To(beProblem(problem.ForgeUnavailable, "redirects more than"))
	})
}

func TestAnUnknownAuthorityIsNamed(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	r, _ := new(Clients).Open(v1alpha1.Forge{Type: v1alpha1.GitHub, URL: server.URL}, Credential{token: token}, "127.0.0.1/a/b")
	NewWithT(t).Expect(errorOf(r.OpenRequests(t.Context()))).To(beProblem(problem.ForgeUnavailable, keyCA))
}

type wireFunc func(*http.Request) (*http.Response, error)

func (f wireFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// wired opens a repository with no network below it, for tests on a clock of their own.
func wired(forge v1alpha1.ForgeType, wire wireFunc) Repository {
	r, _ := new(Clients).Open(v1alpha1.Forge{Type: forge, URL: "https://x.test"}, Credential{token: token}, "x.test/a/b")
	r.(*repository).account.wire = wire
	return r
}

func TestCallsAreSerialAndEachEnds(t *testing.T) {
	onBoth(t, func(t *testing.T, g Gomega, forge v1alpha1.ForgeType) {
		synctest.Test(t, func(*testing.T) {
			var started atomic.Int32
			r := wired(forge, func(req *http.Request) (*http.Response, error) {
				started.Add(1)
				<-req.Context().Done()
				return nil, req.Context().Err()
			})
			var calls sync.WaitGroup
			errs := make([]error, 20)
			for i := range errs {
				calls.Go(func() { _, errs[i] = r.OpenRequests(context.Background()) })
			}
			synctest.Wait()
			g.Expect(started.Load()).To(BeEquivalentTo(1))
			begun := time.Now()
			calls.Wait()
			g.Expect(time.Since(begun)).To(BeNumerically("<=", turnTimeout+callTimeout))
			g.Expect(errs).To(HaveEach(beProblem(problem.ForgeUnavailable, "x.test")))
		})
	})
}

func TestCallsGoOnOnceALimitEnds(t *testing.T) {
	onBoth(t, func(t *testing.T, g Gomega, forge v1alpha1.ForgeType) {
		synctest.Test(t, func(t *testing.T) {
			statuses := []int{http.StatusTooManyRequests, http.StatusOK}
			r := wired(forge, func(*http.Request) (*http.Response, error) {
				status := statuses[0]
				statuses = statuses[1:]
				return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("[]"))}, nil
			})
			end := RetryAt(errorOf(r.OpenRequests(t.Context())))
			time.Sleep(time.Until(end) - time.Second)
			g.Expect(errorOf(r.OpenRequests(t.Context()))).To(beProblem(problem.ForgeRateLimited, "until"))
			time.Sleep(time.Second)
			g.Expect(r.OpenRequests(t.Context())).To(BeEmpty())
		})
	})
}
