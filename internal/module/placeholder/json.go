package placeholder

import (
	"encoding/json"
	"strings"
)

// jsonSyntax follows JSON's strings.
type jsonSyntax struct {
	// templates is set for configuration, whose strings can hold expressions.
	templates bool
	quoted    bool
	// expressions counts the braces that are open in the current string's expression.
	expressions int
}

func (*jsonSyntax) inComment() bool { return false }

func (j *jsonSyntax) advance(e *expansion) {
	switch rest := e.rest(); {
	case rest[0] == '"':
		j.quoted = !j.quoted
		j.expressions = 0
	case !j.quoted:
	case rest[0] == '\\':
		e.take(1)
	case strings.HasPrefix(rest, "$${"), strings.HasPrefix(rest, "%%{"):
		e.take(2)
	case j.templates && (strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "%{")):
		j.expressions++
		e.take(1)
	case j.expressions > 0 && rest[0] == '{':
		j.expressions++
	case j.expressions > 0 && rest[0] == '}':
		j.expressions--
	}
	e.take(1)
}

func (j *jsonSyntax) encode(e *expansion, value, rest string) (text, refusal string) {
	// The engine reads some strings as templates and others as they are, so no escape is right in both.
	if j.templates && (couldOpen(value, rest) || followsPercent(e.last(), value, rest)) {
		return "", opensCommand
	}
	if j.expressions > 0 && !wordPart.MatchString(value) {
		return "", notAWord
	}
	if !j.quoted && bareValue.MatchString(value) {
		return value, ""
	}
	encoded, _ := json.Marshal(value) // A string always encodes.
	if j.quoted {
		encoded = encoded[1 : len(encoded)-1]
	}
	return string(encoded), ""
}

func couldOpen(value, rest string) bool {
	if strings.HasPrefix(rest, `"`) {
		value += `"`
	}
	return hasOpener(value)
}
