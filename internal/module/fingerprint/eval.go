package fingerprint

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// bytesPerStep charges long strings against maxSteps, so that code which keeps doubling a string cannot exhaust memory.
const bytesPerStep = 64

// eval finds what the wanted members of e may be, and covers the files that are read on the way.
// With nothing selected it visits all of e.
func (p *program) eval(e expression, s *scope, wanted selection) value {
	p.depth++
	defer func() { p.depth-- }()
	tooDeep := p.depth > maxDepth || len(wanted) > maxDepth
	p.incomplete = p.incomplete || tooDeep
	if tooDeep || !p.spend(1) {
		return unknown()
	}
	return p.charge(p.evalNode(e, s, wanted))
}

func (p *program) charge(v value) value {
	for _, text := range v {
		if !p.spend(1 + len(text)/bytesPerStep) {
			return unknown()
		}
	}
	return v
}

func (p *program) evalAll(all []expression, s *scope, wanted selection) value {
	if len(all) == 0 {
		return unknown()
	}
	var found value
	for _, e := range all {
		found = append(found, p.eval(e, s, wanted)...)
	}
	return found
}

func (p *program) evalNode(e expression, s *scope, wanted selection) value {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		return fromLiteral(e.Val)
	case *hclsyntax.TemplateExpr:
		joined := value{""}
		for _, part := range e.Parts {
			joined = p.join(joined, p.eval(part, s, nil))
		}
		return joined
	case *hclsyntax.TemplateWrapExpr:
		return p.eval(e.Wrapped, s, wanted)
	case *hclsyntax.ParenthesesExpr:
		return p.eval(e.Expression, s, wanted)
	case *hclsyntax.TemplateJoinExpr:
		return p.eval(e.Tuple, s, nil).transformed()
	case *hclsyntax.ScopeTraversalExpr:
		return p.refer(wanted.under(stepsOf(e.Traversal)...), s)
	case *hclsyntax.RelativeTraversalExpr:
		return p.evalPart(e.Source, s, wanted.under(stepsOf(e.Traversal)...))
	case *hclsyntax.IndexExpr:
		p.eval(e.Key, s, nil)
		return p.evalPart(e.Collection, s, wanted.under(anyMember))
	case *hclsyntax.SplatExpr:
		p.eval(e.Each, s, nil)
		return p.eval(e.Source, s, nil).transformed()
	case *hclsyntax.ConditionalExpr:
		p.eval(e.Condition, s, nil)
		return p.evalAll([]expression{e.TrueResult, e.FalseResult}, s, wanted)
	case *hclsyntax.BinaryOpExpr:
		p.evalAll([]expression{e.LHS, e.RHS}, s, nil)
	case *hclsyntax.UnaryOpExpr:
		p.eval(e.Val, s, nil)
	case *hclsyntax.ObjectConsKeyExpr:
		if name, ok := constant(e); ok {
			return value{name}
		}
		return p.eval(e.Wrapped, s, nil)
	case *tuple:
		return p.evalTuple(e, s, wanted)
	case *object:
		return p.evalObject(e, s, wanted)
	case *hclsyntax.ForExpr:
		return p.evalFor(e, s, wanted)
	case *hclsyntax.FunctionCallExpr:
		return p.evalCall(e, s, wanted)
	}
	return unknown()
}

// join is left.then(right). It charges the steps first, so that an oversized result is never built.
func (p *program) join(left, right value) value {
	for range min(len(right), maxCombinations) - 1 {
		p.charge(left)
	}
	for range len(left) - 1 {
		p.charge(right)
	}
	if !p.spend(1) {
		return unknown()
	}
	return p.charge(left.then(right))
}

// evalPart selects from e. The engine evaluates the rest too, so what that reads counts.
func (p *program) evalPart(e expression, s *scope, wanted selection) value {
	if _, reference := e.(*hclsyntax.ScopeTraversalExpr); !reference {
		p.eval(e, s, nil)
	}
	return p.eval(e, s, wanted)
}

func fromLiteral(v cty.Value) value {
	switch {
	case v.IsNull():
		return nil
	case v.IsKnown() && v.Type() == cty.String:
		return value{v.AsString()}
	}
	return unknown()
}

func stepsOf(traversal hcl.Traversal) []string {
	steps := make([]string, len(traversal))
	for i, step := range traversal {
		steps[i] = anyMember
		switch step := step.(type) {
		case hcl.TraverseRoot:
			steps[i] = step.Name
		case hcl.TraverseAttr:
			steps[i] = step.Name
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				steps[i] = step.Key.AsString()
			}
		}
	}
	return steps
}

// inMember is the selection to apply to each member of a list. An attribute's name is passed down unchanged,
// because flatten may have removed this level. A set's keys are its members.
func (s selection) inMember() selection {
	if len(s) > 0 && (s[0] == anyMember || s[0] == anyKey) {
		return s[1:]
	}
	return s
}

func (p *program) evalTuple(e *tuple, s *scope, wanted selection) value {
	if len(e.Exprs) == 0 {
		return nil
	}
	return p.evalAll(e.Exprs, s, wanted.inMember())
}

func (p *program) evalObject(e *object, s *scope, wanted selection) value {
	var found value
	matched := len(wanted) == 0 || wanted[0] == anyMember || wanted[0] == anyKey
	for _, member := range e.Items {
		name, plain := constant(member.KeyExpr)
		switch {
		case len(wanted) == 0:
			found = append(found, p.eval(member.KeyExpr, s, nil).paths()...)
			found = append(found, p.eval(member.ValueExpr, s, nil)...)
		case wanted[0] == anyKey:
			found = append(found, p.eval(member.KeyExpr, s, nil)...)
		case wanted[0] == anyMember || wanted[0] == name || !plain:
			found = append(found, p.eval(member.ValueExpr, s, wanted[1:])...)
			matched = true
		}
	}
	if !matched {
		return unknown()
	}
	return found
}

func (p *program) evalFor(e *hclsyntax.ForExpr, s *scope, wanted selection) value {
	inner := s.binding(e.KeyVar, anyKey, e.CollExpr).binding(e.ValVar, anyMember, e.CollExpr)
	if len(wanted) == 0 {
		p.eval(e.CollExpr, s, nil)
		p.eval(e.CondExpr, inner, nil)
		p.eval(e.KeyExpr, inner, nil)
	}
	switch {
	case e.KeyExpr == nil || len(wanted) == 0:
		return p.eval(e.ValExpr, inner, wanted.inMember())
	case wanted[0] == anyKey:
		return p.eval(e.KeyExpr, inner, nil)
	case e.Group:
		return p.eval(e.ValExpr, inner, wanted[1:].inMember())
	}
	return p.eval(e.ValExpr, inner, wanted[1:])
}
