package fingerprint_test

import (
	"flag"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/protocol"
)

// -rapid.seed on the command line picks other cases.
func init() { _ = flag.Set("rapid.seed", "1") }

// disguise writes an expression that yields text, more or less plainly. var.hidden stands for any name.
func disguise(t *rapid.T, text string, locals *[]string, depth int) string {
	if depth == 0 {
		return fmt.Sprintf("%q", text)
	}
	inner := func(text string) string { return disguise(t, text, locals, depth-1) }
	cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
	switch rapid.IntRange(0, 9).Draw(t, "form") {
	case 0:
		return fmt.Sprintf(`"${%s}${%s}"`, inner(text[:cut]), inner(text[cut:]))
	case 1:
		return fmt.Sprintf(`format("%%s%%s", %s, %s)`, inner(text[:cut]), inner(text[cut:]))
	case 2:
		return fmt.Sprintf(`join("", [%s, %s])`, inner(text[:cut]), inner(text[cut:]))
	case 3:
		return fmt.Sprintf(`(var.hidden ? "other" : %s)`, inner(text))
	case 4:
		return fmt.Sprintf(`({ a = "other", b = [%s] }).b[0]`, inner(text))
	case 5:
		return fmt.Sprintf(`[for x in [{ a = %s }] : x.a][0]`, inner(text))
	case 6:
		return fmt.Sprintf(`lookup({}, "a", %s)`, inner(text))
	case 7:
		return fmt.Sprintf(`lower(%s)`, inner(text))
	case 8:
		definition := inner(text)
		*locals = append(*locals, fmt.Sprintf("locals { l%d = %s }\n", len(*locals), definition))
		return fmt.Sprintf("local.l%d", len(*locals)-1)
	}
	if strings.Contains(text, "..") {
		return inner(text)
	}
	return "var.hidden"
}

func TestAFileThatIsReadAlwaysCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		target := rapid.SampledFrom(strings.Fields(allFiles)).Draw(t, "target")
		var locals []string
		read := output("file(" + disguise(t, path.Join("..", target), &locals, 3) + ")")
		found := paths(g, bystanders.with(repository{"app/main.tf": read + strings.Join(locals, "")}), "app", protocol.Module{Dir: "app"})
		g.Expect(found).To(ContainElement(target), read+strings.Join(locals, ""))
		g.Expect(found).NotTo(ContainElement(HaveSuffix("workspace.yaml")))
		g.Expect(slices.IsSorted(found)).To(BeTrue())
	})
}

func TestUnrelatedFilesChangeNothing(t *testing.T) {
	base := repository{"app/main.tf": `module "m" { source = "../m" }`, "m/main.tf": output(`fileset("../data", "*.json")`), "data/a.json": ""}
	unrelated := rapid.StringMatching(`(other/[a-c]\.(tf|txt)|(app|m|data)/[a-c]\.md|data/[a-c]/[a-c]\.json|(app|m)/[a-c]/main\.tf)`)
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		more := rapid.MapOf(unrelated, rapid.StringMatching(`[a-z{"$]*`)).Draw(t, "files")
		g.Expect(paths(g, base.with(more), "app", protocol.Module{Dir: "app"})).To(Equal([]string{"app/main.tf", "data/a.json", "m/main.tf"}))
	})
}
