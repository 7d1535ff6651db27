package bom

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyALeadingMarkChangesTheText(t *testing.T) {
	g := NewWithT(t)
	for content, want := range map[string]string{
		"":                    "",
		"a":                   "a",
		"\ufeff":              "",
		"\ufeffa\r\n":         "a\r\n",
		"\ufeff\ufeffa\ufeff": "\ufeffa\ufeff",
		"caf\xe9":             "caf\xe9",
		"\ufeffcaf\xe9":       "caf\xe9",
		"\xef\xbb":            "\xef\xbb",
		"\xff\xfea\x00":       "a",
		"\xfe\xff\x00a":       "a",
	} {
		g.Expect(Decode(content)).To(Equal(want), "%q", content)
		g.Expect(Decode([]byte(content))).To(BeEquivalentTo(want), "%q", content)
	}
}
