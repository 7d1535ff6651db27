//go:build fastpath

package runner

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/apiserver"
	"github.com/loam-operator/loam/test/tools"
)

// cacheExtra gives the node a provider's schema, which a run must not take if its own would differ.
func (w *world) cacheExtra(name string) {
	version, program := w.onlyPackage(tools.Extra(w.t, "plugins/registry.terraform.io/hashicorp/"+name))
	w.cacheOnNode(w.registry()+"/hashicorp/"+name, version, program)
}

// applyThenPlan also has the provider read back what it made.
func applyThenPlan(w *world, ended func(protocol.Result)) {
	ended(w.run(apply))
	ended(w.run(finish))
}

func TestFastPathWithAWS(t *testing.T) {
	onOpenTofu := awsAliases
	onOpenTofu.only = "opentofu"
	compareBothWays(t, []difference{onOpenTofu, {
		name: "for_each over regions", only: "opentofu", prepare: withAWS,
		main: `
locals { regions = toset(["eu-west-1", "us-east-2"]) }
provider "aws" {
  alias    = "in"
  for_each = local.regions
  region   = each.key
}
resource "aws_sns_topic" "a" {
  for_each = setunion(local.regions)
  provider = aws.in[each.key]
  name     = "same"
}`,
		state: []string{"arn:aws:sns:eu-west-1:", "arn:aws:sns:us-east-2:"},
	}, {
		name: "functions, ephemeral and write-only values, and a stored plan", prepare: withAWS, jobs: holdThenApply,
		main: `
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}
provider "aws" { region = "eu-west-1" }
data "aws_caller_identity" "me" {}
ephemeral "aws_secretsmanager_random_password" "a" {}
resource "aws_ssm_parameter" "a" {
  name             = "account-${provider::aws::arn_parse(data.aws_caller_identity.me.arn).account_id}"
  type             = "SecureString"
  value_wo         = ephemeral.aws_secretsmanager_random_password.a.random_password
  value_wo_version = 1
}`,
		state: []string{`"account-123456789012"`, `"has_value_wo": true`},
	}})
}

func TestFastPathWithKubernetes(t *testing.T) {
	g := NewWithT(t)
	log.SetLogger(logr.Discard())
	var server apiserver.Server
	t.Cleanup(func() { g.Expect(server.Stop()).To(Succeed()) })
	g.Expect(server.Start()).To(Succeed())
	compareBothWays(t, []difference{{
		name: "kubernetes", jobs: applyThenPlan,
		prepare: func(w *world) []string {
			w.cacheExtra("kubernetes")
			namespace, access := server.Namespace(w.t), server.Config
			w.assignment.Module.Variables = map[string]json.RawMessage{}
			for name, value := range map[string]string{
				"namespace": namespace, "host": access.Host,
				"ca": string(access.CAData), "cert": string(access.CertData), "key": string(access.KeyData),
			} {
				w.repository["app/variables.tf"] += fmt.Sprintf("variable %q {}\n", name)
				w.assignment.Module.Variables[name] = fmt.Appendf(nil, "%q", value)
			}
			return []string{namespace}
		},
		main: `
terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}
provider "kubernetes" {
  host                   = var.host
  cluster_ca_certificate = var.ca
  client_certificate     = var.cert
  client_key             = var.key
}
resource "kubernetes_config_map_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.namespace
  }
  data = { a = "b" }
}
resource "kubernetes_manifest" "untyped" {
  manifest = provider::kubernetes::manifest_decode(yamlencode({
    apiVersion = "v1", kind = "ConfigMap", metadata = { name = "untyped", namespace = var.namespace }, data = { c = "d" }
  }))
}`,
		random: []string{"uid", "resource_version"},
		plan:   []string{`"actions":["no-op"]`}, state: []string{`"a": "b"`, `"c": "d"`},
	}})
}

// useVault starts a Vault of the world's own, whose root token is "root".
func (w *world) useVault() (url string) {
	w.cacheExtra("vault")
	return w.serveOnLoopback(func(port int) *exec.Cmd {
		server := exec.Command(tools.Extra(w.t, "bin/vault"), "server", "-dev", "-dev-root-token-id=root", "-dev-no-store-token",
			fmt.Sprintf("-dev-listen-address=127.0.0.1:%d", port))
		server.Env = []string{"HOME=" + w.t.TempDir()}
		return server
	})
}

const vaultSecrets = `
resource "vault_policy" "reader" {
  name   = "reader"
  policy = "path \"secret/*\" { capabilities = [\"read\"] }"
}
resource "vault_mount" "kv" {
  path    = "kv"
  type    = "kv"
  options = { version = "1" }
}
resource "vault_kv_secret" "a" {
  path      = "${vault_mount.kv.path}/a"
  data_json = jsonencode({ colour = "green" })
}`

func TestFastPathWithVault(t *testing.T) {
	random, state := []string{"accessor"}, []string{`"colour": "green"`}
	compareBothWays(t, []difference{{
		name: "the address in the module", jobs: applyThenPlan,
		prepare: func(w *world) []string {
			url := w.useVault()
			w.repository["app/provider.tf"] = fmt.Sprintf("provider \"vault\" {\n  address = %q\n  token = \"root\"\n}", url)
			return []string{url}
		},
		main: vaultSecrets, random: random, state: state,
	}, {
		// The provider's schema can require the address, or not, by the environment that it starts in.
		name: "the address only in VAULT_ADDR",
		prepare: func(w *world) []string {
			w.assignment.Module.Env = map[string]string{"VAULT_ADDR": w.useVault(), "VAULT_TOKEN": "root"}
			return nil
		},
		main: `provider "vault" {}` + vaultSecrets, random: random, state: state, log: "vault comes from the provider",
	}})
}
