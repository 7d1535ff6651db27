package render_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func service() files {
	return files{
		"orders/modules/base/main.tf":                         "resource \"aws_s3_bucket\" \"a\" {}\n",
		"orders/modules/base/user.tpl":                        "$HOME",
		"orders/modules/base/workspace-templates/README.md":   "$HOME",
		"orders/modules/base/workspace-templates/main.tf":     `module "$MODULE_NAME" { source = "../../../modules/$MODULE_NAME" }`,
		"orders/modules/base/workspace-templates/provider.tf": "-> ../../../../shared/provider.tf",
		"shared/provider.tf": "\ufeffprovider \"aws\" { region = \"$AWS_REGION\" }\r\n" +
			backend("s3", `bucket = "$BUCKET"; key = "$REPO_NAME/$SERVICE_PATH/terraform.tfstate"; region = "$BUCKET_REGION"`),
		"orders/workspaces/dev/base/main.tf":          `module "base" { source = "../../../modules/base" }`,
		"orders/workspaces/dev/base/provider.tf":      "# older",
		"orders/workspaces/dev/base/old.tf":           "not even HCL",
		"orders/workspaces/dev/base/terraform.tfvars": "",
	}
}

const serviceSpec = "source: {path: /orders/modules/base/}\nplaceholders: {BUCKET: acme}"

func TestTemplatesReachTheWrapperScriptsFilesAndKey(t *testing.T) {
	g := NewWithT(t)
	const dir = "orders/workspaces/dev/base"
	request := request(t, service(), serviceSpec, bucket+
		"placeholders: {BUCKET: loses}\ntemplates: {provider.tf: $UNSET, tags.tf: '# $SERVICE $AWS_ACCOUNT_ID'}")
	result := mustRender(t, request)

	g.Expect(result.Path).To(Equal("orders/modules/base"))
	g.Expect(result.Module).To(And(HaveField("Checkout", "infra"), HaveField("Dir", dir), HaveField("Remove", ConsistOf(dir+"/old.tf"))))
	g.Expect(result.Replaced).To(Equal([]string{dir + "/old.tf", dir + "/provider.tf"}))
	g.Expect(result.Backend.Location).To(Equal("s3://acme/infra/" + dir + "/terraform.tfstate"))
	g.Expect(written(result)).To(And(
		HaveLen(4),
		HaveKeyWithValue(dir+"/main.tf", `module "base" { source = "../../../modules/base" }`),
		HaveKeyWithValue(dir+"/provider.tf", HavePrefix(`provider "aws" { region = "eu-west-1" }`)),
		HaveKeyWithValue(dir+"/tags.tf", "# orders 012345678901"),
	))
	g.Expect(mustRender(t, request)).To(Equal(result))
}

func TestTheWorkingFolderFollowsTheLayout(t *testing.T) {
	for source, want := range map[string]string{
		"a/b/modules/c": "a/b/workspaces/dev/c", "modules/c": "workspaces/dev/c", "a/modules/b/modules/c": "a/modules/b/workspaces/dev/c",
		"stacks/c": "stacks/c/workspaces/dev/c", ".": "workspaces/dev/infra",
	} {
		repository := files{strings.TrimPrefix(source+"/workspace-templates/a.tf", "./"): resource}
		result := mustRender(t, request(t, repository, "source: {path: '"+source+"'}", ""))
		NewWithT(t).Expect(result.Module.Dir).To(Equal(want))
	}
}

