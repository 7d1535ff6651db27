package fastpath

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"
)

func nested(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

func flag(number protowire.Number) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), 1)
}

func TestTrimDropsOnlyTheEntriesOfUnusedTypes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		inUse := Types{"a_used": true}
		var whole, want []byte
		for range rapid.IntRange(0, 30).Draw(t, "fields") {
			number := protowire.Number(rapid.IntRange(1, 14).Draw(t, "number"))
			name := rapid.SampledFrom([]string{"a_used", "a_unused", "external", "ä_b"}).Draw(t, "name")
			entry := nested(number, nested(keyField, []byte(name)), nested(2, rapid.SliceOf(rapid.Byte()).Draw(t, "schema")))
			whole = append(whole, entry...)
			isType := number == 2 || number == 3 || number == 8 || number == 9 || number == 11
			if !isType || name != "a_unused" {
				want = append(want, entry...)
			}
		}
		g := NewWithT(t)
		g.Expect(trim(whole, typeFields, inUse)).To(Equal(want))
		g.Expect(trim(whole, typeFields, nil)).To(Equal(whole))
	})
}

func TestWhatASchemaSaysOfItself(t *testing.T) {
	g := NewWithT(t)
	const optionalField = 5
	argument := func(kind protowire.Number) []byte {
		return nested(providerField, nested(blockField, nested(attributesField, nested(1, []byte("address")), flag(kind))))
	}
	plain := schema{Provider: slices.Concat(argument(optionalField), nested(capabilitiesField, flag(1)))}
	g.Expect([]bool{plain.callIsOptional(), plain.mayDependOnEnvironment(), plain.hasDiagnostics()}).To(HaveEach(BeFalse()))
	marked := schema{
		Provider:   slices.Concat(argument(requiredField), nested(capabilitiesField, flag(schemaCallOptionalField))),
		Identities: nested(identityDiagnosticsField),
	}
	g.Expect([]bool{marked.callIsOptional(), marked.mayDependOnEnvironment(), marked.hasDiagnostics()}).To(HaveEach(BeTrue()))
}

func FuzzTrim(f *testing.F) {
	f.Add(nested(2, nested(keyField, []byte("a_b"))))
	f.Add([]byte{0x12, 0xff})
	f.Fuzz(func(t *testing.T, answer []byte) {
		once := trim(answer, typeFields, Types{})
		NewWithT(t).Expect(trim(once, typeFields, Types{})).To(Equal(once))
	})
}
