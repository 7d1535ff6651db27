package tfconfig_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
)

func TestParseRefusesWhatWouldRecurseTooFar(t *testing.T) {
	for _, unit := range []string{"[", "(", "{a=", "!", "-", "1+", "a?b:", `"${`, "[)", "a[*].", "f(1,", "[b][c]"} {
		_, err := tfconfig.Parse("main.tf", []byte("\na = "+strings.Repeat(unit, 3*tfconfig.MaxDepth)))
		NewWithT(t).Expect(problem.From(err)).To(And(HaveField("Reason", problem.TooLarge), MatchError(HavePrefix("main.tf:2:"))), unit)
	}
	for name, content := range map[string]string{
		"if.tf":        `a = "` + strings.Repeat("%{if a}", 3*tfconfig.MaxDepth),
		"labels.tf":    strings.Repeat("a ", 3*tfconfig.MaxDepth) + "{}",
		"list.tf.json": strings.Repeat("[", 3*tfconfig.MaxDepth),
		"text.tf.json": strings.Repeat(`["]",`, 3*tfconfig.MaxDepth),
		"large.tf":     strings.Repeat(" ", tfconfig.MaxFileBytes+1),
	} {
		_, err := tfconfig.Parse(name, []byte(content))
		NewWithT(t).Expect(problem.Is(err, problem.TooLarge)).To(BeTrue(), name)
	}
}

func TestParseTakesLongButShallowFiles(t *testing.T) {
	var long strings.Builder
	for i := range 2 * tfconfig.MaxDepth {
		fmt.Fprintf(&long, "a%d = [-1, \"${b[0]}\"]\n", i)
	}
	long.WriteString("list = [" + strings.Repeat("[-1],", 2*tfconfig.MaxDepth) + "]\n")
	NewWithT(t).Expect(tfconfig.Parse("main.tf", []byte(long.String()))).Error().NotTo(HaveOccurred())
}

func TestParseNamesTheCause(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"main.tf", "\n\nlocals {", "main.tf:3: Unclosed"},
		{"main.tf", "\xff\xfea\x00", "not UTF-8"},
		{"main.tf.json", "\ufeff{}", "byte-order mark"},
	} {
		_, err := tfconfig.Parse(c.name, []byte(c.content))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.want)))
	}
}

func TestLiteralComputesNothing(t *testing.T) {
	for text, want := range map[string]bool{
		`{a = [1, -2, "x", null]}`: true, "<<X\nhi\nX\n": true,
		`[for a in [1] : a]`: false, `1 + 1`: false, `"a${1e99999999}"`: false, `var.x`: false, `file("x")`: false,
	} {
		g := NewWithT(t)
		expr, err := tfconfig.NewParser(t.Context()).Expression("", []byte(text))
		g.Expect(err).NotTo(HaveOccurred())
		_, literal := tfconfig.Literal(expr)
		g.Expect(literal).To(Equal(want), text)
	}
}

func TestConfigFilesAreThoseOfTheEngine(t *testing.T) {
	g := NewWithT(t)
	names := []string{".hidden.tf", "a_override.tf", "b.tf", "b.tf.json", "b.tofu", "c.tofu.json", "d.tfvars", "e.tf~"}
	g.Expect(tfconfig.ConfigFiles(names, false)).To(Equal([]string{"b.tf", "b.tf.json", "a_override.tf"}))
	g.Expect(tfconfig.ConfigFiles(names, true)).To(Equal([]string{"b.tf.json", "b.tofu", "c.tofu.json", "a_override.tf"}))
}
