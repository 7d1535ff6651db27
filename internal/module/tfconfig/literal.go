package tfconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// maxExponent, in bits, keeps 1e999999999 from being written out in digits.
const maxExponent = 4096

// Literal gives the value of an expression that only spells it out. Anything that computes is not evaluated,
// since a few nested `for` expressions can take all the memory there is.
func Literal(expr hcl.Expression) (cty.Value, bool) {
	if !isCheap(expr) {
		return cty.NilVal, false
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() || !value.IsWhollyKnown() {
		return cty.NilVal, false
	}
	return value, true
}

// LiteralString is Literal for a string.
func LiteralString(expr hcl.Expression) (string, bool) {
	value, ok := Literal(expr)
	if !ok || value.IsNull() || value.Type() != cty.String {
		return "", false
	}
	return value.AsString(), true
}

func isCheap(expr hcl.Expression) bool {
	native, ok := expr.(hclsyntax.Expression)
	if !ok {
		return true // Without a context, JSON is all literals.
	}
	cheap := true
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			cheap = cheap && isPrintable(node.Val)
		case *hclsyntax.UnaryOpExpr:
			_, ofLiteral := node.Val.(*hclsyntax.LiteralValueExpr)
			cheap = cheap && ofLiteral
		case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr,
			*hclsyntax.ObjectConsKeyExpr, *hclsyntax.ParenthesesExpr:
		default:
			cheap = false
		}
		return nil
	})
	return cheap
}

func isPrintable(value cty.Value) bool {
	if value.Type() != cty.Number || value.IsNull() {
		return true
	}
	number := value.AsBigFloat()
	exponent := number.MantExp(nil)
	return !number.IsInf() && -maxExponent < exponent && exponent < maxExponent
}
