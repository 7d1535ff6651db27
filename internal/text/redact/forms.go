package redact

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/json/jsontext"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/loam-operator/loam/internal/text/letters"
)

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// forms lists the ways in which a secret can show up.
func forms(secret string) []string {
	trimmed := strings.TrimSpace(secret)
	if trimmed == "" {
		return nil
	}
	var all []string
	for _, whole := range []string{secret, trimmed, trimmed + "\n"} {
		all = append(all, base64Forms(whole)...)
	}
	// The engine prints long strings line by line, and takes JSON strings apart.
	parts := strings.Split(trimmed, "\n")
	if trimmed[0] == '{' || trimmed[0] == '[' {
		parts = append(parts, Strings([]byte(trimmed))...)
	}
	all = append(all, escapedForms(trimmed)...)
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part != trimmed && strings.ContainsFunc(part, isAlphanumeric) {
			all = append(all, escapedForms(part)...)
		}
	}
	return all
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func escapedForms(text string) []string {
	asJSON, _ := json.Marshal(text) // A string always encodes.
	quoted := inner(strconv.Quote(text))
	return []string{
		text,
		strings.Join(strings.Fields(text), " "),
		quoted,
		templateEscaper.Replace(quoted),
		templateEscaper.Replace(letters.EscapeNew(quoted)), // An engine can be built with an older Go.
		inner(string(asJSON)),
		inner(strconv.Quote(inner(string(asJSON)))),
		url.QueryEscape(text),
		url.PathEscape(text),
		strings.ReplaceAll(url.QueryEscape(text), "+", "%20"),
		url.User(text).String(),
	}
}

func inner(quoted string) string { return quoted[1 : len(quoted)-1] }

// base64Forms also covers a secret inside longer encoded text, where it can start at three offsets.
func base64Forms(text string) []string {
	const distinctive = 8
	var all []string
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		all = append(all, encoding.EncodeToString([]byte(text)))
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), text...))
			// Only these characters do not depend on the neighbouring bytes.
			first := (offset*8 + 5) / 6
			end := (offset + len(text)) * 8 / 6
			if end-first >= distinctive {
				all = append(all, encoded[first:end])
			}
		}
	}
	return all
}

// Strings lists the string values of a JSON document, at any depth, without its keys.
func Strings(document []byte) []string {
	value, _ := newDecoder(document).ReadValue() // A document that is not JSON has no value, and so no strings.
	return scalars(value, true)
}

// scalars lists a JSON document's keys, strings, numbers and booleans as text. A number keeps every digit.
func scalars(document []byte, onlyStringValues bool) (all []string) {
	for decoder := newDecoder(document); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return all
		}
		parent, tokensRead := decoder.StackIndex(decoder.StackDepth())
		isKey := parent == '{' && tokensRead%2 == 1
		isStringValue := token.Kind() == '"' && !isKey
		isScalar := !strings.ContainsRune("{}[]n", rune(token.Kind()))
		if isStringValue || isScalar && !onlyStringValues {
			all = append(all, token.String())
		}
	}
}

func newDecoder(document []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewReader(document), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
