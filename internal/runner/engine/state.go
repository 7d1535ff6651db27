package engine

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/loam-operator/loam/internal/protocol"
)

const stateFormat = 4

// State is what Loam reads from a state.
type State struct {
	protocol.State
	// Outputs are sorted by name, and hold the engine's own JSON, compacted.
	Outputs []protocol.Output
	// Document is the state itself, secrets included.
	Document []byte
	// Empty is set when there is no resource, data source or output.
	Empty bool

	stored stateDocument
}

// SameContent compares resources and outputs. Writing a state changes its serial, and can change its lineage.
func (s *State) SameContent(other *State) bool {
	return s.Empty && other.Empty || s.content() == other.content()
}

// content does not depend on the layout or the order of keys. It leaves out providers, which each engine names in its own way.
func (s *State) content() string {
	var content strings.Builder
	for _, resource := range s.stored.Resources {
		fmt.Fprintf(&content, "%q %q %q %q\n", resource.Module, resource.Mode, resource.Type, resource.Name)
		for _, i := range resource.Instances {
			fmt.Fprintf(&content, "%q %q %q %s %s %s\n", i.Status, i.Deposed, i.Private, sorted(i.Key), sorted(i.Attributes), sorted(i.Flat))
		}
	}
	for _, output := range s.Outputs {
		fmt.Fprintf(&content, "%q %s %t\n", output.Name, sorted(output.Value), output.Sensitive)
	}
	return content.String()
}

// sorted keeps every digit of numbers, which Canonicalize would round.
func sorted(value jsontext.Value) jsontext.Value {
	value = value.Clone()
	_ = value.Format(jsontext.ReorderRawObjects(true)) // An absent value stays empty.
	return value
}

type stateDocument struct {
	Version int
	Lineage string
	Serial  int64
	Outputs map[string]struct {
		Value     jsontext.Value
		Sensitive bool
	}
	Resources []struct {
		Module, Mode, Type, Name, Provider string
		Instances                          []struct {
			Status, Deposed, Private string
			Key                      jsontext.Value `json:"index_key"`
			Attributes               jsontext.Value
			Flat                     jsontext.Value `json:"attributes_flat"`
		}
	}
	CheckResults []struct {
		Objects []struct {
			Address  string `json:"object_addr"`
			Status   tfjson.CheckStatus
			Messages []string `json:"failure_messages"`
		}
	} `json:"check_results"`
}

// ParseState reads a state that is not encrypted. An empty document is the absence of a state.
func ParseState(document []byte) (*State, error) {
	state := State{Document: document, Empty: true}
	if len(bytes.TrimSpace(document)) == 0 {
		return &state, nil
	}
	stored := &state.stored
	if json.Unmarshal(document, stored) != nil || stored.Version != stateFormat {
		// The decoder's own message can quote the state.
		return nil, errors.New("the state is encrypted, damaged or of an unknown format")
	}
	state.Empty = len(stored.Resources) == 0 && len(stored.Outputs) == 0
	if stored.Lineage != "" {
		state.Lineage, state.Serial = stored.Lineage, stored.Serial
	}
	for _, resource := range stored.Resources {
		if resource.Mode == "managed" {
			state.Resources += int32(len(resource.Instances))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stored.Outputs)) {
		var value bytes.Buffer
		if json.Compact(&value, stored.Outputs[name].Value) != nil {
			return nil, errors.New("the state has no value for the output " + name)
		}
		state.Outputs = append(state.Outputs, protocol.Output{Name: name, Value: value.Bytes(), Sensitive: stored.Outputs[name].Sensitive})
	}
	return &state, nil
}

// Placeholder is an empty state of a new lineage.
func Placeholder() []byte {
	return fmt.Appendf(nil, `{"version":%d,"lineage":%q}`, stateFormat, rand.Text())
}
