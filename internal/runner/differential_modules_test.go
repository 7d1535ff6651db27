package runner

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/gitrepo"
)

// withProbe prepares a world with the probe, and a state that has these resources of it.
func withProbe(protocolVersion int, addresses ...string) func(*world) []string {
	return func(w *world) []string {
		w.useProbe(probeKind{protocol: protocolVersion})
		var resources []string
		for _, address := range addresses {
			resources = append(resources, seeded(probeAddress, address, 1, `{"id": "/old", "name": "old", "secret_length": "0"}`))
		}
		if len(resources) > 0 {
			w.seed(resources...)
		}
		return nil
	}
}

// withRemoteModule adds module.remote, from git. The one resource of probe_other is in a module that it calls.
func withRemoteModule(prepare func(*world) []string) func(*world) []string {
	return func(w *world) []string {
		remote := gitrepo.New(w.t, "modules", gitrepo.Files{
			"outer/main.tf": `module "inner" { source = "../inner" }`,
			"inner/main.tf": needsProbe + `resource "probe_other" "far" { name = "far" }`,
		})
		w.repository["app/remote.tf"] = `module "remote" { source = "git::` + remote.URL + `//outer" }`
		return append(prepare(w), remote.URL)
	}
}

const oneThing = `resource "probe_thing" "a" { name = "a" }` + "\n"

