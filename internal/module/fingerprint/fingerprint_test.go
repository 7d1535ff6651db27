package fingerprint_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const manifest = "# The workspace.\r\napiVersion: \"loam.dev/v1alpha1\"\r\nkind: TerraformWorkspace\r\n"

// repository holds contents by path. "-> TARGET" is a link.
type repository map[string]string

func (r repository) tree() tree.Tree {
	files := fstest.MapFS{}
	for name, content := range r {
		files[name] = &fstest.MapFile{Data: []byte(content)}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			files[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return tree.FromFS(files)
}

func (r repository) with(more repository) repository {
	merged := maps.Clone(r)
	maps.Copy(merged, more)
	return merged
}

func paths(g Gomega, r repository, sourcePath string, module protocol.Module) []string {
	inputs, err := fingerprint.Files(tfconfig.NewParser(context.Background()), r.tree(), sourcePath, module)
	g.Expect(err).NotTo(HaveOccurred())
	found := []string{}
	for _, input := range inputs {
		found = append(found, input.Path)
	}
	return found
}

// bystanders count only when a case's code reaches them.
var bystanders = repository{
	"README.md": "", "app/README.md": "", "app/workspace.yaml": manifest, "app/sibling/main.tf": "",
	"data/a.json": "", "data/b.txt": "", "data/notes.md": "", "data/deep/c.json": "", "data/workspace.yaml": manifest,
	"other/x.sh": "",
}

const (
	dataFolder = "data/a.json data/b.txt data/deep/c.json data/notes.md"
	allFiles   = "README.md app/README.md app/sibling/main.tf other/x.sh " + dataFolder
)

func output(expression string) string { return "output \"o\" {\n value = " + expression + "\n}\n" }

func resource(body string) string { return "resource \"a\" \"b\" {\n" + body + "\n}\n" }

func TestWhatCodeReaches(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		// more files all count.
		more repository
		want string
	}{
		"its own files, at any depth": {more: repository{"app/.terraform.lock.hcl": "", "app/files/deep/x.yaml": "# apiVersion: loam.dev/v1"}},
		"local modules to any depth, in a cycle too": {
			code: `module "m" { source = "../m" }`,
			more: repository{"m/main.tofu": `module "n" { source = "./n/" }`, "m/n/main.tf": `module "m" { source = "../" }`},
		},
		"a subfolder's module once called": {code: `module "m" { source = "./sibling" }`, want: "app/sibling/main.tf"},
		"no remote module":                 {code: `module "m" { source = "git::https://example.com/x.git//../data" }`},
		"a module whose source is computed": {
			code: "locals { at = \"../m\" }\nmodule \"m\" { source = local.at }", more: repository{"m/main.tofu": ""},
		},
		"links and their targets": {
			more: repository{"app/l": "-> ../hop", "hop": "-> data/b.txt", "app/dangling": "-> gone", "app/self": "-> ."}, want: "data/b.txt",
		},
		"the code of a linked file": {
			more: repository{"app/l.tf": "-> ../common.hcl", "common.hcl": output(`file("../data/b.txt")`)}, want: "data/b.txt",
		},
		"a file by path.module":        {code: output(`filemd5("${path.module}/../data/b.txt")`), want: "data/b.txt"},
		"a file through the checkout":  {code: output(`fileexists("../../infra/data/b.txt")`), want: "data/b.txt"},
		"Markdown and manifests named": {code: output(`[file("README.md"), file("workspace.yaml")]`), want: "app/README.md app/workspace.yaml"},
		"nothing outside":              {code: output(`[file("/etc/x"), file(pathexpand("~/x")), file("../../x")]`)},
		"nothing for a folder's name":  {code: resource(`name = basename(path.cwd)`)},
		"both sides of a condition":    {code: output(`file(var.x ? "../data/b.txt" : "../data/a.json")`), want: "data/a.json data/b.txt"},
		"a path through locals": {
			code: `locals { c = { top = dirname(abspath(path.root)), other = var.x } }` + "\n" +
				output(`file(format("%s/data/%s", local.c.top, "b.txt"))`),
			want: "data/b.txt",
		},
		"a joined path": {code: output(`file(join("/", [path.module, "..", "data", "b.txt"]))`), want: "data/b.txt"},
		"a path through a module's variable and output": {
			code: "module \"m\" {\n source = \"../m\"\n dir = \"${path.module}/../data\"\n}\n" + output(`file(module.m.script)`),
			more: repository{"m/main.tf": output(`file("${var.dir}/b.txt")`) + `output "script" { value = "${path.module}/../other/x.sh" }`},
			want: "data/b.txt other/x.sh",
		},
		"a relative path from the working folder, not the module": {
			code: `module "m" { source = "../m" }`, more: repository{"m/main.tf": output(`file("README.md")`)}, want: "app/README.md",
		},
		"a path from a variable file": {
			code: output(`file("../data/${var.x}")`), more: repository{"app/x.auto.tfvars": `x = "b.txt"`}, want: "data/b.txt",
		},
		"only an archive's own path": {
			code: `data "z" "z" { output_path = "${path.module}/z.zip" }` + "\n" + output(`filesha256(data.z.z.output_path)`),
		},
		"a fileset's matches": {code: output(`fileset("../data", "*.{json,yaml}")`), want: "data/a.json data/workspace.yaml"},
		"a fileset's matches when each is read": {
			code: resource(`for_each = fileset(path.module, "../data/**/*.json")` + "\n" + `body = file("${path.module}/${each.value}")`),
			want: "data/a.json data/deep/c.json",
		},
		"a fileset through a link": {
			code: output(`fileset("../set", "**/c.json")`),
			more: repository{"set/l": "-> ../data/deep", "set/loop": "-> ."}, want: "data/deep/c.json",
		},
		"a loop's members": {code: output(`{ for k, v in { "a.json" = 1 } : k => file("../data/${k}") }`), want: "data/a.json"},
		"a dynamic block's members": {
			code: resource("dynamic \"part\" {\n for_each = [{ f = \"b.txt\" }]\n content { x = file(\"../data/${part.value.f}\") }\n}"),
			want: "data/b.txt",
		},
		"what a template reads": {
			code: output(`templatefile("../t.tpl", { dir = "../data" })`),
			more: repository{"t.tpl": `%{ if true }${file("${dir}/b.txt")}%{ endif }`},
			want: "data/b.txt",
		},
		"what any possible template reads": {
			code: output(`templatefile("../t/${var.x}.tpl", {})`), more: repository{"t/a.tpl": `${file("../data/b.txt")}`}, want: "data/b.txt",
		},
		"all of a source_dir":   {code: resource(`source_dir = "${path.module}/../data"`), want: dataFolder + " data/workspace.yaml"},
		"a relative source_dir": {code: resource(`source_dir = "sibling"`), want: "app/sibling/main.tf"},
		"a provisioner's script": {
			code: resource(`provisioner "local-exec" { command = "sh '${path.module}/../other/x.sh' ${var.x} && cp x ." }`), want: "other/x.sh",
		},
		"a script in a working_dir": {
			code: resource("working_dir = \"../data\"\ncommand = \"sh ../other/x.sh\""),
			want: "other/x.sh data/a.json data/b.txt data/deep/c.json",
		},
		"a path inside an encoded value": {code: resource(`query = jsonencode({ p = "../data/b.txt" })`), want: "data/b.txt"},
		"JSON syntax": {
			more: repository{
				"app/x.tf.json": `{"module": [{"m": {"source": "../m"}}], "locals": {"//": "${file(x)}", ` +
					`"d": "../data"}, "output": {"o": {"value": "${file(\"${local.d}/b.txt\")}"}}}`,
				"m/x.tofu.json": `{"resource": {"a": {"b": {"script": "../other/x.sh"}}}}`,
			},
			want: "data/b.txt other/x.sh",
		},
		"the known folder of a vague path":     {code: output(`file("../data/x-${var.x}")`), want: dataFolder},
		"no Markdown for another extension":    {code: output(`file("../data/${var.x}.json")`), want: "data/a.json data/b.txt data/deep/c.json"},
		"everything for an unknown path":       {code: output(`file(var.x)`), want: allFiles},
		"everything for .. after a hole":       {code: output(`file("sub/${var.x}/../../../y")`), want: allFiles},
		"everything for an unknown function":   {code: output(`file(replace(path.module, "app", "data"))`), want: allFiles},
		"everything for an unknown source_dir": {code: resource(`source_dir = var.x`), want: allFiles},
		"everything for code that is not read": {code: `output "o" {`, want: allFiles},
		"everything for locals in a cycle":     {code: "locals {\n a = local.b\n b = local.a\n}\n" + output(`file(local.a)`), want: allFiles},
		"everything for an endless template": {
			code: output(`templatefile("t", {})`), more: repository{"app/t": `${templatefile("t", {})}`}, want: allFiles,
		},
		"everything for a too deep template": {
			code: output(`templatefile("t", {})`), more: repository{"app/t": "${" + strings.Repeat("(", 50_000)}, want: allFiles,
		},
		"everything for text that doubles away": {code: doubling(60), want: allFiles},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			own := repository{"app/main.tf": c.code}.with(c.more)
			want := slices.Sorted(slices.Values(slices.AppendSeq(strings.Fields(c.want), maps.Keys(own))))
			g.Expect(paths(g, bystanders.with(own), "app", protocol.Module{Checkout: "infra", Dir: "app"})).To(Equal(want))
		})
	}
}

