package fastpath

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func folderOf(t *testing.T, files map[string]string) string {
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	dir := t.TempDir()
	NewWithT(t).Expect(os.CopyFS(dir, tree)).To(Succeed())
	return dir
}

func TestANameIsFoundHoweverItIsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[\pL_][\pL0-9_-]{0,140}`).Draw(t, "name")
		around := rapid.SampledFrom([][2]string{
			{`resource "`, `" "a" {}`}, {"data ", " a {}"}, {"\ufeffmoved {\r\n from = module.a.", ".b\r\n}"}, {`{"type":"`, `"}`},
		}).Draw(t, "around")
		types := Types{}
		types.Add([]byte(around[0] + name + around[1]))
		NewWithT(t).Expect(types.Has(name)).To(BeTrue())
	})
}

func TestTypesOfCodeCoverEveryModuleAndNoOtherFolder(t *testing.T) {
	g := NewWithT(t)
	types, err := TypesOfCode(filepath.Join(folderOf(t, map[string]string{
		"app/main.tf":                          `resource "a_\u0072oot" "a" {}`,
		"app/more.tofu.json":                   `{"data": {"a_json": {}}}`,
		"app/README.md":                        "a_prose",
		"app/.terraform/modules/modules.json":  `{"Modules": [{"Dir": "."}, {"Dir": "../shared"}, {"Dir": ".terraform/modules/far"}]}`,
		"app/.terraform/modules/far/vpc.tf":    `ephemeral "a_remote" "a" {}`,
		"shared/main.tf":                       `action "a_local" "a" {}`,
		"app/.terraform/modules/far/x/main.tf": `resource "a_example" "a" {}`,
	}), "app"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(types).To(Equal(Types{"a_root": true, "a_json": true, "a_remote": true, "a_local": true}))
}

func TestWhatCannotBeReadIsADoubt(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"a damaged list of modules": {".terraform/modules/modules.json": "{"},
		"a missing module":          {".terraform/modules/modules.json": `{"Modules": [{"Dir": "gone"}]}`},
		"a state in a provider":     {"main.tf": `terraform { state_store "a_b" {} }`},
	} {
		_, err := TypesOfCode(folderOf(t, files))
		NewWithT(t).Expect(err).To(HaveOccurred(), name)
	}
	_, err := TypesOfPlan(filepath.Join(folderOf(t, map[string]string{"plan": `{"encrypted_data": "x"}`}), "plan"))
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("encrypted")))
}
