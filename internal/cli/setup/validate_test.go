package setup

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/cli/session"
)

func (r repository) validate(input string) (string, error) {
	out, notes, err := loam(&session.Session{}, input, "validate", "-", "--repo", r.dir)
	return out + notes, err
}

var sound = strings.Replace(shop, "allow: {", "allow: {namespaces: [shop], ", 1)

func TestSoundManifestsPassAndNothingIsWritten(t *testing.T) {
	r := newRepository(t)
	input := "\ufeff" + strings.ReplaceAll(strings.Replace(sound, "  varFiles", "  region:\n  varFiles", 1), "\n", "\r\n")
	r.Expect(r.validate(input)).To(Equal("No problems in 1 workspace and 1 environment.\n"))
	r.Expect(r.run(".", nil, "git", "status", "--porcelain")).To(BeEmpty())
}

func TestEachMistakeIsReportedWithItsPlace(t *testing.T) {
	const (
		inWorkspace, inEnvironment = "  varFiles:", "    templates:"
		other                      = "{apiVersion: loam.dev/v1alpha1, kind: TerraformWorkspace, metadata: {name: orders, namespace: shop}}"
	)
	r := newRepository(t)
	for name, c := range map[string]struct {
		old, new string
		want     []string
	}{
		"unknown fields": {
			inWorkspace, "  a: 1\n  b: 2\n" + inWorkspace, []string{`stdin:5: TerraformWorkspace orders: unknown field "spec.a"`, `"spec.b"`},
		},
		"bad YAML": {inWorkspace, "  environment: again\n" + inWorkspace, []string{"stdin:5: ", `line 11: key "environment" already set`}},
		"an enum and a rule": {inWorkspace, "  requireApproval: always\n  region: Paris\n" + inWorkspace,
			[]string{"spec.requireApproval should be one of", "spec.region: give an AWS region"}},
		"a rule between fields": {
			"path: orders", "ref: {branch: a, semver: soon}, path: orders", []string{"spec.source.ref: set only one", "no range of versions"},
		},
		"a bad name":          {"name: orders", "name: Orders", []string{"metadata.name: give a name"}},
		"defined twice":       {"# shop", other, []string{"spec is required", "defined at stdin:1 too"}},
		"a cycle":             {inWorkspace, "  dependsOn: [{name: orders}]\n" + inWorkspace, []string{"depends on itself"}},
		"no environment":      {"environment: dev", "environment: prod", []string{`no TerraformEnvironment "prod"`}},
		"an unknown variable": {"{d: ", "{dd: ", []string{`sets "dd"`}},
		"placeholders":        {"# one", "a = $ONE$TWO", []string{"extra.tf:1: the placeholder ONE", "the placeholder TWO"}},
		"not admitted": {
			`[shop], repositories: ["*"]`,
			`[a], repositories: ["https://example.com/*"], paths: [b]`,
			[]string{"closed to namespace", "the repository", "the path"},
		},
		"bad allow rules": {`["*"]`, `["*"], paths: ["["], stateKeys: ["{"]`, []string{"allow.paths", "allow.stateKeys"}},
		"policies": {inEnvironment, "    policies: [{name: a, action: Deny, when: '('}, {name: b, action: " +
			"Deny, when: nope}, {name: b, action: Deny, when: 'true'}]\n" + inEnvironment,
			[]string{`policy "a"`, `policy "b"`, `spec.policies[2]: the name "b" is used twice`}},
		"windows": {
			inEnvironment,
			"    applyWindows: [{schedule: a, duration: 1h}, {schedule: b, duration: 1h}]\n" + inEnvironment,
			[]string{"applyWindows[0]", "applyWindows[1]"},
		},
	} {
		out, err := r.validate(strings.Replace(sound, c.old, c.new, 1))
		r.Expect(err).To(MatchError(ContainSubstring("problem")), name)
		for _, want := range c.want {
			r.Expect(out).To(ContainSubstring(want), name)
		}
	}
}

func TestStateIsNotSharedAndOtherRepositoriesAreNotJudgedByThisOne(t *testing.T) {
	r := monorepo(t, map[string]string{"main.tf": s3("one")})
	input := "{apiVersion: loam.dev/v1alpha1, kind: TerraformEnvironment, metadata: {name: dev}, spec: {allow: {repositories: ['*']}, " +
		"backend: {s3: {bucket: acme, region: eu-west-1, roleARN: 'arn:aws:iam::333333333333:role/state'}}}}"
	for _, w := range [][2]string{{"a", "infra"}, {"b", "infra"}, {"c", "other"}} {
		input += "\n---\n{apiVersion: loam.dev/v1alpha1, kind: TerraformWorkspace, metadata: {name: " + w[0] +
			"}, spec: {environment: dev, source: {url: 'git@git.example.com:" + w[1] + "'}}}"
	}
	out, err := r.validate(input)
	r.Expect(err).To(MatchError("found 1 problem"))
	r.Expect(out).To(And(ContainSubstring("b: its state s3://acme/one is also that of default/a"),
		ContainSubstring("c: its module was not checked")))
}

func TestFilesWithoutLoamsObjectsDoNotPass(t *testing.T) {
	r := repository{NewWithT(t), t.TempDir()}
	_, err := r.validate("{apiVersion: v1, kind: ConfigMap}")
	r.Expect(err).To(MatchError(ContainSubstring("hold no object")))
}

func TestEveryRuleOfTheSchemaCanBeCheckedUnlessItNeedsTheStoredObject(t *testing.T) {
	g := NewWithT(t)
	s, err := loadSchemas()
	g.Expect(err).NotTo(HaveOccurred())
	encoded, err := json.Marshal(s.byKind)
	g.Expect(err).NotTo(HaveOccurred())
	rules := regexp.MustCompile(`"rule":("(?:[^"\\]|\\.)*")`).FindAllSubmatch(encoded, -1)
	g.Expect(rules).NotTo(BeEmpty())
	for _, match := range rules {
		var rule string
		g.Expect(json.Unmarshal(match[1], &rule)).To(Succeed())
		s.breaks(rule, nil)
		g.Expect(s.programs[rule] == nil).To(Equal(strings.Contains(rule, "oldSelf")), rule)
	}
}