func doubling(times int) string {
	var code strings.Builder
	for i := range times {
		fmt.Fprintf(&code, "locals { l%d = \"${local.l%d}${local.l%[2]d}\" }\n", i, i+1)
	}
	return code.String()
}

func TestRenderedFilesAreFollowedButNotListed(t *testing.T) {
	g := NewWithT(t)
	r := bystanders.with(repository{
		"svc/modules/base/main.tf":                     output(`file("${path.module}/../../../data/${var.name}")`),
		"svc/modules/base/workspace-templates/main.tf": "$NOT_HCL",
		"svc/workspaces/dev/base/old.tf":               output(`file(var.x)`),
		"svc/workspaces/dev/base/main.tf":              "",
		"svc/workspaces/dev/base/kept.txt":             "",
		"svc/workspaces/prod/base/main.tf":             "",
		"vars/dev.tfvars":                              `name = "a.json"`,
	})
	g.Expect(paths(g, r, "svc/modules/base", protocol.Module{
		Dir:    "svc/workspaces/dev/base",
		Remove: []string{"svc/workspaces/dev/base/old.tf"},
		Files: []protocol.File{{
			Path: "svc/workspaces/dev/base/main.tf", Content: []byte("module \"m\" {\n source = \"../../../modules/base\"\n name = var.name\n}"),
		}},
		VarFiles:  []string{"vars/dev.tfvars"},
		Variables: map[string]json.RawMessage{"name": []byte(`"b.txt"`)},
	})).To(Equal([]string{"data/b.txt", "svc/modules/base/main.tf", "svc/workspaces/dev/base/kept.txt", "vars/dev.tfvars"}))
}

