package comment

import (
	"strings"

	"github.com/agext/levenshtein"

	"github.com/loam-operator/loam/internal/text/bom"
)

// maxCommandBytes has room for the names of several hundred workspaces.
const maxCommandBytes = 16 << 10

// Verb is what a command asks for.
type Verb string

// The verbs.
const (
	Plan   Verb = "plan"
	Apply  Verb = "apply"
	Unlock Verb = "unlock"
	// Unknown was meant as a command, but is none. Its Args are all the words after `loam`.
	Unknown Verb = "unknown"
)

// Command is a comment that is addressed to Loam. Its Args are unchecked: Plan has at most one, and Unlock none.
type Command struct {
	Verb Verb
	Args []string
}

// Parse reads a comment that is one line, and starts with the word `loam`. It is false for any other, and for prose.
func Parse(text string) (Command, bool) {
	if len(text) > maxCommandBytes {
		return Command{}, false
	}
	line := strings.TrimSpace(bom.Decode(text))
	if strings.ContainsAny(line, "\n\r\v\f\u0085\u2028\u2029") {
		return Command{}, false
	}
	for len(line) > 1 && line[0] == '`' && line[len(line)-1] == '`' {
		line = line[1 : len(line)-1]
	}
	words := strings.Fields(line)
	if len(words) == 0 || !strings.EqualFold(words[0], "loam") {
		return Command{}, false
	}
	return interpret(words[1:])
}

func interpret(words []string) (Command, bool) {
	if len(words) == 0 {
		return Command{Verb: Unknown}, true
	}
	verb := Verb(strings.ToLower(words[0]))
	args := append([]string(nil), words[1:]...)
	valid := verb == Apply || verb == Plan && len(args) <= 1 || verb == Unlock && len(args) == 0
	if valid {
		return Command{Verb: verb, Args: args}, true
	}
	nearMiss := verb.near(Apply) || len(args) == 1 && (verb.near(Plan) || verb.near(Unlock))
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || nearMiss {
		return Command{Verb: Unknown, Args: words}, true
	}
	return Command{}, false
}

func (v Verb) near(known Verb) bool { return levenshtein.Distance(string(v), string(known), nil) <= 1 }
