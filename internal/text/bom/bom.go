// Package bom handles the byte-order mark that editors and shells on Windows put at the start of a text.
package bom

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode drops a leading byte-order mark, and converts the text to UTF-8 if the mark declares UTF-16.
// Any other content keeps every byte, whether or not it is valid UTF-8.
func Decode[T string | []byte](content T) T {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), []byte(content)) // None of its decoders can fail.
	return T(text)
}
