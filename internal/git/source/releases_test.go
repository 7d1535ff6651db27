package source

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
)

func TestReleases(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	first := r.commit("main", files{"a": "1"})
	for tag := range strings.FieldsSeq("v1 v1.2.0 1.2.10 v1.2.9 v1.3.0-rc.1 v2.0.0 v3.0.0-rc.1 " +
		"vpc/v1.2.3 vpc/v4.0.0 vpc-v1.2.3 vpc-v1.10.0 ec2/1.0.0 ec2/1.1.0") {
		r.git("", "tag", tag, first)
	}
	resolve := func(ref Ref) (Revision, error) { return m.Resolve(t.Context(), r.Remote, ref, m.now().Add(-recentAge)) }
	for ref, want := range map[Ref]struct{ tag, newer string }{
		{Semver: "~1.2"}:                  {"1.2.10", "v2.0.0"},
		{Semver: " *\n"}:                  {"v2.0.0", ""},
		{Semver: "^1"}:                    {"1.2.10", "v2.0.0"},
		{Semver: ">=1.3.0-0 <2"}:          {"v1.3.0-rc.1", "v2.0.0"},
		{Semver: "1", TagPrefix: "vpc/"}:  {"vpc/v1.2.3", "vpc/v4.0.0"},
		{Semver: "1", TagPrefix: "vpc-v"}: {"vpc-v1.10.0", ""},
		{Tag: "v1.2.0"}:                   {"v1.2.0", "v2.0.0"},
		{Tag: "v3.0.0-rc.1"}:              {"v3.0.0-rc.1", ""},
		{Tag: "vpc/v1.2.3"}:               {"vpc/v1.2.3", "vpc/v4.0.0"},
		{Tag: "vpc-v1.2.3"}:               {"vpc-v1.2.3", "vpc-v1.10.0"},
		{Tag: "ec2/1.0.0"}:                {"ec2/1.0.0", "ec2/1.1.0"},
		{Tag: "v1"}:                       {"v1", ""},
	} {
		m.Expect(resolve(ref)).To(And(beAt(first), HaveField("Name", tagPrefix+want.tag), HaveField("Newer", want.newer)), "%+v", ref)
	}
	m.Expect(resolve(Ref{Semver: "vpc/v1"})).Error().To(beProblem(problem.InvalidSource, "not a range"))
	m.Expect(resolve(Ref{Semver: "~1.3"})).Error().To(beProblem(problem.RefNotFound, "v2.0.0, v1.3.0-rc.1, 1.2.10"))
	m.Expect(resolve(Ref{Semver: "1", TagPrefix: "ec2"})).Error().To(beProblem(problem.RefNotFound, `the tagPrefix "ec2/"`))

	second := r.commit("main", files{"a": "2"}, first)
	r.git("", "tag", "-a", "-m", "release", "v1.2.11", second)
	m.Expect(m.latest(r.Remote, Ref{Semver: "~1.2"})).To(beAt(second))
}
