package giturl_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/git/giturl"
)

func TestEverySpellingOfARepositoryHasOneIdentity(t *testing.T) {
	for want, spellings := range map[string][]string{
		"example.com/team/infra": {
			"https://example.com/team/infra", "http://Example.com:8080/Team/Infra.GIT/", "git@example.com:team/infra.git",
			"ssh://deploy@example.com:2222/team/infra.git\n", "git@example.com:/team/infra",
		},
		"example.com/team/infra2": {"https://example.com/team/infra2.git"},
		"":                        {"", "example.com/team/infra", "https://user:pw@example.com/infra", "https://example.com/*"},
	} {
		for _, raw := range spellings {
			NewWithT(t).Expect(giturl.Identity(raw)).To(Equal(want), raw)
		}
	}
}
