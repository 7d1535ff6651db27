package printable_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/text/printable"
)

func TestCleanSpellsOutWhatATerminalWouldActOn(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"plain text stays":         {"é\t→\n", "é\t→\n"},
		"an escape":                {"\x1b[2J", `\x1b[2J`},
		"a one-byte escape":        {"\u009b2J", `\x9b2J`},
		"a return that overwrites": {"- db\r+ db", `- db\x0d+ db`},
		"CRLF is a line's end":     {"a\r\nb", "a\nb"},
		"reversed text":            {"a\u202eb", `a\u202eb`},
		"broken UTF-8":             {"a\x9b", "a\ufffd"},
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(printable.Clean(c.text)).To(Equal(c.want)) })
	}
}

func TestNoControlSurvivesAndJSONKeepsItsMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, text := NewGomega(func(message string, _ ...int) { t.Fatal(message) }), rapid.String().Draw(t, "text")
		g.Expect(strings.ContainsFunc(printable.Line(text), unicode.IsControl)).To(BeFalse())
		encoded, err := json.Marshal(text)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(printable.CleanJSON(string(encoded))).To(MatchJSON(encoded))
	})
}
