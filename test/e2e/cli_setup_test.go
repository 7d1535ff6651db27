//go:build cluster

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

// wrapperScript is how a team applies SERVICE MODULE ENV without Loam.
const wrapperScript = `#!/bin/sh
set -eu
export SERVICE=$1 MODULE_NAME=$2 ENV=$3 SERVICE_PATH=$1/workspaces/$3/$2
export TF_STATE_BUCKET_NAME=loam-demo-state BUCKET_REGION=eu-west-1
for template in "$SERVICE/modules/$MODULE_NAME"/workspace-templates/*; do
  envsubst <"$template" >"$SERVICE_PATH/${template##*/}"
done
cd "$SERVICE_PATH"
export AWS_ACCESS_KEY_ID=demo AWS_SECRET_ACCESS_KEY=demo AWS_ENDPOINT_URL=$DEMO_AWS_URL
terraform init -input=false -backend-config=use_path_style=true
terraform apply -input=false -auto-approve >/dev/null
terraform output -raw id >id.out
`

func wrapperMonorepo() Files {
	content := Files{
		"wrapper.sh": wrapperScript, ".gitignore": ".terraform/\n*.out\n",
		"orders/workspaces/dev/base/terraform.tfvars": "size = 1\n", "orders/workspaces/prod/base/terraform.tfvars": "size = 3\n",
		"billing/workspaces/dev/base/terraform.tfvars": "size = 2\n",
	}
	for _, service := range []string{"orders", "billing"} {
		module := service + "/modules/base/"
		content[module+"main.tf"] = VariableBlock("name", "string") + "resource \"terraform_data\" \"it\" {\n  input = var.name\n}\n" +
			OutputBlock("id", "terraform_data.it.id")
		content[module+"workspace-templates/main.tf"] = VariableBlock("size", "number") + OutputBlock("id", "module.$SERVICE_$MODULE_NAME.id") + `
module "$SERVICE_$MODULE_NAME" {
  source = "../../../modules/$MODULE_NAME"
  name   = "$SERVICE-$ENV-${var.size}"
}
`
		content[module+"workspace-templates/provider.tf"] = `terraform {
  backend "s3" {
    bucket = "$TF_STATE_BUCKET_NAME"
    key    = "$REPO_NAME/$SERVICE_PATH/terraform.tfstate"
    region = "$BUCKET_REGION"
  }
}
`
	}
	return content
}

func TestAMonorepoThatWasAppliedByHandMovesToLoamWithNoChangePlanned(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, wrapperMonorepo())
	dev, prod := w.Environment("dev", "dev"), w.Environment("prod", "prod")
	script, err := filepath.Abs("../../" + ClusterScript)
	w.Must(err)
	applied := [][]string{{"orders", "base", "dev"}, {"orders", "base", "prod"}, {"billing", "base", "dev"}}
	for _, args := range applied {
		w.Exec(w.Repo.Work, script, append([]string{"exec", "env", "REPO_NAME=" + w.Repo.Name, "./wrapper.sh"}, args...)...)
	}
	w.Repo.Push(nil)
	w.Repo.Git("remote", "set-url", "origin", w.Repo.URL())

	discover := []string{"discover", w.Repo.Work, "--environment", "dev=" + dev, "--environment", "prod=" + prod}
	found := w.Loam(discover...)
	w.Golden("discover", found.Stdout+found.Stderr)
	environments := w.Exec("", "kubectl", "get", "tfenv", dev, prod, "--output", "yaml")
	checked := w.LoamAs(nil, environments+"\n"+found.Stdout, "validate", "--repo", w.Repo.Work, "-")
	w.Expect(checked).To(Equal(CLIResult{Stdout: "No problems in 3 workspaces and 2 environments.\n"}))

	w.Exec("", "bash",
		append([]string{"-o", "pipefail", "-c", `loam "$@" | kubectl apply -f -`, "bash", "--namespace", w.Namespace}, discover...)...)
	for _, args := range applied {
		ws := &Workspace{World: w, Name: strings.Join(args, "-")}
		folder := args[0] + "/workspaces/" + args[2] + "/base"
		w.Expect(ws.WaitReady().State.Location).To(Equal("s3://loam-demo-state/" + w.Repo.Name + "/" + folder + "/terraform.tfstate"))
		w.Expect(Condition(ws.Run(1).Succeeded().Conditions, v1alpha1.ConditionReady).Reason).To(Equal(v1alpha1.ReasonNoChanges))
		w.Expect(os.ReadFile(filepath.Join(w.Repo.Work, folder, "id.out"))).To(BeEquivalentTo(ws.Outputs()["id"]))
	}
}

func TestValidateAndRenderTakeAnEnvironmentFromTheCluster(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": VariableBlock("size", "number")})
	environment := w.Exec("", "kubectl", "get", "tfenv", w.Environment("dev", "dev"), "--output", "yaml")
	manifest := func(name, more string) string {
		return "apiVersion: loam.dev/v1alpha1\nkind: TerraformWorkspace\nmetadata: {name: " + name + "}\n" +
			"spec:\n  environment: " + w.Namespace + "-dev\n" +
			"  source: {url: '" + w.Repo.URL() + "', path: app}\n  " + more + "\n---\n"
	}
	mistakes := manifest("typo", "variables: {sise: 1}") + manifest("type", "variables: {size: big}\n  timeout: 0s") +
		manifest("field", "variabels: {size: 1}")
	checked := w.LoamAs(nil, mistakes+environment, "validate", "--repo", w.Repo.Work, "-f", "-")
	w.Expect(checked.Code).To(Equal(1))
	w.Golden("validate", checked.Stdout+checked.Stderr)

	rendered := w.LoamAs(nil, manifest("app", "variables: {size: 1}")+environment, "render", "--repo", w.Repo.Work, "--dry-run", "-f", "-")
	w.Golden("render", rendered.Stdout+rendered.Stderr)
	w.Expect(w.Repo.Git("status", "--porcelain")).To(BeEmpty())
}

func TestIAMPrintsThePoliciesOfAnEnvironmentsRoles(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{})
	// A golden file would take an account's number for an id.
	accounts := strings.NewReplacer(DevAccount, "DEV", StateAccount, "STATE", "999999999999", "HUB")
	w.Golden("iam", accounts.Replace(w.LoamOK("iam", "dev", "--oidc-issuer", "https://oidc.example.com/id/1")))
	w.Expect(w.Loam("iam", "local")).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("needs no role"))))
}

func TestTheDoctorTellsHealthFromAFaultAndFromAMissingPermission(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{})
	// Other tests break environments of their own, and may just have restarted the manager.
	var report CLIResult
	w.Eventually(func() CLIResult {
		report = w.Loam("doctor", "dev", "prod", "local")
		return report
	}).Should(HaveField("Code", 0))
	w.Golden("doctor", report.Stdout)

	untrusted := w.Environment("untrusted", "dev", func(s *v1alpha1.EnvironmentSpec) { s.AWS.RoleARN = RoleARN(DevAccount, "untrusted") })
	w.WaitEnvironment(untrusted, string(problem.AssumeRoleFailed))
	w.Expect(w.Loam("doctor", untrusted)).To(And(HaveField("Code", 1), HaveField("Stderr", "Error: found 1 fault\n"),
		HaveField("Stdout", MatchRegexp(`broken +environments .*AssumeRoleFailed.*\n +Next: .*loam iam `+untrusted))))

	limited := w.LoamAs(w.User("viewer").Flags(), "", "doctor", "dev")
	w.Expect(limited.Code).To(BeZero())
	w.Golden("doctor-viewer", limited.Stdout)
}
