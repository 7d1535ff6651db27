package fingerprint

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
)

// parseFile reads a configuration or variable file. text makes the expressions of a JSON file's strings.
// A file that cannot be parsed here may still be valid for a newer engine, so it makes the whole repository count.
func (p *program) parseFile(name string, text func(string) expression) expression {
	target, entry, ok := p.files.resolve(name)
	if !ok || entry.Kind == tree.Dir {
		return nil
	}
	if content, ok := p.files.read(target); ok && p.spend(len(content)/bytesPerStep) && p.hasRoomFor(content) {
		if strings.HasSuffix(name, ".json") {
			if parsed, err := p.files.parser.JSONValue(name, content); p.countParsed(err) {
				return fromJSON(parsed, text)
			}
		} else if file, err := p.files.parser.File(name, content); p.countParsed(err) {
			return fromBody(file.Body.(*hclsyntax.Body))
		}
	}
	p.incomplete = true
	return nil
}

// hasRoomFor reports whether content fits within MaxHeldTokens. If not, the whole repository counts.
// A file over MaxFileBytes passes, because the parser refuses it.
func (p *program) hasRoomFor(content []byte) bool {
	fits := len(content) > tfconfig.MaxFileBytes || p.tokens+tfconfig.EstimateTokens(content) <= tfconfig.MaxHeldTokens
	p.incomplete = p.incomplete || !fits
	return fits
}

// countParsed adds up the tokens just parsed, and reports whether parsing succeeded. A transient error, such as a wait for memory
// that timed out, fails the fingerprint: treating it as bad code would change the fingerprint of an unchanged commit.
func (p *program) countParsed(err error) bool {
	if err != nil && problem.From(err).Transient {
		p.files.fail(err)
	}
	p.tokens += p.files.parser.Tokens()
	return err == nil
}

// parseValue reads a variable's value. It is nil, which evaluates as unknown, for one that is too large.
func (p *program) parseValue(name string, raw []byte) expression {
	if _, done := p.variables[name]; !done {
		p.variables[name] = nil
		if !p.hasRoomFor(raw) {
			return nil
		}
		if parsed, err := p.files.parser.JSONValue(name, raw); p.countParsed(err) {
			p.variables[name] = fromJSON(parsed, literal)
		}
	}
	return p.variables[name]
}

func (p *program) parseTemplate(name string) expression {
	content, ok := p.files.read(name)
	p.incomplete = p.incomplete || !ok
	// A text without code has no tokens, but is held all the same.
	p.tokens += len(content) / tfconfig.BytesPerToken
	if !p.hasRoomFor(nil) {
		return nil
	}
	return p.parseString(string(content))
}

// parseString reads text as a template.
func (p *program) parseString(text string) expression {
	if !strings.Contains(text, "${") && !strings.Contains(text, "%{") {
		return literal(text)
	}
	if !p.hasRoomFor([]byte(text)) {
		return nil
	}
	template, err := p.files.parser.Template(text)
	if !p.countParsed(err) {
		p.incomplete = p.incomplete || problem.Is(err, problem.TooLarge)
		return nil
	}
	return template
}
