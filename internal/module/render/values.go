package render

import (
	"bytes"
	"encoding/json"
	"regexp"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/bom"
)

// The errors here are in Loam's own words, because a parser's would quote the value.

var decimal = regexp.MustCompile(`^[+-]?[0-9]{1,400}(\.[0-9]{1,400})?([eE][+-]?[0-9]{1,3})?$`)

// fromJSON keeps the text of JSON as it is, and so every digit of a number.
func (r *rendering) fromJSON(raw []byte) (cty.Value, json.RawMessage, error) {
	expr, err := r.Parser.JSONValue("it", raw)
	if problem.Is(err, problem.TooLarge) {
		return cty.NilVal, nil, tooLargeValue()
	}
	var compact bytes.Buffer
	if err == nil && json.Compact(&compact, raw) == nil {
		if value, ok := tfconfig.Literal(expr); ok {
			return value, compact.Bytes(), nil
		}
	}
	return cty.NilVal, nil, problem.New(problem.InvalidVariable, "it is not valid JSON, or has a key twice")
}

// fromText reads the text of a Secret or ConfigMap as the variable's type asks.
func (r *rendering) fromText(text []byte, want cty.Type) (cty.Value, json.RawMessage, error) {
	if !utf8.Valid(text) {
		return cty.NilVal, nil, problem.New(problem.InvalidVariable, "it is not UTF-8 text (binary data goes in as base64, "+
			"or through spec.files)")
	}
	trimmed := bytes.TrimSpace(bom.Decode(text))
	switch {
	case want == cty.String, want == cty.DynamicPseudoType:
		encoded, err := json.Marshal(string(text))
		return cty.StringVal(string(text)), encoded, err
	case want == cty.Number && decimal.Match(trimmed):
		return withJSON(cty.MustParseNumberVal(string(trimmed)))
	case want == cty.Number:
		return cty.NilVal, nil, problem.New(problem.InvalidVariable, "it must be a number, such as 3 or 0.5")
	case want == cty.Bool && (string(trimmed) == "true" || string(trimmed) == "false"):
		return r.fromJSON(trimmed)
	case want == cty.Bool:
		return cty.NilVal, nil, problem.New(problem.InvalidVariable, "it must be true or false")
	case json.Valid(trimmed):
		return r.fromJSON(trimmed)
	}
	expr, err := r.Parser.Expression("it", trimmed)
	if problem.Is(err, problem.TooLarge) {
		return cty.NilVal, nil, tooLargeValue()
	}
	if err == nil {
		if value, ok := tfconfig.Literal(expr); ok {
			return withJSON(value)
		}
	}
	return cty.NilVal, nil, problem.New(problem.InvalidVariable, `it must be written out in JSON or HCL, such as ["a", "b"] or {a = 1}`)
}

func withJSON(value cty.Value) (cty.Value, json.RawMessage, error) {
	encoded, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return value, encoded, err
}

func tooLargeValue() error {
	return problem.New(problem.TooLarge, "it passes %d bytes or %d levels", tfconfig.MaxFileBytes, tfconfig.MaxDepth)
}