func TestBadSourcesAreRefused(t *testing.T) {
	many := files{}
	for i := range render.MaxFiles + 1 {
		many[fmt.Sprintf("app/%d.tf", i)] = ""
	}
	for name, c := range map[string]struct {
		repository files
		reason     problem.Reason
		message    string
	}{
		"misspelt path":  {files{"apps/a.tf": resource}, problem.InvalidPath, "Did you mean apps?"},
		"path to a file": {files{"app": ""}, problem.InvalidPath, "is a file"},
		"path out":       {files{"app": "-> ../x"}, problem.InvalidPath, "outside the repository"},
		"template out":   {files{"app/workspace-templates/a.tf": "-> ../../../x"}, problem.InvalidPath, "outside the repository"},
		"working folder out": {
			files{"app/workspace-templates/a.tf": resource, "app/workspaces": "-> /x"}, problem.InvalidPath, "outside the repository",
		},
		"working folder within": {
			files{"app/workspace-templates/a.tf": resource, "app/workspaces/dev/app": "-> ../.."}, problem.InvalidPath, "would be replaced",
		},
		"dangling link":    {files{"app/a.tf": "-> b"}, problem.InvalidPath, "not a file"},
		"no files":         {files{"app/README.md": ""}, problem.NoConfiguration, "app holds no configuration"},
		"only comments":    {files{"app/a.tf": "# later"}, problem.NoConfiguration, "app holds no configuration"},
		"terragrunt":       {files{"app/terragrunt.hcl": ""}, problem.NoConfiguration, "Terragrunt"},
		"the other engine": {files{"app/a.tofu": resource}, problem.NoConfiguration, "opentofu"},
		"no templates":     {files{"app/a.tf": resource, "app/workspace-templates/.keep": ""}, problem.NoConfiguration, "holds no .tf"},
		"emptied module": {
			files{"app/workspace-templates/a.tf": `module "a" { source = "../../.." }`}, problem.NoConfiguration, "app holds no",
		},
		"unset placeholder": {
			files{"app/workspace-templates/a.tf": "\na = \"$AWS_REGION\""}, problem.UnsetPlaceholder, "app/workspace-templates/a.tf:2",
		},
		"error in a template": {files{"app/workspace-templates/a.tf": "\nx {"}, problem.InvalidConfiguration, "app/workspace-templates/a.tf:2"},
		"empty template":      {files{"app/workspace-templates/a.tf": ""}, problem.NoConfiguration, "app/workspace-templates holds no"},
		"error in a child": {
			files{"app/a.tf": `module "a" { source = "../b" }`, "b/b.tf": "\nx {"}, problem.InvalidConfiguration, "b/b.tf:2",
		},
		"missing child":     {files{"app/a.tf": `module "a" { source = "./b" }`}, problem.InvalidPath, "app/a.tf:1"},
		"child outside":     {files{"app/a.tf": `module "a" { source = "../../b" }`}, problem.InvalidPath, "app/a.tf:1"},
		"endless templates": {files{"app/workspace-templates/a": "-> ."}, problem.InvalidPath, "links"},
		"too many files":    {many, problem.TooLarge, "2000 files"},
	} {
		t.Run(name, func(t *testing.T) {
			expectProblem(t, request(t, c.repository, "", "templates: {versions.tf: 'terraform {}'}"), c.reason, c.message)
		})
	}
}

func TestCleanPath(t *testing.T) {
	g := NewWithT(t)
	for given, want := range map[string]string{"": ".", "/": ".", "./a//b/": "a/b", "/a\n": "a"} {
		g.Expect(render.CleanPath(given)).To(Equal(want))
	}
	for _, given := range []string{"..", "/../a", "a/../b", `a\b`} {
		g.Expect(render.CleanPath(given)).Error().To(HaveOccurred(), given)
	}
}

