package names

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"
)

func TestDerivedNamesAreValidAndDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		base := rapid.StringMatching(`[a-z]([.-]?[a-z0-9]){0,100}`).Draw(t, "base")
		first, second := Derive(Label, base, "1"), Derive(Label, base, "2")
		g.Expect(content.IsLabelValue(first)).To(BeEmpty())
		g.Expect(validation.IsDNS1123Subdomain(first)).To(BeEmpty())
		g.Expect(first).NotTo(Equal(second))
	})
}

func TestShortNamesStayReadable(t *testing.T) {
	NewWithT(t).Expect(Derive(Object, "orders", "7")).To(Equal("orders-7"))
}

// The digests are those of the release 499bdae, built with Go 1.26.
func TestADigestDoesNotDependOnTheVersionOfGo(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Digest("s3://states/größe.tfstate", "\"\n\xff")).To(Equal("dd9422a23f1c6dfcf1c5f3f4a6f3ff95"))
	g.Expect(Digest("letters from after Unicode 15: \U0001FAE9 \u1C89")).To(Equal("ce72d65aa0ce204ba2019d35128c21eb"))
}
