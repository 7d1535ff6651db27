package address

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	. "github.com/onsi/gomega"
)

func TestAddressesAreWrittenAsTheEnginesDo(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Normal([]string{"a.b\r\n", ` module.m[ 0 ].a.b[ "k \"x\"" ]`})).To(Equal([]string{"a.b", `module.m[0].a.b` + Key(`k "x"`)}))
	for _, text := range []string{"", "a", "-state=x", "a.b[k]", "a.b[*]", "a.b\n}\nlocals {", "a.b c.d"} {
		g.Expect(Normal([]string{text})).Error().To(MatchError(ContainSubstring("is not an address")), text)
	}
}

func TestAnAddressCoversItsInstancesAndNoNamesake(t *testing.T) {
	for instance, covered := range map[string]bool{"module.a": true, "module.a[0].b.c": true, "module.a.b.c": true, "module.ab.c.d": false} {
		NewWithT(t).Expect(Covers("module.a", instance)).To(Equal(covered), instance)
	}
}

func TestAnImportsIDStaysText(t *testing.T) {
	g := NewWithT(t)
	for _, id := range []string{"plain", `${file("x")}`, "%{ if true }", "\"\n}\nlocals {", `back\slash`, "$${kept}"} {
		block, err := ImportBlock("a.b", id)
		g.Expect(err).NotTo(HaveOccurred())
		file, diagnostics := hclsyntax.ParseConfig(block, "", hcl.InitialPos)
		g.Expect(diagnostics).To(BeEmpty())
		blocks := file.Body.(*hclsyntax.Body).Blocks
		g.Expect(blocks).To(HaveLen(1))
		value, diagnostics := blocks[0].Body.Attributes["id"].Expr.Value(nil)
		g.Expect(diagnostics).To(BeEmpty())
		g.Expect(value.AsString()).To(Equal(id))
	}
}