func TestTheProviderIsAddedOnlyWhereItIsMissing(t *testing.T) {
	const (
		uses   = "data \"aws_region\" \"a\" {}\n"
		remote = `module "a" { source = "acme/vpc/aws" }`
		lock   = `provider "registry.terraform.io/hashicorp/aws" {}`
	)
	requires := func(name, source string) string {
		return fmt.Sprintf("terraform {\n required_providers {\n %s = { source = %q }\n}\n}\n", name, source)
	}
	for name, c := range map[string]struct {
		repository files
		provider   string
	}{
		"used":                    {files{"app/a.tf": uses}, "aws"},
		"used in JSON":            {files{"app/a.tf.json": `{"data": {"aws_region": {"a": {}}}}`}, "aws"},
		"used by a child":         {files{"app/a.tf": `module "a" { source = "../b" }`, "b/b.tf": uses}, "aws"},
		"locked for a remote one": {files{"app/a.tf": remote, "app/.terraform.lock.hcl": lock}, "aws"},
		"only an alias":           {files{"app/a.tf": uses + `provider "aws" { alias = "b" }`}, "aws"},
		"under another name":      {files{"app/a.tf": requires("amazon", "registry.terraform.io/hashicorp/aws")}, "amazon"},
		"unused":                  {files{"app/a.tf": resource, "app/.terraform.lock.hcl": lock}, ""},
		"remote without a lock":   {files{"app/a.tf": remote}, ""},
		"configured":              {files{"app/a.tf": uses, "app/b.tf.json": `{"provider": {"aws": {}}}`}, ""},
		"another provider":        {files{"app/a.tf": uses + requires("aws", "acme/aws")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			want := BeEmpty()
			if c.provider != "" {
				want = HaveSuffix(`provider "` + c.provider + `" { region = "us-west-2" allowed_account_ids = ["012345678901"] }`)
			}
			result := mustRender(t, request(t, c.repository, "region: us-west-2", account))
			NewWithT(t).Expect(written(result)["app/zz_loam_provider.tf"]).To(want)
		})
	}
}

func TestCommittedLeftoversAreRemoved(t *testing.T) {
	result := mustRender(t, request(t, files{
		"app/a.tf": resource, "app/zz_loam_override.tf": backend("s3", `bucket = "stale"`),
		"app/zz_loam_variables.auto.tfvars.json": "{}", "app/.terraform/environment": "blue", "app/terraform.tfstate": "",
	}, "", ""))
	g := NewWithT(t)
	g.Expect(result.Backend.Type).To(Equal(render.Embedded))
	g.Expect(result.Module.Remove).
		To(ConsistOf("app/zz_loam_override.tf", "app/zz_loam_variables.auto.tfvars.json", "app/.terraform/environment"))
}

func TestSpecFilesStayInTheRepository(t *testing.T) {
	request := request(t, files{"app/a.tf": resource, "app/keys": "-> ../shared", "app/out": "-> ../..", "shared/x": ""}, "", "")
	request.Files = []protocol.File{{Path: "keys/a.pem", Content: []byte("$KEPT")}}
	NewWithT(t).Expect(written(mustRender(t, request))).To(HaveKeyWithValue("shared/a.pem", "$KEPT"))
	for name, message := range map[string]string{"out/a": "outside", "a.tf/b": "both a file and a folder", "zz_loam_override.tf": "zz_loam"} {
		request.Files = []protocol.File{{Path: name}}
		expectProblem(t, request, problem.InvalidPath, message)
	}
}

func BenchmarkRender(b *testing.B) {
	repository := service()
	for i := range 30 {
		repository["orders/modules/base/main.tf"] += fmt.Sprintf("resource \"aws_sqs_queue\" \"q%d\" {\n"+
			"  name = \"${var.name}-%[1]d\"\n  tags = var.tags\n}\n", i)
	}
	request := request(b, repository, serviceSpec, bucket)
	for b.Loop() {
		mustRender(b, request)
	}
}

func TestSpecFilesBringNoCode(t *testing.T) {
	for name, reason := range map[string]problem.Reason{
		"x.tf": problem.InvalidPath, "child/x.tofu.json": problem.InvalidPath,
		".terraform.lock.hcl": problem.InvalidPath, "hook.sh": problem.NotAllowed,
	} {
		request := request(t, files{"app/main.tf": resource, "app/hook.sh": "true"}, "", "allow: {refs: [main]}")
		request.Files = []protocol.File{{Path: name}}
		expectProblem(t, request, reason, name)
	}
}
