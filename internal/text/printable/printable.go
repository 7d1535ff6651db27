// Package printable escapes the control characters in untrusted text, for a terminal, a page or a comment.
package printable

import (
	"fmt"
	"strings"
	"unicode"
)

// Clean escapes the characters that a terminal would act on, except line feeds and tabs.
func Clean(text string) string {
	return spell(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) string {
		if r < unicode.MaxLatin1 {
			return fmt.Sprintf(`\x%02x`, r)
		}
		return unicodeEscape(r)
	})
}

// CleanJSON does the same to a JSON document, and keeps its meaning.
func CleanJSON(document string) string { return spell(document, unicodeEscape) }

// Line is Clean for text that must stay on one line.
func Line(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }

func unicodeEscape(r rune) string { return fmt.Sprintf(`\u%04x`, r) }

func spell(text string, escape func(rune) string) string {
	var clean strings.Builder
	clean.Grow(len(text))
	for _, r := range text {
		if acts(r) {
			clean.WriteString(escape(r))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

func acts(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r))
}
