package redact

import (
	"encoding/base64"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestText(t *testing.T) {
	for name, c := range map[string]struct{ secret, text, want string }{
		"raw":                    {"hunter2", "a hunter2b", "a #b"},
		"without its newline":    {"hunter2\r\n", "a hunter2 b", "a # b"},
		"escaped for JSON":       {`a<"b>c`, `"a\u003c\"b\u003ec"`, `"#"`},
		"escaped for HCL":        {`a"${b}`, `"a\"$${b}"`, `"#"`},
		"in a URL":               {"p@ss word", "p%40ss+word p%40ss%20word", "# #"},
		"base64 with a newline":  {"hunter2", "aHVudGVyMgo=", "#"},
		"line by line":           {"first\r\n}\r\nsecond", "  first\n  }\n  second", "  #\n  }\n  #"},
		"JSON taken apart":       {`{"password":"hunter2"}`, `password = "hunter2"`, `password = "#"`},
		"short, as a whole word": {"ab", "ab cab ab_1 (ab)", "# cab ab_1 (#)"},
		"overlapping":            {"abab", "ababab!", "#!"},
		"blank":                  {" \n", "a \n b", "a \n b"},
	} {
		t.Run(name, func(t *testing.T) {
			var r Redactor
			r.Add(c.secret)
			NewWithT(t).Expect(r.Text(c.text)).To(Equal(strings.ReplaceAll(c.want, "#", Mask)))
		})
	}
}

func TestStringsAreTheValuesAtAnyDepth(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Strings([]byte(`{"k": "a", "k": ["b", 1e999, true, null, {"j": "\u0063"}], "i": "d"} rest`))).To(ConsistOf("a", "b", "c", "d"))
	g.Expect(Strings([]byte(`"a"`))).To(ConsistOf("a"))
	g.Expect(Strings([]byte(`["a" is no JSON`))).To(BeEmpty())
}

func TestContainsJSON(t *testing.T) {
	var r Redactor
	r.Add("hunter2", "12345678901234567890123")
	for document, want := range map[string]bool{
		`[{"a":["x hunter2"]}]`: true, `{"hunter2":null}`: true, `[12345678901234567890123]`: true, `{"hunter":2}`: false,
	} {
		NewWithT(t).Expect(r.ContainsJSON([]byte(document))).To(Equal(want), document)
	}
}

func TestSecretIsFoundAnywhereInBase64(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[!-~]{8,30}`).Draw(t, "secret")
		text := rapid.String().Draw(t, "before") + secret + rapid.String().Draw(t, "after")
		var r Redactor
		r.Add(secret)
		NewWithT(t).Expect(r.Contains(text) && r.Contains(base64.StdEncoding.EncodeToString([]byte(text)))).To(BeTrue())
	})
}

func TestClipFitsAndSplitsNoRune(t *testing.T) {
	NewWithT(t).Expect(Clip("start"+strings.Repeat("-", 99)+"close", len(gap)+10)).To(Equal("start" + gap + "close"))
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		text, limit := rapid.StringN(0, 80, -1).Draw(t, "text"), rapid.IntRange(0, 100).Draw(t, "limit")
		clipped := Clip(text, limit)
		g.Expect(len(clipped)).To(BeNumerically("<=", limit))
		g.Expect(utf8.ValidString(clipped)).To(BeTrue())
		g.Expect(clipped == text).To(Equal(len(text) <= limit))
	})
}

func TestListedOutputsAreHiddenWhole(t *testing.T) {
	plan := "Changes to Outputs:\n  + key   = <<-EOT\n        one\n\n        two\n" +
		"    EOT\n  ~ plain = 1 -> 2\n  ~ token = \"a\" -> \"b\"\nThe end.\n"
	NewWithT(t).Expect(Outputs(plan, []string{"key", "token"})).To(Equal(
		"Changes to Outputs:\n  + key   = (sensitive value)\n  ~ plain = 1 -> 2\n  ~ token = (sensitive value)\nThe end.\n"))
}
