package inputs

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// encoded is JSON in the one spelling that fingerprints use. encoding/json spells some values differently from one Go to the next.
type encoded string

const null encoded = "null"

// member is a name with its value, or empty for one that is left out.
type member string

func always(name string, value encoded) member { return member(text(name) + ":" + value) }

func ifSet(name string, value encoded) member {
	switch value {
	case null, `""`, "false", "[]", "{}":
		return ""
	default:
		return always(name, value)
	}
}

func object(members ...member) encoded {
	var kept []string
	for _, member := range members {
		if member != "" {
			kept = append(kept, string(member))
		}
	}
	return encoded("{" + strings.Join(kept, ",") + "}")
}

func dictionary[V any](values map[string]V, encode func(V) encoded) encoded {
	if values == nil {
		return null
	}
	var members []member
	for _, name := range slices.Sorted(maps.Keys(values)) {
		members = append(members, always(name, encode(values[name])))
	}
	return object(members...)
}

func list[V any](values []V, encode func(V) encoded) encoded {
	if values == nil {
		return null
	}
	var items []string
	for _, value := range values {
		items = append(items, string(encode(value)))
	}
	return encoded("[" + strings.Join(items, ",") + "]")
}

func boolean(value bool) encoded { return encoded(strconv.FormatBool(value)) }

func number(value int) encoded { return encoded(strconv.Itoa(value)) }

func binary(value []byte) encoded {
	if value == nil {
		return null
	}
	return encoded(`"` + base64.StdEncoding.EncodeToString(value) + `"`)
}

var (
	markupEscapes = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "\u2028", `\u2028`, "\u2029", `\u2029`)
	shortEscapes  = map[rune]string{'"': `\"`, '\\': `\\`, '\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`}
)

// compactJSON takes JSON that has no white space between its tokens.
func compactJSON(value json.RawMessage) encoded {
	if value == nil {
		return null
	}
	return encoded(markupEscapes.Replace(string(value)))
}

func text(value string) encoded {
	var escaped strings.Builder
	for at, letter := range value {
		invalid := letter == utf8.RuneError && !strings.HasPrefix(value[at:], string(utf8.RuneError))
		switch short, hasShort := shortEscapes[letter]; {
		case hasShort:
			escaped.WriteString(short)
		case letter < ' ' || invalid:
			fmt.Fprintf(&escaped, `\u%04x`, letter)
		default:
			escaped.WriteRune(letter)
		}
	}
	return encoded(`"` + markupEscapes.Replace(escaped.String()) + `"`)
}
