package forge

import (
	"fmt"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/testbed/control"
	"github.com/loam-operator/loam/test/testbed/forgeserver"
)

// fixture is a repository on a local forge, with request 1 open.
type fixture struct {
	*WithT
	Repository
	t          *testing.T
	people     control.Forge
	forge      v1alpha1.Forge
	credential Credential
	clients    Clients
	dir, name  string
	base, head string
	// ahead is how far the forge's clock has been moved on.
	ahead   atomic.Int64
	counted int
}

// onEachForge runs one contract against every kind of forge and credential.
func onEachForge(t *testing.T, wanted control.ForgeRepository, test func(f *fixture)) {
	for name, kind := range map[string]control.ForgeRepository{
		"GitHub":     {Kind: control.GitHub, Name: "acme/infra"},
		"GitHub App": {Kind: control.GitHub, Name: "acme/infra", App: true},
		"GitLab":     {Kind: control.GitLab, Name: "acme/team/infra.live"},
	} {
		wanted.Kind, wanted.Name, wanted.App = kind.Kind, kind.Name, kind.App
		t.Run(name, func(t *testing.T) { test(newFixture(t, wanted)) })
	}
}

func newFixture(t *testing.T, wanted control.ForgeRepository) *fixture {
	f := &fixture{WithT: NewWithT(t), t: t, dir: t.TempDir(), name: wanted.Name}
	server := forgeserver.New(f.dir)
	server.Now = func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }
	api, admin := httptest.NewTLSServer(server.API()), httptest.NewServer(server.Control())
	t.Cleanup(api.Close)
	t.Cleanup(admin.Close)
	wanted.Users = map[string]control.Access{
		"author": control.Write, "writer": control.Write, "maintainer": control.Maintain, "admin": control.Admin,
		"triager": control.Triage, "reader": control.Read, "stranger": control.NoAccess,
	}
	var err error
	f.people, err = control.Client{URL: admin.URL}.CreateForge(t.Context(), wanted)
	f.must(err)
	data := secret(keyCA, authority(api), keyToken, f.people.Token)
	if wanted.App {
		data = secret(keyCA, authority(api), keyAppID, fmt.Sprint(f.people.AppID), keyAppKey, f.people.AppKey)
	}
	f.forge = v1alpha1.Forge{Type: v1alpha1.ForgeType(wanted.Kind), URL: api.URL}
	f.credential, err = FromSecret(f.forge.Type, data)
	f.must(err)
	f.Repository = f.open(f.credential, f.name)
	f.base = f.commit(f.name, "main")
	f.head = f.propose("change")
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	f.Expect(err).NotTo(HaveOccurred())
}

func (f *fixture) open(credential Credential, name string) Repository {
	r, err := f.clients.Open(f.forge, credential, "127.0.0.1/"+name)
	f.must(err)
	return r
}

func (f *fixture) git(name string, args ...string) string {
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir = filepath.Join(f.dir, name+".git")
	out, err := command.CombinedOutput()
	f.Expect(err).NotTo(HaveOccurred(), string(out))
	return strings.TrimSpace(string(out))
}

func (f *fixture) commit(name, branch string, parents ...string) string {
	commit := f.git(name, append([]string{"commit-tree", f.git(name, "mktree"), "-m", branch}, parents...)...)
	f.git(name, "update-ref", "refs/heads/"+branch, commit)
	return commit
}

// propose opens a request from a new branch, and returns its head.
func (f *fixture) propose(branch string) string {
	commit := f.commit(f.name, branch, "-p", "main")
	f.must(errorOf(f.people.Open(f.t.Context(), control.NewRequest{Author: "author", Branch: branch})))
	return commit
}

// tick keeps what happens next out of the same second.
func (f *fixture) tick() { f.ahead.Add(int64(2 * time.Second)) }

func (f *fixture) user(login string) v1alpha1.ForgeUser {
	return v1alpha1.ForgeUser{ID: f.people.UserIDs[login], Login: login}
}

func (f *fixture) say(login, text string) int64 {
	id, err := f.people.Comment(f.t.Context(), 1, login, text)
	f.must(err)
	return id
}

func (f *fixture) judge(verdict control.Verdict, logins ...string) {
	f.tick()
	for _, login := range logins {
		f.must(f.people.Review(f.t.Context(), 1, login, verdict))
	}
}

func (f *fixture) review() (Review, error) {
	q, err := f.Request(f.t.Context(), 1)
	f.must(err)
	return f.Review(f.t.Context(), q.PullRequestFacts)
}

// newCalls are those that the forge got since the last look.
func (f *fixture) newCalls() []control.ForgeCall {
	calls, err := f.people.Calls(f.t.Context())
	f.must(err)
	calls, f.counted = calls[f.counted:], len(calls)
	return calls
}