func TestFastPathChangesNoPlanAndNoState(t *testing.T) {
	compareBothWays(t, []difference{{
		name: "provider for_each", only: "opentofu", prepare: withProbe(6),
		main: `
locals { labels = toset(["a", "b", "c"]) }
provider "probe" {
  alias    = "each"
  for_each = local.labels
  label    = each.key
}
resource "probe_thing" "each" {
  for_each = setsubtract(local.labels, ["c"])
  provider = probe.each[each.key]
  name     = each.key
}`,
		state: []string{`"a/a"`, `"b/b"`},
	}, {
		name: "functions", prepare: withProbe(5),
		main: `
resource "terraform_data" "a" { input = provider::probe::shout("early") }
output "late" { value = provider::probe::shout(terraform_data.a.output) }`,
		random: []string{"id"}, plan: []string{`"EARLY"`},
	}, {
		name: "ephemeral resources and write-only attributes", prepare: withProbe(6),
		main: `
provider "probe" { label = "eleven-long" }
ephemeral "probe_token" "a" {}
resource "probe_thing" "a" {
  name   = "a"
  secret = ephemeral.probe_token.a.label
}`,
		state: []string{`"secret": null`, `"secret_length": "11"`},
	}, {
		name: "actions", only: "terraform", prepare: withProbe(5),
		main: announcingThing(""), plan: []string{`"address":"action.probe_announce.a"`},
	}, {
		name: "imports", prepare: withProbe(6),
		main: `
import {
  to = probe_thing.a
  id = "outside"
}
resource "probe_thing" "a" { name = "a" }`,
		plan: []string{`"importing":{"id":"outside"`}, state: []string{`"id": "outside"`},
	}, {
		name: "imports by identity", only: "terraform", prepare: withProbe(5),
		main: `
import {
  to       = probe_thing.a
  identity = { id = "outside" }
}
resource "probe_thing" "a" { name = "a" }`,
		plan: []string{`"importing":{"identity":`}, state: []string{`"identity_schema_version"`},
	}, {
		name: "moves between types", prepare: withProbe(5, "probe_legacy.a"),
		main: oneThing + `
moved {
  from = probe_legacy.a
  to   = probe_thing.a
}`,
		plan: []string{`"previous_address":"probe_legacy.a"`}, state: []string{`"id": "/old"`},
	}, {
		name: "removed and check blocks", prepare: withProbe(6, "probe_legacy.a"),
		main: `
removed {
  from = probe_legacy.a
  lifecycle { destroy = false }
}
check "health" {
  data "probe_health" "now" {}
  assert {
    condition     = data.probe_health.now.label == "well"
    error_message = "It is unwell."
  }
}`,
		plan: []string{`"actions":["forget"]`, "It is unwell."},
	}, {
		name: "a type only in the state", prepare: withProbe(5, "probe_legacy.gone"),
		main: oneThing, plan: []string{`"actions":["delete"]`},
	}, {
		name: "a type only in a remote module", prepare: withRemoteModule(withProbe(6)),
		main: oneThing, state: []string{`"module.remote.module.inner"`},
	}, {
		name: "an old schema version",
		prepare: func(w *world) []string {
			w.seed(seeded(probeAddress, "probe_thing.a", 0, `{"id": "/old", "title": "from-version-0"}`))
			return withProbe(6)(w)
		},
		main: oneThing, plan: []string{`"name":"from-version-0"`}, state: []string{`"schema_version": 1`},
	}, {
		name: "JSON, override files and odd spellings", prepare: withProbe(5),
		main: `
terraform {
  provider_meta "probe" { label = "meta" }
}
resource probe_thing bare { name = "bare" }
resource "probe_\u006cegacy" "escaped" { name = "escaped" }
module "chosen" { source = "../first" }`,
		files: map[string]string{
			"app/more.tf.json":     `{"resource": [{"probe_other": {"a": {"name": "json"}}}]}`,
			"app/main_override.tf": `module "chosen" { source = "../second" }`,
			"app/override.tf.json": `{"resource": {"probe_thing": {"bare": {"name": "overridden"}}}}`,
			"first/main.tf":        "",
			"second/main.tf":       needsProbe + `data "probe_label" "a" {}`,
		},
		state: []string{`"/overridden"`, `"/escaped"`, `"/json"`, `"probe_label"`},
	}, {
		name: "tofu files", only: "opentofu", prepare: withProbe(6),
		main: oneThing,
		files: map[string]string{
			"app/main.tofu":      `resource "probe_other" "a" { name = "tofu" }`,
			"app/more.tofu.json": `{"resource": {"probe_legacy": {"a": {"name": "json"}}}}`,
		},
		state: []string{`"/tofu"`, `"/json"`},
	}, {
		name: "a provider under another name", prepare: withProbe(6),
		main: `
resource "probe_thing" "a" {
  provider = renamed
  name     = "a"
}`,
		files: map[string]string{"app/versions.tf": strings.Replace(needsProbe, "probe =", "renamed =", 1)},
		state: []string{`"/a"`},
	}, {
		name: "a stored plan", prepare: withRemoteModule(withProbe(5, "probe_legacy.gone")), jobs: holdThenApply,
		main: oneThing, plan: []string{`"actions":["delete"]`}, state: []string{`"/far"`},
	}, {
		name: "a destroy", prepare: withProbe(6, "probe_thing.a", "probe_legacy.gone"),
		jobs: func(w *world, ended func(protocol.Result)) {
			w.assignment.Destroy = true
			ended(w.run(apply))
		},
		main: oneThing, plan: []string{`"address":"probe_legacy.gone"`}, state: []string{`"resources": []`},
	}, {
		name: "a misspelt type", prepare: withProbe(5), path: runjob.FastPathWhole,
		main: `resource "probe_thingg" "a" { name = "a" }`, failure: `Did you mean "probe_thing"`,
	}, {
		name: "a data source as a resource", prepare: withProbe(6), path: runjob.FastPathWhole,
		main: `resource "probe_label" "a" {}`, failure: "Did you intend to use",
	}, {
		name: "random, through the node's cache", jobs: holdThenApply,
		prepare: func(w *world) []string {
			version, program := w.onlyPackage(filepath.Join(w.config.ProviderMirror, w.random().Address))
			w.cacheOnNode(w.random().Address, version, program)
			w.seed(seeded(w.random().Address, "random_string.old", 1, `{"id": "abcd", "result": "abcd", "length": 4, "number": true,
				"lower": true, "upper": true, "special": true, "min_lower": 0, "min_numeric": 0, "min_special": 0, "min_upper": 0}`))
			return nil
		},
		main: `
resource "random_string" "old" { length = 4 }
resource "random_integer" "seeded" {
  min  = 1
  max  = 1000000
  seed = "fixed"
}
ephemeral "random_password" "a" { length = 8 }`,
		state: []string{`"numeric": true`, `"result": "abcd"`}, log: "comes from the node's cache",
	}, {
		name: "archive",
		main: `
data "archive_file" "code" {
  type             = "zip"
  output_path      = "../build/code.zip"
  output_file_mode = "0644"
  source {
    filename = "a.txt"
    content  = "a"
  }
}
output "sum" { value = data.archive_file.code.output_sha256 }`,
		state: []string{`"output_base64sha256"`},
	}})
}

func announcingThing(waitFor string) string {
	return `
action "probe_announce" "a" {
  config { wait_for = "` + waitFor + `" }
}
resource "probe_thing" "a" {
  name = "a"
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.probe_announce.a]
    }
  }
}`
}
