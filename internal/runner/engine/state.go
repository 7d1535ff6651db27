package engine

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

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
	// content is equal for equal resources and outputs.
	content [sha256.Size]byte
}

// SameContent compares resources and outputs. Writing a state changes its serial, and can change its lineage.
func (s *State) SameContent(other *State) bool {
	return s.Empty && other.Empty || s.content == other.content
}

// canonical is JSON whose layout and order of keys do not depend on who wrote it.
type canonical string

func (c *canonical) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	sorted, err := json.Marshal(value)
	*c = canonical(sorted)
	return err
}

type stateDocument struct {
	Version int    `json:"version"`
	Lineage string `json:"lineage"`
	Serial  int64  `json:"serial"`
	Outputs map[string]struct {
		Value     json.RawMessage `json:"value"`
		Sensitive bool            `json:"sensitive"`
	} `json:"outputs"`
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []struct {
			Status, Deposed, Private string
			Key                      canonical `json:"index_key"`
			Attributes               canonical `json:"attributes"`
			Flat                     canonical `json:"attributes_flat"`
		} `json:"instances"`
	} `json:"resources"`
}

// ParseState reads a state that is not encrypted. An empty document is the absence of a state.
func ParseState(document []byte) (*State, error) {
	state := State{Document: document, Empty: true}
	if len(bytes.TrimSpace(document)) == 0 {
		return &state, nil
	}
	var stored stateDocument
	if json.Unmarshal(document, &stored) != nil || stored.Version != stateFormat {
		// The decoder's own message can quote the state.
		return nil, errors.New("the state is encrypted, damaged or of an unknown format")
	}
	state.Empty = len(stored.Resources) == 0 && len(stored.Outputs) == 0
	content := fmt.Appendf(nil, "%q", stored.Resources)
	if stored.Lineage != "" {
		state.Lineage, state.Serial = stored.Lineage, stored.Serial
	}
	for _, resource := range stored.Resources {
		for range resource.Instances {
			if resource.Mode == "managed" {
				state.Resources++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stored.Outputs)) {
		var value bytes.Buffer
		var sorted canonical
		if raw := stored.Outputs[name].Value; json.Compact(&value, raw) != nil || sorted.UnmarshalJSON(raw) != nil {
			return nil, errors.New("the state has no value for the output " + name)
		}
		content = fmt.Appendf(content, " %q %q %t", name, sorted, stored.Outputs[name].Sensitive)
		state.Outputs = append(state.Outputs, protocol.Output{Name: name, Value: value.Bytes(), Sensitive: stored.Outputs[name].Sensitive})
	}
	state.content = sha256.Sum256(content)
	return &state, nil
}

// Placeholder is an empty state of a new lineage.
func Placeholder() []byte {
	return fmt.Appendf(nil, `{"version":%d,"lineage":%q}`, stateFormat, rand.Text())
}
