package fastpath

import (
	"iter"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the fields that are read. Protocols 5 and 6 agree on them.
const (
	// In GetProviderSchema.Response.
	providerField     = 1
	diagnosticsField  = 4
	capabilitiesField = 6
	// In GetResourceIdentitySchemas.Response.
	identityDiagnosticsField = 2

	schemaCallOptionalField = 2 // In ServerCapabilities.
	blockField              = 2 // In Schema.
	attributesField         = 2 // In Schema.Block.
	requiredField           = 4 // In Schema.Attribute.
	keyField                = 1 // In a map's entry.
)

var (
	// typeFields are the maps of resources, data sources, ephemeral resources, list resources and actions.
	typeFields     = []protowire.Number{2, 3, 8, 9, 11}
	identityFields = []protowire.Number{1}
)

// field is one field of an encoded message.
type field struct {
	number protowire.Number
	// encoded is all of it, and value the content of a message or a string, or the bytes of a number.
	encoded, value []byte
}

// fields ends early at bytes that do not parse. gRPC has refused those in any answer of a provider.
func fields(encoded []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for rest := encoded; len(rest) > 0; {
			number, kind, length := protowire.ConsumeField(rest)
			if length < 0 {
				return
			}
			_, _, tagLength := protowire.ConsumeTag(rest)
			found := field{number: number, encoded: rest[:length], value: rest[tagLength:length]}
			if kind == protowire.BytesType {
				found.value, _ = protowire.ConsumeBytes(found.value)
			}
			if !yield(found) {
				return
			}
			rest = rest[length:]
		}
	}
}

// valuesAt follows a path of field numbers into nested messages.
func valuesAt(encoded []byte, path ...protowire.Number) [][]byte {
	if len(path) == 0 {
		return [][]byte{encoded}
	}
	var values [][]byte
	for found := range fields(encoded) {
		if found.number == path[0] {
			values = append(values, valuesAt(found.value, path[1:]...)...)
		}
	}
	return values
}

func anyTrue(values [][]byte) bool {
	return slices.ContainsFunc(values, func(value []byte) bool { return slices.Equal(value, []byte{1}) })
}

// trim drops the entries of those maps whose type is not in use. Every other field stays, also one that a later protocol adds.
func trim(answer []byte, maps []protowire.Number, inUse Types) []byte {
	if inUse == nil {
		return answer
	}
	used := func(name []byte) bool { return inUse.Has(string(name)) }
	var kept []byte
	for found := range fields(answer) {
		if !slices.Contains(maps, found.number) || slices.ContainsFunc(valuesAt(found.value, keyField), used) {
			kept = append(kept, found.encoded...)
		}
	}
	return kept
}

// callIsOptional reports whether a process of this provider works without having been asked for its schema.
func (s *schema) callIsOptional() bool {
	return anyTrue(valuesAt(s.Provider, capabilitiesField, schemaCallOptionalField))
}

// mayDependOnEnvironment holds if the provider's block has a required argument.
// HashiCorp's older SDK calls such an argument optional wherever a variable or a file gives it a default.
func (s *schema) mayDependOnEnvironment() bool {
	return anyTrue(valuesAt(s.Provider, providerField, blockField, attributesField, requiredField))
}

func (s *schema) hasDiagnostics() bool {
	return len(valuesAt(s.Provider, diagnosticsField))+len(valuesAt(s.Identities, identityDiagnosticsField)) > 0
}