func TestARootModuleIgnoresTheWorkspacesBeneathIt(t *testing.T) {
	g := NewWithT(t)
	r := repository{"main.tf": "", "envs/shared.txt": "", "envs/dev/main.tf": "", "envs/dev/files/x": ""}
	g.Expect(paths(g, r, "", protocol.Module{Dir: "."})).To(Equal([]string{"envs/shared.txt", "main.tf"}))
}

func TestABadLinkIsRefusedOnlyWhereItIsUsed(t *testing.T) {
	for name, target := range map[string]string{"upwards": "../../x", "absolute": "/x", "loop": "link"} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			r := repository{"app/main.tf": "", "app/link": "-> " + target, "vague/main.tf": output(`file(var.x)`)}
			_, err := fingerprint.Files(tfconfig.NewParser(context.Background()), r.tree(), "app", protocol.Module{Dir: "app"})
			g.Expect(problem.Is(err, problem.InvalidPath)).To(BeTrue(), "%v", err)
			g.Expect(err.Error()).To(ContainSubstring("app/link"))
			g.Expect(paths(g, r, "vague", protocol.Module{Dir: "vague"})).To(ContainElement("app/main.tf"))
		})
	}
}

func BenchmarkFiles(b *testing.B) {
	code := strings.Repeat(resource("name = \"${var.name}-x\"\ntags = merge(var.tags, { a = local.a })\nbody = file(\"../data/b.txt\")"), 20)
	files := tree.NewOverlay(bystanders.with(repository{"app/main.tf": code + `module "m" { source = "../m" }`, "m/main.tf": code}).tree())
	for b.Loop() {
		if _, err := fingerprint.Files(tfconfig.NewParser(context.Background()), files, "app", protocol.Module{Dir: "app"}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAModuleWhoseSourceIsAVariableCounts(t *testing.T) {
	code := repository{
		"app/main.tf":        "variable \"tier\" {}\nmodule \"store\" { source = \"../tiers/${var.tier}\" }",
		"tiers/gold/main.tf": "", "tiers/iron/main.tf": "",
	}
	module := protocol.Module{Dir: "app", Variables: map[string]json.RawMessage{"tier": json.RawMessage(`"gold"`)}}
	g := NewWithT(t)
	g.Expect(paths(g, code, "app", module)).To(ConsistOf("app/main.tf", "tiers/gold/main.tf"))
}
