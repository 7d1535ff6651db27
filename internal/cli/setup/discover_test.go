package setup

import (
	"flag"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
)

func s3(key string) string {
	return "terraform {\n  backend \"s3\" {\n    key = \"" + key + "\"\n  }\n}\n"
}

func monorepo(t *testing.T, files map[string]string) repository {
	r := repository{NewWithT(t), t.TempDir()}
	for name, content := range files {
		r.write(name, content)
	}
	r.run(".", nil, "git", "init", "--initial-branch=trunk")
	r.run(".", nil, "git", "remote", "add", "origin", "https://ci:token@git.example.com/infra.git")
	r.run(".", nil, "git", "add", ".")
	r.run(".", nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start")
	return r
}

func (r repository) discover(dir, input string, args ...string) (map[string]v1alpha1.WorkspaceSpec, string) {
	out, notes, err := loam(&session.Session{}, input, append([]string{"discover", r.path(dir)}, args...)...)
	r.Expect(err).NotTo(HaveOccurred(), notes)
	found, err := readValidManifests([]string{"-"}, strings.NewReader(out))
	r.Expect(err).NotTo(HaveOccurred())
	specs := map[string]v1alpha1.WorkspaceSpec{}
	for _, workspace := range found.workspaces {
		specs[workspace.Name] = workspace.Spec
	}
	return specs, notes
}

var wrapped = map[string]string{
	"orders/modules/base/main.tf": `output "a" { value = 1 }`,
	"orders/modules/base/workspace-templates/main.tf": s3("$SERVICE_PATH") +
		`module "$SERVICE_$MODULE_NAME" { source = "../../../modules/base" }` + "\nlocals { a = \"$TEAM $OWNER\" }",
	"orders/workspaces/dev/base/main.tf":            s3("orders/workspaces/dev/base"),
	"orders/workspaces/prod/base/.gitkeep":          "",
	"orders/workspaces/qa/other/.gitkeep":           "",
	"modules/dns/workspace-templates/main.tf":       s3("same"),
	"workspaces/dev/dns/.gitkeep":                   "",
	"workspaces/prod/dns/.gitkeep":                  "",
	"idle/modules/base/workspace-templates/main.tf": s3("idle"),
}

func TestEachWorkingFolderOfAWrapperLayoutBecomesAWorkspace(t *testing.T) {
	r := monorepo(t, wrapped)
	r.write("orders/workspaces/dev/base/terraform.tfvars", "")
	specs, notes := r.discover(".", "", "-e", "prod=shop-prod")
	r.Expect(specs).To(And(HaveLen(4), HaveKey("orders-base-dev"), HaveKey("dns-dev"), HaveKey("dns-prod")))
	r.Expect(specs["orders-base-prod"]).To(Equal(v1alpha1.WorkspaceSpec{
		Environment: "shop-prod", State: v1alpha1.StateSpec{Adopt: true}, Placeholders: v1alpha1.Placeholders{"SERVICE_": ""},
		Source: v1alpha1.Source{URL: "https://git.example.com/infra.git", Path: "orders/modules/base", Ref: v1alpha1.GitRef{Branch: "trunk"}},
	}))
	for _, want := range []string{
		"need $TEAM", "need $OWNER", "must have `stage: prod`", "idle/modules/base: left out",
		"base/terraform.tfvars: this is not in git", "read $SERVICE_ as one name",
	} {
		r.Expect(notes).To(ContainSubstring(want))
	}
}

func TestGivenEnvironmentsSettleNotesAndKeepStagesApart(t *testing.T) {
	r := monorepo(t, wrapped)
	const environment = "{apiVersion: loam.dev/v1alpha1, kind: TerraformEnvironment, metadata: {name: " +
		"dev}, spec: {placeholders: {TEAM: a, OWNER: b}, backend: {s3: {bucket: acme}}}}"
	specs, notes := r.discover("orders/", environment, "-f", "-", "-e", "prod=dev", "--url",
		"git@git.example.com:other.git", "--branch", "next")
	r.Expect(specs).To(HaveLen(1))
	r.Expect(specs["orders-base-dev"].Source).
		To(Equal(v1alpha1.Source{URL: "git@git.example.com:other.git", Path: "orders/modules/base", Ref: v1alpha1.GitRef{Branch: "next"}}))
	r.Expect(notes).To(And(Not(ContainSubstring("need $")), ContainSubstring("prod/base: left out: environment dev has the stage dev"),
		ContainSubstring("is on trunk")))
}

func TestOnlyRootModulesWithABackendAndAnEnvironmentAreTaken(t *testing.T) {
	r := monorepo(t, map[string]string{
		"live/prod/App/main.tf": s3("app") + `module "a" { source = "../../../child" }`,
		"child/main.tf":         s3("child"), "plain/main.tf": "locals {}",
		"live/prod/App/.terraform/modules/a/main.tf": s3("cached"), "live/prod/copy/main.tofu": s3("app"), "live/prod/partial/main.tf": s3(""),
		"live/prod/partial/big.tfvars": "", "laptop/main.tf": "locals {}",
		"laptop/terraform.tfstate": "{}", "broken/main.tf": "}", "global/main.tf": s3("global"),
	})
	specs, notes := r.discover(".", "", "-e", "prod=prod")
	r.Expect(specs).To(And(HaveLen(3), HaveKey("live-prod-app"), HaveKey("live-prod-partial")))
	r.Expect(specs["live-prod-copy"].Engine.Name).To(Equal(v1alpha1.OpenTofu))
	for _, want := range []string{
		"child: left out", "laptop: left out: its state is local", "broken/main.tf:1", "global: left out: it has no environment",
		"copy: its state is also that of live/prod/App", "partial: the code does not say where", "big.tfvars: the engine does not load",
	} {
		r.Expect(notes).To(ContainSubstring(want))
	}
	specs, _ = r.discover(".", "", "-e", "prod=prod,shared")
	r.Expect([]string{specs["global"].Environment, specs["live-prod-app"].Environment}).To(Equal([]string{"shared", "prod"}))
}

func TestDiscoverRefusesBadInput(t *testing.T) {
	r := monorepo(t, map[string]string{"README.md": ""})
	for want, args := range map[string][]string{
		"is not a folder": {r.path("README.md")}, "with --url": {t.TempDir()}, "no workspace was written": {r.dir},
		"give STAGE=NAME": {r.dir, "-e", "dev=Dev"}, "keep one": {r.dir, "-e", "a=b,a=c"}, "must look like": {r.dir, "--url", "/infra"},
	} {
		r.Expect(loam(&session.Session{}, "", append([]string{"discover"}, args...)...)).Error().To(MatchError(ContainSubstring(want)))
	}
}

func TestNamesAreValidAndUnique(t *testing.T) {
	NewWithT(t).Expect(flag.Set("rapid.seed", "1")).To(Succeed())
	rapid.Check(t, func(t *rapid.T) {
		var sites []site
		for _, module := range rapid.SliceOfDistinct(rapid.StringMatching(`(x{60})?[aAé_/.-]{1,4}`), rapid.ID).Draw(t, "modules") {
			sites = append(sites, site{module: module, label: module})
		}
		seen := map[string]bool{}
		for _, name := range workspaceNames(sites) {
			if seen[name] || len(validation.IsDNS1123Label(name)) > 0 {
				t.Fatalf("%q is invalid or used twice", name)
			}
			seen[name] = true
		}
	})
}
