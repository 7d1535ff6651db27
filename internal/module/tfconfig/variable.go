package tfconfig

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/loam-operator/loam/internal/problem"
)

// Variable is a variable block.
type Variable struct {
	// Type is cty.DynamicPseudoType when there is none, or one that only the engine can judge.
	Type       cty.Type
	HasDefault bool
	NotNull    bool
	At         hcl.Range
}

func (m *Module) addVariable(block *hcl.Block, override bool) error {
	name := block.Labels[0]
	variable, declared := m.Variables[name]
	if declared && !override {
		return problem.New(problem.InvalidConfiguration, "%s: the variable %q is already declared at %s; keep one",
			Place(block.DefRange), name, Place(variable.At))
	}
	if !declared {
		variable = &Variable{Type: cty.DynamicPseudoType, At: block.DefRange}
		m.Variables[name] = variable
	}
	variable.HasDefault = variable.HasDefault || attribute(block, "default") != nil
	if nullable := attribute(block, "nullable"); nullable != nil {
		value, ok := Literal(nullable.Expr)
		variable.NotNull = ok && value.RawEquals(cty.False)
	}
	if constraint := attribute(block, "type"); constraint != nil {
		variable.Type = m.readType(constraint.Expr)
	}
	return nil
}

func (m *Module) readType(expr hcl.Expression) cty.Type {
	if _, native := expr.(hclsyntax.Expression); !native {
		text, _ := LiteralString(expr)
		parsed, err := m.parser.Expression("", []byte(text))
		if err != nil {
			return cty.DynamicPseudoType
		}
		expr = parsed
	}
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		return cty.List(cty.DynamicPseudoType)
	case "map":
		return cty.Map(cty.DynamicPseudoType)
	}
	constraint, diags := typeexpr.TypeConstraint(withoutDefaults(expr.(hclsyntax.Expression)))
	if diags.HasErrors() {
		return cty.DynamicPseudoType
	}
	return constraint
}

// withoutDefaults copies a type, without the defaults of its optional attributes. They are expressions, and so are
// for the engine to evaluate.
func withoutDefaults(expr hclsyntax.Expression) hclsyntax.Expression {
	each := func(all []hclsyntax.Expression) (copies []hclsyntax.Expression) {
		for _, member := range all {
			copies = append(copies, withoutDefaults(member))
		}
		return copies
	}
	switch expr := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		args := expr.Args
		if expr.Name == "optional" && len(args) == 2 {
			args = args[:1]
		}
		return &hclsyntax.FunctionCallExpr{Name: expr.Name, Args: each(args)}
	case *hclsyntax.TupleConsExpr:
		return &hclsyntax.TupleConsExpr{Exprs: each(expr.Exprs)}
	case *hclsyntax.ObjectConsExpr:
		items := slices.Clone(expr.Items)
		for i := range items {
			items[i].ValueExpr = withoutDefaults(items[i].ValueExpr)
		}
		return &hclsyntax.ObjectConsExpr{Items: items}
	}
	return expr
}

// Mismatch says how value fails to fit the variable, or is empty. It shows no part of the value, not even a key.
// cty's own conversion is not used on collections, because it takes quadratic time and quotes keys.
func (v *Variable) Mismatch(value cty.Value) string {
	if value.IsNull() && v.NotNull && !v.HasDefault {
		return "it must not be null"
	}
	return mismatch("it", value, v.Type)
}

func mismatch(what string, value cty.Value, want cty.Type) string {
	got := value.Type()
	switch {
	case value.IsNull(), want == cty.DynamicPseudoType:
		return ""
	case want.IsPrimitiveType() && got.IsPrimitiveType():
		if !isPrintable(value) {
			return what + " is a number out of range"
		}
		if _, err := convert.Convert(value, want); err == nil {
			return ""
		}
	case (want.IsListType() || want.IsSetType()) && got.IsTupleType(), want.IsMapType() && got.IsObjectType():
		for _, element := range value.AsValueSlice() {
			if found := mismatch("an element of "+what, element, want.ElementType()); found != "" {
				return found
			}
		}
		return ""
	case want.IsTupleType() && got.IsTupleType():
		return tupleMismatch(what, value.AsValueSlice(), want.TupleElementTypes())
	case want.IsObjectType() && got.IsObjectType():
		return objectMismatch(what, value.AsValueMap(), want)
	}
	return fmt.Sprintf("%s must be %s, not %s", what, kindName(want), kindName(got))
}

func tupleMismatch(what string, elements []cty.Value, want []cty.Type) string {
	if len(elements) != len(want) {
		return fmt.Sprintf("%s must have %d elements", what, len(want))
	}
	for i, element := range elements {
		if found := mismatch(fmt.Sprintf("element %d of %s", i, what), element, want[i]); found != "" {
			return found
		}
	}
	return ""
}

func objectMismatch(what string, attributes map[string]cty.Value, want cty.Type) string {
	for _, name := range slices.Sorted(maps.Keys(want.AttributeTypes())) {
		value, given := attributes[name]
		if !given && !want.AttributeOptional(name) {
			return fmt.Sprintf("%s lacks the attribute %q", what, name)
		}
		if !given {
			continue
		}
		if found := mismatch(fmt.Sprintf("the attribute %q of %s", name, what), value, want.AttributeType(name)); found != "" {
			return found
		}
	}
	return ""
}

func kindName(t cty.Type) string {
	switch {
	case t.IsPrimitiveType():
		return "a " + t.FriendlyName()
	case t.IsMapType(), t.IsObjectType():
		return "a map or object"
	}
	return "a list"
}
