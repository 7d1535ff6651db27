// Package letters says which letters are written without an escape, in the same way under every version of Go.
// Go's own answer grows with Unicode, and would change the texts that fingerprints and stored names are made of.
package letters

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/rangetable"
)

var unicode15 = rangetable.Assigned("15.0.0")

// IsPrint is unicode.IsPrint as of Unicode 15.
func IsPrint(letter rune) bool { return unicode.IsPrint(letter) && unicode.Is(unicode15, letter) }

// EscapeNew escapes the letters from after Unicode 15, in text that is quoted for Go or for HCL.
func EscapeNew(quoted string) string {
	var escaped strings.Builder
	for _, letter := range quoted {
		if letter < utf8.RuneSelf || IsPrint(letter) {
			escaped.WriteRune(letter)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(letter), "'"))
		}
	}
	return escaped.String()
}
