package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/letters"
)

// resourceChange is an entry of a plan's resource_changes.
type resourceChange struct {
	tfjson.ResourceChange
	Change change `json:"change"`
}

// change keeps values as the engine wrote them, because the plan's digest covers every digit.
type change struct {
	tfjson.Change
	Before       json.RawMessage     `json:"before"`
	After        json.RawMessage     `json:"after"`
	AfterUnknown json.RawMessage     `json:"after_unknown"`
	ReplacePaths [][]json.RawMessage `json:"replace_paths"`
}

// knownActions are what the engines plan for a managed resource.
var knownActions = map[string][]protocol.Action{
	"[no-op]":         nil,
	"[create]":        {protocol.Create},
	"[update]":        {protocol.Update},
	"[delete]":        {protocol.Delete},
	"[delete create]": {protocol.Replace},
	"[create delete]": {protocol.Replace},
	"[forget]":        {protocol.Forget},
	"[forget create]": {protocol.Forget, protocol.Create},
	"[create forget]": {protocol.Forget, protocol.Create},
}

// readOnly holds for data sources and ephemeral resources, which own nothing.
func (r *resourceChange) readOnly() bool {
	return r.Mode == tfjson.DataResourceMode || r.Mode == "ephemeral"
}

func (r *resourceChange) changes() []protocol.Change {
	actions, known := knownActions[fmt.Sprint(r.Change.Actions)]
	if !known || r.Mode != tfjson.ManagedResourceMode {
		return []protocol.Change{{Address: r.Address, Action: protocol.Unknown}}
	}
	var all []protocol.Change
	for _, action := range actions {
		all = append(all, protocol.Change{
			Address: r.Address, Action: action, Attributes: r.attributes(action), OnDisk: isLocalFile(r.ProviderName, r.Type),
		})
	}
	if r.Change.Importing != nil {
		all = append(all, protocol.Change{Address: r.Address, Action: protocol.Import})
	}
	if r.PreviousAddress != "" && r.PreviousAddress != r.Address {
		all = append(all, protocol.Change{Address: r.Address, Action: protocol.Move, From: r.PreviousAddress})
	}
	return all
}

// fingerprint is the change's part of the plan's digest. It sorts replace_paths, which the engine lists in no stable order.
func (r *resourceChange) fingerprint(raw json.RawMessage) string {
	if len(r.Change.ReplacePaths) < 2 {
		return string(raw)
	}
	what := letters.EscapeNew(fmt.Sprintf("%q %q %q", r.Address, r.PreviousAddress, r.Change.Actions))
	why := letters.EscapeNew(fmt.Sprintf("%q", r.attributes(protocol.Replace)))
	return fmt.Sprintf("%s %s %s %s %s", what, r.Change.Before, r.Change.After, r.Change.AfterUnknown, why)
}

func (r *resourceChange) attributes(action protocol.Action) []string {
	names := map[string]bool{}
	switch action {
	case protocol.Replace:
		for _, steps := range r.Change.ReplacePaths {
			names[attributePath(steps)] = true
		}
	case protocol.Update:
		before, after := members(r.Change.Before), members(r.Change.After)
		for name, value := range after {
			if !bytes.Equal(before[name], value) {
				names[name] = true
			}
		}
		for name, unknown := range members(r.Change.AfterUnknown) {
			if string(unknown) == "true" {
				names[name] = true
			}
		}
	default:
	}
	return slices.Sorted(maps.Keys(names))
}

// members is empty for anything but an object.
func members(object json.RawMessage) map[string]json.RawMessage {
	var all map[string]json.RawMessage
	if json.Unmarshal(object, &all) != nil {
		return nil
	}
	return all
}

func attributePath(steps []json.RawMessage) string {
	var path strings.Builder
	for _, step := range steps {
		var name string
		if json.Unmarshal(step, &name) == nil {
			path.WriteString("." + name)
		} else {
			fmt.Fprintf(&path, "[%s]", step)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
