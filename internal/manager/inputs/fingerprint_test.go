package inputs

import (
	"context"
	"encoding/json"
	"io/fs"
	"reflect"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
)

const oddText = "<a & b> \"é\" \\ \x00\x01\b\f\n\r\t\x7f \u2028\u2029 \ufffd \U0001FAE9"

var goldenRepository = fstest.MapFS{
	"app/main.tf": {Data: []byte(`
variable "name" { default = "" }
variable "size" { default = 1 }
variable "tags" {
  type    = map(any)
  default = {}
}
module "queue" { source = "../queue" }
resource "aws_sqs_queue" "own" { name = file("../names/${var.name}") }
`)},
	"app/prod.tfvars": {Data: []byte("size = 3\r\n")},
	"app/deploy.sh":   {Data: []byte("#!/bin/sh\n"), Mode: 0o755},
	"app/common.tf":   {Data: []byte("../queue/common.tf"), Mode: fs.ModeSymlink},
	"app/README.md":   {Data: []byte("Prose does not count.")},
	"queue/main.tf":   {Data: []byte(`resource "terraform_data" "queue" {}`)},
	"queue/common.tf": {Data: []byte(`locals { team = "shop" }`)},
	"names/größe <&>": {Data: []byte("a")},
	"other/main.tf": {
		Data: []byte("terraform {\n  backend \"s3\" {\n    bucket = \"own\"\n    key = \"other\"\n    region = \"us-east-1\"\n" +
			"    dynamodb_table = \"locks\"\n    kms_key_id = \"k\"\n  }\n}\nresource \"terraform_data\" \"a\" {}"),
	},
	"shop/modules/base/main.tf": {Data: []byte(`resource "terraform_data" "base" {}`)},
	"shop/modules/base/workspace-templates/main.tf": {
		Data: []byte("module \"$MODULE_NAME\" { source = \"../../../modules/base\" }\nlocals { odd = \"$ODD\" }"),
	},
	"shop/workspaces/prod/base/old.tf": {Data: []byte("# old")},
}

const goldenAccount = `
aws:
  region: eu-west-1
  endpoint: http://aws.test
  roleARN: arn:aws:iam::012345678901:role/apply
  profiles: {dns: {roleARN: "arn:aws:iam::012345678902:role/dns"}}
backend: {s3: {bucket: states, keyPrefix: prod/}}
`

// The digests are those of the release 499bdae, built with Go 1.26. If one changes, an upgrade runs every such workspace.
func TestFingerprintsAreThoseOfTheRelease(t *testing.T) {
	for name, c := range map[string]struct {
		workspace, environment string
		values                 []render.Value
		want                   string
	}{
		"embedded state": {workspace: "source: {path: queue}", want: "1b662f418b8713280c7a0f63a083f6e6"},
		"the environment's bucket": {
			workspace: `{source: {path: app, sparse: true}, varFiles: [prod.tfvars], engine: {name: ` +
				`opentofu, version: 1.11.5}, variables: {name: "größe <&>", size: 1.5}}`,
			environment: goldenAccount, want: "03068bee6943f0bd5197bdffed143d96",
		},
		"values from Secrets": {
			workspace: "source: {path: app}", environment: goldenAccount, want: "3ef79dcae533169fe54ad4f7cbaba0f0",
			values: []render.Value{
				{Name: "name", Text: []byte(oddText), Secret: true},
				{Name: "tags", Text: []byte(`{b = "<é>\u2028", a = "1.10"}`)},
				{Name: "size", Text: []byte(" 12345678901234567890.10 "), JSON: true},
			},
		},
		"the code's own backend": {
			workspace: "{source: {path: other}, state: {workspace: blue}}", environment: goldenAccount, want: "717a27bd04d016937ad20443479754b3",
		},
		"templates": {
			workspace:   `{source: {path: shop/modules/base}, placeholders: {ODD: "a\"${b} <é> \U0001FAE9"}}`,
			environment: goldenAccount + "templates: {tags.tf: '# $SERVICE'}", want: "aee45a3668cd2e1c09ca68037da1bd05",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			ws, env := &v1alpha1.TerraformWorkspace{}, &v1alpha1.TerraformEnvironment{}
			ws.Namespace, ws.Name, env.Name = "shop", "orders", "prod"
			ws.Spec.Source.URL = "https://git.example.com/infra.git"
			g.Expect(yaml.UnmarshalStrict([]byte(c.workspace), &ws.Spec)).To(Succeed())
			g.Expect(yaml.UnmarshalStrict([]byte(c.environment), &env.Spec)).To(Succeed())
			repository := tree.FromFS(goldenRepository)
			rendered, err := render.Render(render.Request{Tree: repository, Workspace: ws, Environment: env, Values: c.values})
			g.Expect(err).NotTo(HaveOccurred())
			files, err := fingerprint.Files(tfconfig.NewParser(context.Background()), repository, rendered.Path, rendered.Module)
			g.Expect(err).NotTo(HaveOccurred())

			in := Inputs{
				Source:  ws.Spec.Source,
				Module:  rendered.Module,
				Backend: rendered.Backend,
				Engine:  ws.EngineIn(env),
				Region:  ws.RegionIn(env),
				Files:   files,
			}
			g.Expect((&Resolver{Digest: names.Digest}).fingerprint(in, env)).To(Equal(c.want))
		})
	}
}

func TestOddBytesKeepTheFingerprintOfTheRelease(t *testing.T) {
	in := Inputs{
		Files: []fingerprint.Input{{Path: "Latin-1 \xe9\xff", Kind: tree.Symlink, ID: oddText}},
		Module: protocol.Module{
			Remove:    []string{},
			Files:     []protocol.File{{Path: "nil"}, {Path: "empty", Content: []byte{}, Executable: true}},
			Variables: map[string]json.RawMessage{"z": json.RawMessage(`["\u00e9\/",1.10,"<` + "\u2028" + `>"]`), "unset": nil},
			Env:       map[string]string{"B": oddText, "A": ""},
			Secrets:   [][]byte{nil, {}, {0xff, 0xfe}},
		},
	}
	NewWithT(t).Expect((&Resolver{Digest: names.Digest}).fingerprint(in, &v1alpha1.TerraformEnvironment{})).
		To(Equal("0034904654aab65703cdafba8cf97af5"))
}

// A field that the encoding forgets would change a workspace's inputs without a run.
func TestTheEncodingNamesEveryField(t *testing.T) {
	for kind, fields := range map[reflect.Type]int{
		reflect.TypeFor[fingerprint.Input](): 3,
		reflect.TypeFor[protocol.Module]():   9,
		reflect.TypeFor[protocol.File]():     3,
		reflect.TypeFor[render.Backend]():    9,
		reflect.TypeFor[v1alpha1.Engine]():   2,
	} {
		NewWithT(t).Expect(kind.NumField()).To(Equal(fields), "encode the new field of %s with ifSet, then count it here", kind)
	}
}

func TestEncodedTextReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		original := rapid.String().Draw(t, "text")
		var read string
		g.Expect(json.Unmarshal([]byte(text(original)), &read)).To(Succeed())
		g.Expect(read).To(Equal(original))
	})
}
