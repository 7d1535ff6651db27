package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/git/giturl"
)

const (
	patience = time.Minute
	cloneURL = "https://git.example.com/team/infra.git"
	generic  = `{"url": "` + cloneURL + `"}`
)

type headers map[string]string

type replica struct {
	*Receiver
	address string
	pushed  chan string
}

func start(t *testing.T, tokens []string, peers ...string) replica {
	pushed := make(chan string, 2*signedBurst)
	receiver := &Receiver{
		Tokens: func(context.Context) (all [][]byte, _ error) {
			for _, token := range tokens {
				all = append(all, []byte(token))
			}
			return all, nil
		},
		Pushed: func(_ context.Context, repository string) { pushed <- repository },
		Peers:  func(context.Context) ([]string, error) { return peers, nil },
		Digest: func(parts ...string) string { return sign("managers", strings.Join(parts, " ")) },
	}
	server := httptest.NewUnstartedServer(nil)
	server.Config = receiver.Server(t.Context())
	server.Config.ReadTimeout, server.Config.WriteTimeout = patience, patience
	server.Start()
	t.Cleanup(server.Close)
	return replica{receiver, server.Listener.Addr().String(), pushed}
}

func sign(token, body string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(body))
	return hex.EncodeToString(mac.Sum(nil))
}

func signed(token, body string) headers {
	return headers{"X-Loam-Signature": "sha256=" + sign(token, body)}
}

func (r replica) post(t *testing.T, path, body string, with headers) int {
	request, err := http.NewRequest(http.MethodPost, "http://"+r.address+path, strings.NewReader(body))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for name, value := range with {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func TestEachForgesPushFetchesOnlyWithTheToken(t *testing.T) {
	const (
		hub = `{"ref":"refs/tags/v1","repository":{"url":"https://api.example.com/1","clone_url":"` + cloneURL +
			`","ssh_url":"git@git.example.com:team/infra.git"}}`
		lab = `{"object_kind":"push","project":{"id":1,"git_http_url":"` + cloneURL +
			`","git_ssh_url":"git@git.example.com:team/infra.git"},"repository":{"name":"infra"}}`
		cloud = `{"push":{"changes":[]},"repository":{"links":{"self":{"href":"https://api.example.com/1"},` +
			`"html":{"href":"https://git.example.com/team/infra"}}}}`
		center = `{"eventKey":"repo:refs_changed","repository":{"project":{"key":"TEAM"},` +
			`"links":{"self":[{"href":"x"}],"clone":[{"name":"http","href":"` + cloneURL + `"}]}}}`
	)
	form := url.Values{"payload": {hub}}.Encode()
	for name, c := range map[string]struct{ forge, body, eventHeader, event, proofHeader, prefix, signs string }{
		"GitHub":                {"github", hub, "X-GitHub-Event", "push", "X-Hub-Signature-256", "sha256=", hub},
		"GitHub signs the form": {"github", form, "X-GitHub-Event", "push", "X-Hub-Signature-256", "sha256=", form},
		"Gitea":                 {"gitea", hub, "X-Gitea-Event", "push", "X-Gitea-Signature", "", hub},
		"Gitea signs the field": {"gitea", form, "X-Gitea-Event", "create", "X-Gitea-Signature", "", hub},
		"Forgejo":               {"gitea", hub, "X-Forgejo-Event", "push", "X-Forgejo-Signature", "", hub},
		"GitLab":                {"gitlab", lab, "X-Gitlab-Event", "Push Hook", "X-Gitlab-Token", "", ""},
		"GitLab tag":            {"gitlab", lab, "X-Gitlab-Event", "Tag Push Hook", "X-Gitlab-Token", "", ""},
		"Bitbucket Cloud":       {"bitbucket", cloud, "X-Event-Key", "repo:push", "X-Hub-Signature", "sha256=", cloud},
		"Bitbucket Data Center": {"bitbucket", center, "X-Event-Key", "repo:refs_changed", "X-Hub-Signature", "sha256=", center},
		"generic":               {"generic", generic, "Accept", "*/*", "X-Loam-Signature", "sha256=", generic},
	} {
		t.Run(name, func(t *testing.T) {
			g, r := NewWithT(t), start(t, []string{"new", "old"})
			with := func(token, event string) headers {
				if c.signs != "" {
					token = c.prefix + sign(token, c.signs)
				}
				return headers{c.eventHeader: event, c.proofHeader: token}
			}
			path := "/hooks/" + c.forge
			g.Expect(r.post(t, path, c.body, with("wrong", c.event))).To(Equal(401))
			g.Expect(r.post(t, path, c.body, headers{c.eventHeader: c.event})).To(Equal(401))
			if c.forge != "generic" {
				g.Expect(r.post(t, path, c.body, with("new", "ping"))).To(Equal(200))
			}
			g.Expect(r.pushed).To(BeEmpty())
			for path, token := range map[string]string{path: "new", path + "/": "old", "/": "new"} {
				g.Expect(r.post(t, path, c.body, with(token, c.event))).To(Equal(202))
				g.Eventually(r.pushed, patience).Should(Receive(Equal(giturl.Identity(cloneURL))))
			}
		})
	}
}

func TestWithoutATokenNothingIsServed(t *testing.T) {
	r := start(t, nil)
	for _, path := range []string{"/", "/hooks/generic", peerPath} {
		NewWithT(t).Expect(r.post(t, path, generic, signed("", generic))).To(Equal(404))
	}
}

func TestBodies(t *testing.T) {
	r := start(t, []string{"token"})
	for body, status := range map[string]int{
		"": 400, "{}": 400, "[": 400, `{"url":"infra"}`: 400, "payload=%zz": 400, `{"url":"` + strings.Repeat("a", maxURL+1) + `"}`: 400,
		"\ufeff" + generic + "\r\n": 202,
	} {
		NewWithT(t).Expect(r.post(t, "/", body, signed("token", body))).To(Equal(status), body)
	}
}

func TestAnOversizedBodyIsRefusedWhetherOrNotItSaysSo(t *testing.T) {
	r := start(t, []string{"token"})
	for _, length := range []int64{-1, maxBody + 1} {
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(strings.Repeat(" ", maxBody+1)))
		request.ContentLength = length
		request.Header.Set("X-Loam-Signature", "00")
		NewWithT(t).Expect(r.route(t.Context(), httptest.NewRecorder(), request)).To(Equal(tooLarge))
	}
}

func TestAPushReachesEveryPeerAndOnlyManagersMayPassOneOn(t *testing.T) {
	g, tokens := NewWithT(t), []string{"token"}
	refusing, peer := start(t, nil), start(t, tokens)
	first := start(t, tokens, refusing.address, peer.address)
	g.Expect(peer.post(t, peerPath+"?repository=x", "", headers{peerHeader: sign("token", "x")})).To(Equal(401))
	g.Expect(first.post(t, "/", generic, signed("token", generic))).To(Equal(202))
	g.Eventually(peer.pushed, patience).Should(Receive(Equal(giturl.Identity(cloneURL))))
}
