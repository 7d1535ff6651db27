package tfconfig

import (
	"bytes"
	"context"
	"crypto/sha256"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/text/names"
)

// MaxHeldTokens is how much parsed code anything keeps at once. The densest file of MaxFileBytes fits.
const MaxHeldTokens = 1_500_000

// What HCL's parser takes at its peak, for a list of digits and for nested brackets.
const (
	BytesPerToken = 250
	bytesPerLevel = 16 << 10
)

// Parser reserves memory for what it parses from the budget in its context (see package memory), and parses equal input once.
// What it returns is shared, and must not be changed. It is for one goroutine. Its errors are problems, or else its context's.
type Parser struct {
	ctx     context.Context
	known   map[identity]*parsed
	held    int
	deepest int
	tokens  int
}

// NewParser has parsed nothing yet.
func NewParser(ctx context.Context) *Parser { return &Parser{ctx: ctx, known: map[identity]*parsed{}} }

type syntax uint8

const (
	nativeFile syntax = iota
	nativeExpression
	template
	jsonFile
	jsonValue
)

type identity struct {
	syntax syntax
	name   string
	digest [sha256.Size]byte
}

// parsed is a file, an expression or the reason why there is neither.
type parsed struct {
	shape
	file *hcl.File
	expr hcl.Expression
	err  error
}

// File parses a configuration or variable file: as JSON if its name ends in .json, else as HCL.
func (p *Parser) File(name string, content []byte) (*hcl.File, error) {
	as := nativeFile
	if strings.HasSuffix(name, ".json") {
		as = jsonFile
	}
	found := p.parse(as, name, content)
	return found.file, found.err
}

// Expression parses one expression in HCL's own syntax.
func (p *Parser) Expression(name string, content []byte) (hcl.Expression, error) {
	found := p.parse(nativeExpression, name, content)
	return found.expr, found.err
}

// Template parses the text of a template.
func (p *Parser) Template(text string) (hclsyntax.Expression, error) {
	// Wrapped in a heredoc, the text gets the same depth check as an expression. The marker has its digest, so it cannot occur in it.
	end := "END" + names.Digest(text)
	found := p.parse(template, "template", []byte("<<"+end+"\n"+text+"\n"+end+"\n"))
	expr, _ := found.expr.(hclsyntax.Expression)
	return expr, found.err
}

// JSONValue parses one JSON value.
func (p *Parser) JSONValue(name string, content []byte) (hcl.Expression, error) {
	found := p.parse(jsonValue, name, content)
	return found.expr, found.err
}

// Tokens is the size of what the last call returned.
func (p *Parser) Tokens() int { return p.tokens }

// Use waits until the parser's work may allocate that many more bytes.
func (p *Parser) Use(size int) error { return memory.Use(p.ctx, size) }

func (p *Parser) parse(as syntax, name string, content []byte) *parsed {
	p.tokens = 0
	if err := checkText(name, content, as.isJSON()); err != nil {
		return &parsed{err: err}
	}
	id := identity{as, name, sha256.Sum256(content)}
	if p.known[id] == nil {
		estimate := EstimateTokens(content)
		if err := p.Use(len(content) + estimate*BytesPerToken); err != nil {
			return &parsed{err: err}
		}
		if p.held+estimate > MaxHeldTokens {
			p.known, p.held = map[identity]*parsed{}, 0
		}
		found, err := p.sharedOrNew(id, content, estimate)
		if err != nil {
			return &parsed{err: err}
		}
		p.known[id] = found
		p.held += found.tokens
	}
	p.tokens = p.known[id].tokens
	return p.known[id]
}

func (p *Parser) sharedOrNew(id identity, content []byte, estimate int) (*parsed, error) {
	estimate = max(estimate, len(content)/8) // Long strings have few tokens, and are slow to parse all the same.
	if found := findShared(id, estimate); found != nil {
		return found, p.reserveStack(found.depth)
	}
	found := &parsed{}
	found.shape, found.err = measure(id.name, content, id.syntax.isJSON())
	if found.err == nil {
		if err := p.reserveStack(found.depth); err != nil {
			return nil, err
		}
		found.build(id, content)
	}
	share(id, found, estimate)
	return found, p.reserveStack(found.depth)
}

// reserveStack makes room for the stack of whatever walks a syntax tree of that depth.
func (p *Parser) reserveStack(depth int) error {
	more := max(depth-p.deepest, 0)
	p.deepest += more
	return p.Use(more * bytesPerLevel)
}

func (s syntax) isJSON() bool { return s == jsonFile || s == jsonValue }

func (p *parsed) build(id identity, content []byte) {
	var diags hcl.Diagnostics
	switch id.syntax {
	case nativeFile:
		p.file, diags = hclsyntax.ParseConfig(content, id.name, hcl.InitialPos)
	case nativeExpression:
		p.expr, diags = hclsyntax.ParseExpression(content, id.name, hcl.InitialPos)
	case template:
		// The heredoc passed the depth check. The text is parsed again alone, because the heredoc adds a line break at its end.
		_, diags = hclsyntax.ParseExpression(content, id.name, hcl.InitialPos)
		if !diags.HasErrors() {
			text := content[bytes.IndexByte(content, '\n')+1 : bytes.LastIndex(content, []byte("\nEND"))]
			p.expr, _ = hclsyntax.ParseTemplate(text, id.name, hcl.InitialPos)
		}
	case jsonFile:
		p.file, diags = hcljson.Parse(content, id.name)
	case jsonValue:
		p.expr, diags = hcljson.ParseExpression(content, id.name)
	}
	p.err = Invalid(diags)
	if p.err == nil && id.syntax == nativeFile {
		var depth int
		depth, p.err = measureBlocks(p.file.Body.(*hclsyntax.Body), 0)
		p.depth = max(p.depth, depth)
	}
	if p.err != nil {
		p.file, p.expr, p.shape = nil, nil, shape{}
	}
}
