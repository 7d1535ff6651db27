package giturl

import (
	"net/url"
	"path"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
)

var accepted = map[string]struct{ clean, name string }{
	"https://git.example.com/a/infra.git":            {"https://git.example.com/a/infra.git", "infra"},
	"\ufeffHTTPS://Git.Example.com:443/a/Infra/\r\n": {"https://git.example.com/a/Infra", "Infra"},
	"http://10.0.0.1:08080/infra.git/":               {"http://10.0.0.1:8080/infra.git", "infra"},
	"https://[::1]:8443/infra":                       {"https://[::1]:8443/infra", "infra"},
	"https://example.com/My%20Org/_git/My%20Infra":   {"https://example.com/My%20Org/_git/My%20Infra", "My Infra"},
	"ssh://git@example.com:22/a/infra.git":           {"ssh://git@example.com/a/infra.git", "infra"},
	"ssh://example.com:7999/~ops/infra.git":          {"ssh://example.com:7999/~ops/infra.git", "infra"},
	"git@example.com:a/infra.git":                    {"git@example.com:a/infra.git", "infra"},
	"git@example.com:/srv/infra/.git":                {"ssh://git@example.com/srv/infra/.git", "infra"},
}

var refused = []string{
	"", "canary", "/srv/canary", "file:///canary", "git://h/canary", "ext::canary", "git::https://h/canary", "h:canary",
	"https://u:canary@h/r", "https://canary@h/r", "https://u:can/ary@h/r", "https://u:1/canary@h/r", "ssh://u:canary@h/r", "u:canary@h:r",
	"https://h/r?token=canary", "https://h/r#canary", "https://h/r//canary", "https://h", "https://h/.git", "https:///r",
	"https://h/a/../r", "https://h/./r", "https://h/a/...git", "https://h/a/%2e%2e/r", "https://h/a%2Fr", "https://h/a%252fr", `https://h/a\r`,
	"https://h/a/..;/r", "https://h/r%0a", "https://h/r\nx", "https://h/a b", "https://h/*", "https://h:0/r", "https://h:65536/r",
	"https://\u212a.example/r", "ssh://-o/r", "ssh://-u@h/r", "git@h:-r", "git@h:r'x", "https://h/" + strings.Repeat("a", maxLength),
}

func TestParseNormalises(t *testing.T) {
	g := NewWithT(t)
	for raw, want := range accepted {
		u, err := Parse(raw)
		g.Expect(err).NotTo(HaveOccurred(), raw)
		g.Expect(u.String()).To(Equal(want.clean))
		g.Expect(u.RepoName()).To(Equal(want.name))
	}
}

func TestParseRefusesWithoutRepeatingTheURL(t *testing.T) {
	g := NewWithT(t)
	for _, raw := range refused {
		_, err := Parse(raw)
		g.Expect(problem.Is(err, problem.InvalidSource)).To(BeTrue(), raw)
		g.Expect(err.Error()).NotTo(ContainSubstring("canary"))
	}
}

func TestMatch(t *testing.T) {
	for name, c := range map[string]struct {
		pattern, url string
		want         bool
	}{
		"a lone star admits all":        {"*", "http://h/a/b", true},
		"star is one segment":           {"https://h/a/*", "https://h/a/b.git", true},
		"star does not descend":         {"https://h/a/*", "https://h/a/b/c", false},
		"two stars descend":             {"https://h/a/**", "https://h/a/b/c", true},
		"two stars can be no segment":   {"https://h/**/infra", "https://h/infra", true},
		"a group is not its namesake":   {"https://h/a/**", "https://h/a.git", false},
		"a prefix is not enough":        {"https://h/a/*", "https://h/ab/c", false},
		"spelling does not count":       {"https://H:443/a/b.git/", "https://h/a/b", true},
		"the path's case counts":        {"https://h/a/b", "https://h/A/b", false},
		"ssh is the same repository":    {"https://h/a/*", "git@h:a/b.git", true},
		"https does not admit http":     {"https://h/**", "http://h/a", false},
		"ssh does not admit http":       {"git@h:**", "http://h/a", false},
		"http admits https":             {"http://h/**", "https://h/a", true},
		"a longer host is another":      {"https://h.example/**", "https://h.example.org/a", false},
		"another port is another host":  {"https://h/**", "https://h:8443/a", false},
		"a host's star stays in a host": {"https://**.example/**", "https://other/x.example/a", false},
		"subdomains":                    {"https://*.example/a", "https://git.example/a", true},
		"a dot is only a dot":           {"https://a.b/*", "https://axb/r", false},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			u, err := Parse(c.url)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(Match(c.pattern, u)).To(Equal(c.want))
		})
	}
}

func TestBadPatternsAreTheEnvironmentsProblem(t *testing.T) {
	g := NewWithT(t)
	g.Expect(ValidatePattern("https://h/a/*")).To(Succeed())
	for _, pattern := range []string{"", "h/a/*", "https://h", "https://h/{a,b}", "https://u:p@h/*"} {
		g.Expect(problem.Is(ValidatePattern(pattern), problem.EnvironmentInvalid)).To(BeTrue(), pattern)
	}
}

func FuzzParse(f *testing.F) {
	for raw := range accepted {
		f.Add(raw)
	}
	for _, raw := range refused {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		u, err := Parse(raw)
		if err != nil {
			return
		}
		g := NewWithT(t)
		g.Expect(Parse(u.String())).To(Equal(u))
		g.Expect(Match(raw, u)).To(BeTrue())
		g.Expect(u.String()).NotTo(HavePrefix("-"))
		g.Expect(u.RepoName()).NotTo(BeElementOf("", ".", ".."))
		if u.Scheme != SSH {
			standard, err := url.Parse(u.String())
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(standard.Host).To(Equal(u.Host))
			g.Expect(standard.Path).To(Equal(path.Clean(standard.Path)))
		}
	})
}
