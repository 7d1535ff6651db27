package fingerprint

import (
	"iter"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Both syntaxes are read into one shape, that of JSON: a block is an object under its type and labels.
type (
	expression = hclsyntax.Expression
	object     = hclsyntax.ObjectConsExpr
	tuple      = hclsyntax.TupleConsExpr
)

func literal(text string) expression { return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)} }

func item(name string, member expression) hclsyntax.ObjectConsItem {
	return hclsyntax.ObjectConsItem{KeyExpr: literal(name), ValueExpr: member}
}

func fromBody(body *hclsyntax.Body) *object {
	converted := &object{}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		converted.Items = append(converted.Items, item(name, body.Attributes[name].Expr))
	}
	for _, block := range body.Blocks {
		inner := fromBody(block.Body)
		for _, label := range slices.Backward(block.Labels) {
			inner = &object{Items: []hclsyntax.ObjectConsItem{item(label, inner)}}
		}
		converted.Items = append(converted.Items, item(block.Type, inner))
	}
	return converted
}

// fromJSON converts JSON, and has text make the expression of each string.
func fromJSON(source hcl.Expression, text func(string) expression) expression {
	if pairs, diagnostics := hcl.ExprMap(source); !diagnostics.HasErrors() {
		converted := &object{}
		for _, pair := range pairs {
			if key := fromJSON(pair.Key, text); !isComment(key) {
				converted.Items = append(converted.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: fromJSON(pair.Value, text)})
			}
		}
		return converted
	}
	if members, diagnostics := hcl.ExprList(source); !diagnostics.HasErrors() {
		converted := &tuple{}
		for _, member := range members {
			converted.Exprs = append(converted.Exprs, fromJSON(member, text))
		}
		return converted
	}
	plain, _ := source.Value(nil)
	if plain.Type() == cty.String {
		return text(plain.AsString())
	}
	return &hclsyntax.LiteralValueExpr{Val: plain}
}

func isComment(key expression) bool {
	name, _ := constant(key)
	return name == "//"
}

// constant is the text of a plain key or string.
func constant(e expression) (string, bool) {
	switch e := e.(type) {
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return name, true
		}
		return constant(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		if len(e.Parts) == 1 {
			return constant(e.Parts[0])
		}
	case *hclsyntax.LiteralValueExpr:
		if e.Val.Type() == cty.String && e.Val.IsKnown() && !e.Val.IsNull() {
			return e.Val.AsString(), true
		}
	}
	return "", false
}

// fields yields the members of objects. JSON may wrap any block in a list.
func fields(containers ...expression) iter.Seq2[string, expression] {
	return func(yield func(string, expression) bool) {
		for _, container := range blocks(containers...) {
			for _, member := range container.Items {
				if name, _ := constant(member.KeyExpr); !yield(name, member.ValueExpr) {
					return
				}
			}
		}
	}
}

func blocks(containers ...expression) []*object {
	var found []*object
	for _, container := range containers {
		switch container := container.(type) {
		case *object:
			found = append(found, container)
		case *tuple:
			found = append(found, blocks(container.Exprs...)...)
		}
	}
	return found
}

// field is every member of that name: override files can give several.
func field(name string, containers ...expression) []expression {
	var found []expression
	for key, member := range fields(containers...) {
		if key == name {
			found = append(found, member)
		}
	}
	return found
}
