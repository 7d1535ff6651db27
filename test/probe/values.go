package main

import (
	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// object is a value of one of the probe's schemas, all of whose attributes are strings. An absent attribute is null.
type object map[string]tftypes.Value

var unknown = tftypes.NewValue(tftypes.String, tftypes.UnknownValue)

func text(content string) tftypes.Value { return tftypes.NewValue(tftypes.String, content) }

// text is empty for what is null or unknown.
func (o object) text(name string) (content string) {
	if value, found := o[name]; found && value.IsKnown() {
		check(value.As(&content))
	}
	return content
}

// decode is empty for a null object.
func decode(of tftypes.Type, encoded *tf.DynamicValue) object {
	var attributes map[string]tftypes.Value
	check(must(encoded.Unmarshal(of)).As(&attributes))
	return attributes
}

func (o object) encode(of tftypes.Type) *tf.DynamicValue {
	attributes := map[string]tftypes.Value{}
	for name := range of.(tftypes.Object).AttributeTypes {
		attributes[name] = tftypes.NewValue(tftypes.String, nil)
		if value, found := o[name]; found {
			attributes[name] = value
		}
	}
	return new(must(tf.NewDynamicValue(of, tftypes.NewValue(of, attributes))))
}

func schema(version int64, attributes ...*tf.SchemaAttribute) *tf.Schema {
	for _, attribute := range attributes {
		attribute.Type = tftypes.String
	}
	return &tf.Schema{Version: version, Block: &tf.SchemaBlock{Attributes: attributes}}
}

// check panics, which the engine reports as the provider's crash.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
