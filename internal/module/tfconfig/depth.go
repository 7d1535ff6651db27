package tfconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/loam-operator/loam/internal/problem"
)

// MaxDepth bounds the open brackets and chained operators of one expression. HCL's parser recurses on both, and a
// stack overflow cannot be recovered from.
const MaxDepth = 2000

// MaxStringPieces bounds the lines of one string, and the pieces that $ and % cut them into. HCL's parser takes
// quadratic time to join them.
const MaxStringPieces = 50_000

// shape is how large a syntax tree is.
type shape struct{ tokens, depth int }

// EstimateTokens counts words and marks without allocating. It also counts those in strings and comments.
func EstimateTokens(content []byte) (tokens int) {
	inWord := false
	for _, c := range content {
		wordy := c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
		continuesRune := c&0xC0 == 0x80
		switch {
		case wordy && inWord, continuesRune, c == ' ', c == '\t':
		default:
			tokens++
		}
		inWord = wordy
	}
	return tokens
}

// measure refuses what a recursive parser must not see.
func measure(name string, content []byte, isJSON bool) (shape, error) {
	if isJSON {
		return measureJSON(name, content)
	}
	return measureHCL(name, content)
}

func tooDeep(name string, line int) error {
	return problem.New(problem.TooLarge, "%s:%d: an expression has more than %d levels of brackets and operators; split it",
		name, line, MaxDepth)
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOQuote:          hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// chains are the tokens that make the syntax tree deeper even when they open no bracket, or after it has closed.
var chains = map[hclsyntax.TokenType]bool{
	hclsyntax.TokenBang: true, hclsyntax.TokenMinus: true, hclsyntax.TokenPlus: true, hclsyntax.TokenStar: true,
	hclsyntax.TokenSlash: true, hclsyntax.TokenPercent: true, hclsyntax.TokenQuestion: true, hclsyntax.TokenAnd: true,
	hclsyntax.TokenOr: true, hclsyntax.TokenEqualOp: true, hclsyntax.TokenNotEqual: true, hclsyntax.TokenLessThan: true,
	hclsyntax.TokenLessThanEq: true, hclsyntax.TokenGreaterThan: true, hclsyntax.TokenGreaterThanEq: true,
	hclsyntax.TokenOBrack: true, hclsyntax.TokenTemplateControl: true,
}

func measureHCL(name string, content []byte) (shape, error) {
	type level struct {
		closer hclsyntax.TokenType
		start  int
		pieces int
	}
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos) // The parser reports the same errors.
	open := []level{{closer: hclsyntax.TokenNil}}
	depth := 0
	found := shape{tokens: len(tokens)}
	for _, token := range tokens {
		if chains[token.Type] {
			depth++
		}
		inner := open[len(open)-1]
		if closer, opens := closers[token.Type]; opens {
			depth++
			open = append(open, level{closer: closer, start: depth})
		}
		switch token.Type {
		case inner.closer:
			open = open[:len(open)-1]
			depth = inner.start - 1
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			depth = inner.start
		case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit:
			open[len(open)-1].pieces++
			if inner.pieces == MaxStringPieces {
				return shape{}, problem.New(problem.TooLarge, "%s:%d: a string has more than %d lines and pieces between $ and %%; "+
					"move it to a file, and read that with file()",
					name, token.Range.Start.Line, MaxStringPieces)
			}
		}
		found.depth = max(found.depth, depth)
		if depth > MaxDepth {
			return shape{}, tooDeep(name, token.Range.Start.Line)
		}
	}
	return found, nil
}

// measureBlocks gives the depth of blocks, where a label is a level, as it is in JSON.
func measureBlocks(body *hclsyntax.Body, outer int) (deepest int, err error) {
	for _, block := range body.Blocks {
		depth := outer + 1 + len(block.Labels)
		if depth > MaxDepth {
			return 0, tooDeep(block.TypeRange.Filename, block.TypeRange.Start.Line)
		}
		inner, err := measureBlocks(block.Body, depth)
		if err != nil {
			return 0, err
		}
		deepest = max(deepest, depth, inner)
	}
	return deepest, nil
}

func measureJSON(name string, content []byte) (shape, error) {
	var found shape
	var open []byte
	line := 1
	quoted := false
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case c == '\n':
			line++
			quoted = false
		case c < ' ': // HCL's scanner ends a string at a control character.
			quoted = false
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' && i+1 < len(content) && content[i+1] >= ' ' {
				i++
			}
		case c == ',', c == ':':
			found.tokens += 2
		case c == '[':
			open = append(open, ']')
		case c == '{':
			open = append(open, '}')
		case len(open) > 0 && c == open[len(open)-1]:
			open = open[:len(open)-1]
			found.tokens += 2
		}
		found.depth = max(found.depth, len(open))
		if len(open) > MaxDepth {
			return shape{}, tooDeep(name, line)
		}
	}
	return found, nil
}
