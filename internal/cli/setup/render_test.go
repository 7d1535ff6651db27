package setup

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/test/tools"
)

const shop = `# shop
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}
---
apiVersion: loam.dev/v1alpha1
kind: TerraformWorkspace
metadata: {name: orders, namespace: shop}
spec:
  environment: dev
  source: {url: "https://git.example.com/infra.git", path: orders/modules/base}
  varFiles: [first.tfvars, $ENV.tfvars.json]
  variables: {d: "012345678901"}
---
apiVersion: v1
kind: List
items:
- apiVersion: loam.dev/v1alpha1
  kind: TerraformEnvironment
  metadata: {name: dev}
  spec:
    allow: {repositories: ["*"]}
    variables: {a: "1.10", b: loses}
    placeholders: {ODD: 'a"${b}'}
    templates: {extra.tf: "# one"}
`

const working = "orders/workspaces/dev/base/"

type repository struct {
	*WithT
	dir string
}

func newRepository(t *testing.T) repository {
	r := repository{NewWithT(t), t.TempDir()}
	r.write("orders/modules/base/main.tf", `output "name" { value = "base" }`)
	r.write("orders/modules/base/first.tfvars", "c = \"loses\"\nd = \"loses\"\n")
	r.write("orders/modules/base/dev.tfvars.json", `{"c": "no"}`)
	r.write("orders/modules/base/workspace-templates/variables.tf.json", `{"variable": {"a": {}, "b": {}, "c": {}, "d": {}}}`)
	r.write("orders/modules/base/workspace-templates/main.tf", `module "$MODULE_NAME" { source = "../../../modules/$MODULE_NAME" }
output "all" { value = join(" ", [module.$MODULE_NAME.name, var.a, var.b, var.c, var.d, base64encode("$ODD")]) }`)
	r.write(working+"old.tf", "# old")
	r.write(working+"zzz.auto.tfvars", "b = \"auto\"\nc = \"loses\"\n")
	r.run(".", nil, "git", "init")
	r.run(".", nil, "git", "add", ".")
	r.run(".", nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start")
	return r
}

func (r repository) path(name string) string { return filepath.Join(r.dir, name) }

func (r repository) write(name, content string) {
	r.Expect(os.MkdirAll(filepath.Dir(r.path(name)), 0o755)).To(Succeed())
	r.Expect(os.WriteFile(r.path(name), []byte(content), 0o600)).To(Succeed())
}

func (r repository) run(dir string, env []string, program string, args ...string) string {
	command := exec.Command(program, args...)
	command.Dir, command.Env = r.path(dir), append([]string{"HOME=" + r.dir, "PATH=" + os.Getenv("PATH"), "CHECKPOINT_DISABLE=1"}, env...)
	out, err := command.CombinedOutput()
	r.Expect(err).NotTo(HaveOccurred(), string(out))
	return string(out)
}

func (r repository) render(input string, args ...string) (string, error) {
	out, _, err := loam(&session.Session{}, input, append([]string{"render", "-f", "-", "--repo", r.dir}, args...)...)
	return out, err
}

func loam(s *session.Session, input string, args ...string) (stdout, stderr string, err error) {
	var out, notes strings.Builder
	s.In, s.Out, s.Err = strings.NewReader(input), &out, &notes
	root := &cobra.Command{SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(Commands(s)...)
	root.SetArgs(args)
	err = root.Execute()
	return out.String(), notes.String(), err
}

func TestEnginesPlanTheRenderingWithARunsValues(t *testing.T) {
	noState := httptest.NewServer(http.NotFoundHandler())
	defer noState.Close()
	for _, engine := range []string{"terraform", "tofu"} {
		t.Run(engine, func(t *testing.T) {
			r := newRepository(t)
			r.Expect(r.render(shop)).To(ContainSubstring("terraform init -backend=false"))
			engine := tools.Path(t, engine)
			r.run(working, nil, engine, "init", "-backend=false")
			r.run(working, nil, engine, "validate")
			env := []string{"TF_HTTP_ADDRESS=" + noState.URL}
			r.run(working, env, engine, "init", "-input=false")
			r.Expect(r.run(working, env, engine, "plan", "-no-color", "-input=false")).
				To(ContainSubstring(`"base 1.10 auto no 012345678901 YSIke2J9"`))
		})
	}
}

func TestTheCommandsSelectTheCLIWorkspace(t *testing.T) {
	r := newRepository(t)
	input := strings.Replace(shop, "  environment: dev\n", "  environment: dev\n  state: {workspace: blue}\n", 1) +
		"    backend: {s3: {bucket: acme, region: eu-west-1}}\n"
	r.Expect(r.render(input)).To(And(ContainSubstring("s3://acme/env:/blue/shop/orders.tfstate"),
		ContainSubstring("init -reconfigure\n  terraform workspace select -or-create blue\n  terraform plan")))
}

func TestDryRunWritesNothing(t *testing.T) {
	r := newRepository(t)
	r.Expect(r.render("\ufeff"+strings.ReplaceAll(shop, "\n", "\r\n"), "--dry-run", "orders")).To(And(
		ContainSubstring("remove "+working+"old.tf"), ContainSubstring("==> "+working+"main.tf <==\nmodule \"base\""),
	))
	r.Expect(r.run(".", nil, "git", "status", "--porcelain")).To(BeEmpty())
}

func TestUncommittedWorkIsKept(t *testing.T) {
	for _, name := range []string{"old.tf", "new.tf", "main.tf"} {
		r := newRepository(t)
		r.Expect(r.render(shop)).Error().NotTo(HaveOccurred())
		r.write(working+name, "# mine")
		r.Expect(r.render(shop)).Error().To(MatchError(ContainSubstring("would be lost in " + working + name + ";")))
		r.Expect(os.ReadFile(r.path(working + name))).To(BeEquivalentTo("# mine"))
		r.Expect(r.render(shop, "--force")).To(ContainSubstring(working + name))
	}
}

func TestASecondRenderingLeavesNothingOfTheFirst(t *testing.T) {
	r := newRepository(t)
	r.Expect(os.RemoveAll(r.path("orders/modules/base/workspace-templates"))).To(Succeed())
	r.write("orders/modules/base/variables.tf", `variable "d" {}`)
	r.Expect(r.render(shop)).Error().NotTo(HaveOccurred())
	r.Expect(r.render(strings.Replace(shop, "# one", "# two", 1))).Error().NotTo(HaveOccurred())
	r.Expect(os.ReadFile(r.path("orders/modules/base/extra.tf"))).To(BeEquivalentTo("# two"))
	r.Expect(r.render(strings.Replace(shop, "extra.tf", "other.tf", 1))).Error().NotTo(HaveOccurred())
	r.Expect(r.path("orders/modules/base/extra.tf")).NotTo(BeAnExistingFile())
}

func TestBadManifestsAreRefused(t *testing.T) {
	r := newRepository(t)
	for _, c := range []struct{ old, new, want string }{
		{"varFiles", "varfiles", `unknown field "spec.varfiles"`},
		{"  variables: {d", "  environment: again\n  variables: {d", "already set"},
		{`'a"${b}'`, "1.10", "placeholders"},
		{"environment: dev", "environment: prod", `no TerraformEnvironment "prod"`},
		{"kind: TerraformWorkspace", "kind: Workspace", "no TerraformWorkspace"},
		{"# shop", "{apiVersion: loam.dev/v1alpha1, kind: TerraformWorkspace, metadata: {name: b}}", "choose one of b, shop/orders"},
	} {
		r.Expect(r.render(strings.Replace(shop, c.old, c.new, 1))).Error().To(MatchError(ContainSubstring(c.want)))
	}
}
