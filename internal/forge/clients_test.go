package forge

import (
	"net/http"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

func TestAForgeServesItsHostName(t *testing.T) {
	g := NewWithT(t)
	env := &v1alpha1.TerraformEnvironment{}
	_, served := Serving(env, "https://github.com/a/b")
	g.Expect(served).To(BeFalse())
	env.Spec.Forges = []v1alpha1.Forge{
		{Type: v1alpha1.GitHub, Name: "hub"},
		{Type: v1alpha1.GitLab, Name: "first", URL: "https://Git.Example.com:8443/lab/"},
		{Type: v1alpha1.GitLab, Name: "second", URL: "https://git.example.com"},
	}
	for source, want := range map[string]string{
		"git@GitHub.com:a/b.git":             "hub",
		"ssh://git@git.example.com:2222/a/b": "first",
		"https://git.example.com/a/b":        "first",
		"https://github.com.example.com/a/b": "",
		"github.com":                         "",
	} {
		f, served := Serving(env, source)
		g.Expect(f.Name).To(Equal(want), source)
		g.Expect(served).To(Equal(want != ""), source)
	}
}

func TestWhereARepositoryIs(t *testing.T) {
	for name, c := range map[string]struct {
		forge                    v1alpha1.ForgeType
		web, identity, api, path string
	}{
		"github.com":               {v1alpha1.GitHub, "", "github.com/a/b", "https://api.github.com/", "a/b"},
		"github.com spelled out":   {v1alpha1.GitHub, "https://GitHub.com:443/", "github.com/a/b", "https://api.github.com/", "a/b"},
		"data residency":           {v1alpha1.GitHub, "https://acme.ghe.com", "acme.ghe.com/a/b", "https://api.acme.ghe.com/", "a/b"},
		"Enterprise Server":        {v1alpha1.GitHub, "https://x.test:8443", "x.test/a/b", "https://x.test:8443/api/v3/", "a/b"},
		"gitlab.com's subgroups":   {v1alpha1.GitLab, "", "gitlab.com/a/b/c", "https://gitlab.com/api/v4/", "a/b/c"},
		"a relative root by https": {v1alpha1.GitLab, "https://x.test/Lab/", "x.test/lab/a/b", "https://x.test/Lab/api/v4/", "a/b"},
		"a relative root by SSH":   {v1alpha1.GitLab, "https://x.test/lab", "x.test/a/b", "https://x.test/lab/api/v4/", "a/b"},
		"a group named as a root":  {v1alpha1.GitLab, "https://x.test/lab", "x.test/lab/b", "https://x.test/lab/api/v4/", "lab/b"},
	} {
		t.Run(name, func(t *testing.T) {
			g, f := NewWithT(t), v1alpha1.Forge{Type: c.forge, URL: c.web}
			opened, err := new(Clients).Open(f, Credential{token: token}, c.identity)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(opened.(*repository).account.api.String()).To(Equal(c.api))
			switch api := opened.(*repository).api.(type) {
			case *gitHub:
				g.Expect(api.owner + "/" + api.name).To(Equal(c.path))
			case *gitLab:
				g.Expect(api.project).To(Equal(c.path))
			}
		})
	}
}

func TestOpenRefusesWhatIsNotOnTheForge(t *testing.T) {
	g := NewWithT(t)
	for _, identity := range []string{"", "gitlab.com/a/b", "github.com/a", "github.com/a/b/c"} {
		_, err := new(Clients).Open(v1alpha1.Forge{Type: v1alpha1.GitHub}, Credential{token: token}, identity)
		g.Expect(err).To(beProblem(problem.InvalidSource, "source.url"), identity)
	}
	_, err := new(Clients).Open(v1alpha1.Forge{Type: v1alpha1.GitHub, URL: "http://x.test"}, Credential{token: token}, "x.test/a/b")
	g.Expect(err).To(beProblem(problem.EnvironmentInvalid, "https"))
}

func TestAnAccountIsSharedUntilItIsLongUnused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, clients, api := NewWithT(t), new(Clients), &url.URL{Scheme: "https", Host: "x.test"}
		first := clients.account(api, Credential{token: "one"})
		clients.cache.put(cacheKey{first.transport, "u"}, http.Header{"Etag": {"e"}}, []byte("[]"))
		g.Expect(clients.account(api, Credential{token: "two"})).NotTo(BeIdenticalTo(first))
		for range 3 {
			time.Sleep(idleLimit - time.Second)
			g.Expect(clients.account(api, Credential{token: "one"})).To(BeIdenticalTo(first))
		}
		clients.mu.Lock()
		g.Expect(clients.accounts).To(HaveLen(1))
		clients.mu.Unlock()
		time.Sleep(idleLimit)
		synctest.Wait()
		g.Expect(clients.accounts).To(BeEmpty())
		_, cached := clients.cache.entries.Get(cacheKey{first.transport, "u"})
		g.Expect(cached).To(BeFalse())
	})
}
