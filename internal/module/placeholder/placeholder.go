// Package placeholder fills $NAME and ${NAME} in templates, in one pass. A value stays text: it is written as the
// place where it stands demands, and refused where there is no safe way to write it.
package placeholder

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/problem"
)

// MaxBytes is the size of the largest template, before and after it is filled.
const MaxBytes = 1 << 20

var reference = regexp.MustCompile(`^\$(?:\{([A-Z_][A-Z0-9_]*)\}|([A-Z_][A-Za-z0-9_]*))`)

// Expand fills a template. The file's name gives its syntax: HCL, JSON or plain text. Errors are problems.
func Expand(file string, template []byte, values map[string]string) ([]byte, error) {
	var in syntax = plain{}
	switch path.Ext(file) {
	case ".tf", ".tofu", ".tfvars", ".hcl":
		in = &hclSyntax{}
	case ".json":
		in = &jsonSyntax{templates: strings.HasSuffix(file, ".tf.json") || strings.HasSuffix(file, ".tofu.json")}
	}
	e := expansion{text: string(template), values: values}
	e.place = func() string { return fmt.Sprintf("%s:%d", file, 1+strings.Count(e.text[:e.at], "\n")) }
	return e.run(in)
}

// ExpandText fills plain text that comes from no file. place names it in messages.
func ExpandText(place, text string, values map[string]string) (string, error) {
	e := expansion{text: text, values: values, place: func() string { return place }}
	out, err := e.run(plain{})
	return string(out), err
}

// syntax follows a template's own text, to know how a value must be written at each place.
type syntax interface {
	// advance copies the next piece of the template, of one byte or more, to the output.
	advance(e *expansion)
	// encode writes value for the current place, before rest. It gives a reason when it cannot.
	encode(e *expansion, value, rest string) (text, refusal string)
	inComment() bool
}

type expansion struct {
	text   string
	at     int
	out    []byte
	values map[string]string
	place  func() string
}

func (e *expansion) run(in syntax) ([]byte, error) {
	for e.at < len(e.text) {
		if max(len(e.text), len(e.out)) > MaxBytes {
			break
		}
		if e.text[e.at] != '$' {
			in.advance(e)
		} else if err := e.dollar(in); err != nil {
			return nil, err
		}
	}
	if max(len(e.text), len(e.out)) > MaxBytes {
		return nil, problem.New(problem.TooLarge, "%s: a template may have %d bytes, before and after it is filled; split it",
			e.place(), MaxBytes)
	}
	return e.out, nil
}

func (e *expansion) rest() string { return e.text[e.at:] }

func (e *expansion) take(n int) {
	end := min(e.at+n, len(e.text))
	e.out = append(e.out, e.text[e.at:end]...)
	e.at = end
}

func (e *expansion) last() byte {
	if len(e.out) == 0 {
		return '\n'
	}
	return e.out[len(e.out)-1]
}

func (e *expansion) dollar(in syntax) error {
	if escaped, name := referenceAt(e.rest()[1:]); isPlaceholder(name) && escaped[1] != '{' {
		e.at++
		e.take(len(escaped))
		return nil
	}
	written, name := referenceAt(e.rest())
	if !isPlaceholder(name) {
		if known := e.knownPrefix(name); known != "" && !in.inComment() {
			return problem.New(problem.UnsetPlaceholder, "%s: %s reads as one name, which is not set; write ${%s}%s",
				e.place(), written, known, name[len(known):])
		}
		in.advance(e)
		return nil
	}
	value, set := e.values[name]
	text, refusal := in.encode(e, value, e.rest()[len(written):])
	switch {
	case set && refusal == "":
		e.out = append(e.out, text...)
		e.at += len(written)
	case in.inComment():
		e.take(len(written))
	case !set:
		return e.unset(written, name)
	default:
		return problem.New(problem.InvalidConfiguration, "%s: the value of %s %s; change the value, or pass it as a variable",
			e.place(), written, refusal)
	}
	return nil
}

func referenceAt(text string) (written, name string) {
	match := reference.FindStringSubmatch(text)
	if match == nil {
		return "", ""
	}
	return match[0], match[1] + match[2]
}

// isPlaceholder leaves out names such as the $Latest of a launch template.
func isPlaceholder(name string) bool { return name != "" && name == strings.ToUpper(name) }

// knownPrefix finds the longest set placeholder that name starts with, followed by _. For SERVICE_NAME, that may be SERVICE.
func (e *expansion) knownPrefix(name string) string {
	for end := len(name) - 1; end > 0; end-- {
		if _, set := e.values[name[:end]]; set && name[end] == '_' {
			return name[:end]
		}
	}
	return ""
}

func (e *expansion) unset(written, name string) error {
	if known := e.knownPrefix(name); known != "" && strings.HasSuffix(name, "_") {
		return problem.New(problem.UnsetPlaceholder,
			`%s: %s reads the placeholder %s, which is not set. envsubst left it empty: to keep the addresses that existing state has, `+
				`add %s: "" to placeholders. In new code, write ${%s}%s`, e.place(), written, name, name, known, name[len(known):])
	}
	literal := "$" + written
	return problem.New(problem.UnsetPlaceholder,
		"%s: the placeholder %s is not set; "+
			"add it to the placeholders of the workspace or its environment, or write %s to keep the text. Set are: %.400s",
		e.place(), name, literal, strings.Join(slices.Sorted(maps.Keys(e.values)), ", "))
}

type plain struct{}

func (plain) inComment() bool { return false }

func (plain) advance(e *expansion) {
	if strings.HasPrefix(e.rest(), "$${") {
		e.take(2)
	}
	e.take(1)
}

func (plain) encode(_ *expansion, value, _ string) (text, refusal string) { return value, "" }
