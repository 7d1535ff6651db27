package tfconfig

import (
	"bytes"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/letters"
)

// Backend is a backend block. A cloud or state_store block has that word as its type.
type Backend struct {
	Type     string
	At       hcl.Range
	Settings map[string]Setting
}

// Setting is an attribute or a nested block of a backend.
type Setting struct {
	// Value is set when Literal is.
	Value   cty.Value
	Literal bool
	// Source is the whole setting in HCL's own syntax.
	Source string
	At     hcl.Range
}

// NewSetting is an attribute with a literal value.
func NewSetting(name string, value cty.Value, at hcl.Range) Setting {
	written := letters.EscapeNew(string(hclwrite.TokensForValue(value).Bytes()))
	return Setting{Value: value, Literal: true, Source: name + " = " + written, At: at}
}

func readBackend(block *hcl.Block, source []byte) (*Backend, error) {
	backend := &Backend{Type: block.Type, At: block.DefRange, Settings: map[string]Setting{}}
	if block.Type != "backend" {
		return backend, nil
	}
	backend.Type = block.Labels[0]
	native, isNative := block.Body.(*hclsyntax.Body)
	attributes, diags := block.Body.JustAttributes()
	if isNative {
		for _, nested := range native.Blocks {
			backend.Settings[nested.Type] = Setting{Source: string(nested.Range().SliceBytes(source)), At: nested.Range()}
		}
	} else if diags.HasErrors() {
		return nil, Invalid(diags)
	}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		attr := attributes[name]
		if !hclsyntax.ValidIdentifier(name) {
			return nil, problem.New(problem.InvalidBackend, "%s: %.80q is not a backend setting; remove it", Place(attr.Range), name)
		}
		text := attr.Expr.Range().SliceBytes(source)
		value, literal := Literal(attr.Expr)
		switch {
		case !isNative && bytes.Contains(text, []byte("${")), !literal:
			backend.Settings[name] = Setting{Source: name + " = " + string(text), At: attr.Range}
		case value.IsNull():
		case value.Type() == cty.String:
			backend.Settings[name] = NewSetting(name, value, attr.Range)
		default:
			backend.Settings[name] = Setting{Value: value, Literal: true, Source: name + " = " + string(text), At: attr.Range}
		}
	}
	return backend, nil
}
