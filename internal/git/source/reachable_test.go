package source

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

func only(admitted ...string) func([]string) []string {
	return func(known []string) []string {
		return slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !slices.Contains(admitted, name) })
	}
}

func TestReachability(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	first := r.commit("main", files{"a": "1"})
	tip := r.commit("main", files{"a": "2"}, first)
	fix := r.commit("release", files{"a": "fix"}, first)
	r.git("", "tag", "-a", "-m", "release", "v1", r.commit("release", files{"a": "v1"}, fix))
	r.git("", "tag", "tree", tip+"^{tree}")
	proposed, orphan := r.commit("topic", files{"a": "3"}, tip), r.commit("orphan", files{"b": "1"})
	r.git("", "update-ref", "refs/pull/1/head", proposed)
	r.git("", "branch", "-D", "topic", "release")

	admit := only("refs/heads/main", "refs/tags/v1", "refs/tags/tree", "refs/pull/1/head")
	for _, c := range []struct {
		commit string
		want   bool
	}{{first, true}, {tip, true}, {fix, true}, {proposed, false}, {orphan, false}} {
		revision, err := m.latest(r.Remote, Ref{Commit: c.commit})
		m.Expect(err).NotTo(HaveOccurred())
		m.Expect(m.Reachable(t.Context(), r.Remote, revision, "many", admit)).To(Equal(c.want), c.commit)
	}
	m.Expect(m.Reachable(t.Context(), r.Remote, Revision{Commit: tip}, "none", only())).To(BeFalse())
}

func TestReachabilityFollowsTheServerAndIsRemembered(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	first := r.commit("main", files{"a": "1"})
	proposed := r.commit("topic", files{"a": "2"}, first)
	reachable := func() (bool, error) {
		return m.Reachable(t.Context(), r.Remote, Revision{Commit: proposed}, "main", only("refs/heads/main"))
	}
	m.Expect(reachable()).To(BeFalse())

	r.commit("main", files{"a": "3"}, proposed)
	m.advance(recentAge)
	m.Expect(reachable()).To(BeTrue())
	t.Run("without a process", func(t *testing.T) {
		t.Setenv("PATH", "")
		NewWithT(t).Expect(reachable()).To(BeTrue())
	})

	r.git("", "branch", "-D", "main")
	m.advance(pinnedRefsAge)
	m.Expect(reachable()).To(BeFalse())
}
