package allow

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
)

func allowing(rules v1alpha1.Allow) *v1alpha1.TerraformEnvironment {
	return &v1alpha1.TerraformEnvironment{Spec: v1alpha1.EnvironmentSpec{Allow: rules}}
}

func beProblem(reason problem.Reason) types.GomegaMatcher {
	return And(HaveOccurred(), WithTransform(problem.From, HaveField("Reason", reason)))
}

func TestPaths(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Path(allowing(v1alpha1.Allow{}), "any")).To(Succeed())
	for pattern, c := range map[string]struct{ admitted, refused string }{
		"payments/**":     {"payments payments/a/b", ". payments2 a/payments payments/../a"},
		"./payments/*/\n": {"payments/a", "payments payments/a/b"},
		"./":              {".", "a"},
		"*":               {"a", ". a/b"},
		"**":              {". a/b", ""},
	} {
		env := allowing(v1alpha1.Allow{Paths: []string{pattern}})
		for dir := range strings.FieldsSeq(c.admitted) {
			g.Expect(Path(env, dir)).To(Succeed())
		}
		for dir := range strings.FieldsSeq(c.refused) {
			g.Expect(Path(env, dir)).To(beProblem(problem.NotAllowed), "%q admits %s", pattern, dir)
		}
	}
}

func TestStateKeys(t *testing.T) {
	g, env := NewWithT(t), allowing(v1alpha1.Allow{StateKeys: []string{"infra/payments/**"}})
	g.Expect(StateKey(env, render.Backend{Type: render.S3, Key: "infra/payments/a.tfstate"})).To(Succeed())
	g.Expect(StateKey(env, render.Backend{Type: render.Embedded})).To(Succeed())
	g.Expect(StateKey(env, render.Backend{Type: render.S3, Bucket: "other", Key: "infra/web/a.tfstate"})).To(beProblem(problem.NotAllowed))
	g.Expect(StateKey(env, render.Backend{Type: "gcs"})).To(beProblem(problem.NotAllowed))
	g.Expect(StateKey(allowing(v1alpha1.Allow{}), render.Backend{Type: "gcs"})).To(Succeed())
}

func TestRefs(t *testing.T) {
	known := strings.Fields("refs/heads/main refs/heads/refs/tags/v2 refs/heads/vip refs/pull/1/head refs/tags/main refs/tags/v1")
	for pattern, want := range map[string]string{
		"main":           "refs/heads/main",
		"{main,master}":  "refs/heads/main",
		"refs/tags/main": "refs/tags/main",
		"v1":             "refs/tags/v1",
		"v*":             "refs/heads/vip refs/tags/v1",
		"refs/tags/v*":   "refs/tags/v1",
		"refs/pull/**":   "",
	} {
		NewWithT(t).Expect(strings.Join(Refs(allowing(v1alpha1.Allow{Refs: []string{pattern}}), known), " ")).To(Equal(want), pattern)
	}
}

func TestBadPatternsInvalidateTheEnvironment(t *testing.T) {
	for _, rules := range []v1alpha1.Allow{
		{Paths: []string{"a/["}}, {Paths: []string{"a/../b"}}, {Paths: []string{" "}},
		{StateKeys: []string{"{a"}}, {Refs: []string{"v["}}, {Refs: []string{"refs/pull/*"}},
	} {
		NewWithT(t).Expect(Validate(allowing(rules))).To(beProblem(problem.EnvironmentInvalid), "%v", rules)
	}
}

func TestOnlyCommitsOfAdmittedRefsRun(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	for _, command := range []string{
		"init --bare infra.git", "init -b main .", "commit --allow-empty -m first", "tag old", "commit --allow-empty -m second",
		"switch -c topic", "commit --allow-empty -m unreviewed", "tag main", "push --mirror infra.git",
	} {
		git := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.com "+command)...)
		git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		output, err := git.CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), string(output))
	}
	git, err := exec.LookPath("git")
	g.Expect(err).NotTo(HaveOccurred())
	variables := []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}
	server := httptest.NewServer(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: variables})
	defer server.Close()

	mirrors, remote := source.NewMirrors(t.TempDir()), source.Remote{URL: server.URL + "/infra.git"}
	for ref, want := range map[source.Ref]types.GomegaMatcher{
		{Branch: "main"}: Succeed(), {Tag: "old"}: Succeed(),
		{Branch: "topic"}: beProblem(problem.NotAllowed), {Tag: "main"}: beProblem(problem.NotAllowed),
	} {
		revision, err := mirrors.Resolve(t.Context(), remote, ref, time.Time{})
		g.Expect(err).NotTo(HaveOccurred())
		history := func(rules string, pick func([]string) []string) (bool, error) {
			return mirrors.Reachable(t.Context(), remote, revision, rules, pick)
		}
		g.Expect(Commit(allowing(v1alpha1.Allow{Refs: []string{"main"}}), revision.Commit, revision.Name, history)).To(want, "%v", ref)
		g.Expect(Commit(allowing(v1alpha1.Allow{}), revision.Commit, revision.Name, nil)).To(Succeed())
	}
}
