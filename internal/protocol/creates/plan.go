package creates

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/loam-operator/loam/internal/protocol"
)

// Plan is what a plan found in the state, and what it imports and creates.
type Plan struct {
	// Partial is set when the plan looks at only some resources, and so says nothing of the others.
	Partial bool

	creates []resourceChange
	// byAddress has each change under the key of the address that the state knows it by.
	byAddress map[string][]resourceChange
	// imported has the id keys of what the plan imports.
	imported map[string]bool
}

type resourceChange struct {
	tfjson.ResourceChange
	// Change leaves out the values, which can be large.
	Change struct {
		Actions   tfjson.Actions `json:"actions"`
		Before    *object        `json:"before"`
		Importing *struct{}      `json:"importing"`
	} `json:"change"`
}

type object struct {
	ID   text `json:"id"`
	Name text `json:"name"`
}

// text is empty for any value but a string.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

func (c resourceChange) creates() bool { return slices.Contains(c.Change.Actions, tfjson.ActionCreate) }

// onDisk reports whether the resource is a file that goes with its pod.
func (c resourceChange) onDisk() bool {
	return c.Type == "local_file" || c.Type == "local_sensitive_file"
}

// idKey is that of the object before the change. As the engines do, it goes by the name where there is no id.
func (c resourceChange) idKey() string {
	if c.Change.Before == nil {
		return ""
	}
	return idKey(c.Type, string(cmp.Or(c.Change.Before.ID, c.Change.Before.Name)))
}

// ReadPlan reads a plan's JSON. To find what the state holds, it needs the entries that change nothing too.
func ReadPlan(document []byte) (*Plan, error) {
	var parsed struct {
		Changes []resourceChange `json:"resource_changes"`
	}
	if json.Unmarshal(document, &parsed) != nil {
		return nil, errors.New("the plan's JSON cannot be read") // The decoder's own message can quote a value.
	}
	plan := &Plan{byAddress: map[string][]resourceChange{}, imported: map[string]bool{}}
	for _, change := range parsed.Changes {
		if change.Mode != tfjson.ManagedResourceMode {
			continue
		}
		key := addressKey(cmp.Or(change.PreviousAddress, change.Address))
		plan.byAddress[key] = append(plan.byAddress[key], change)
		if change.creates() && !change.onDisk() {
			plan.creates = append(plan.creates, change)
		}
		if change.Change.Importing != nil && change.idKey() != "" {
			plan.imported[change.idKey()] = true
		}
	}
	return plan, nil
}

// Unaccounted are the recorded creates that the state lacks, and that the plan does not import.
func (p *Plan) Unaccounted(record protocol.Creates) protocol.Creates {
	return without(record, func(entry protocol.Creation) bool { return p.finds(entry) || p.imports(entry) })
}

// finds reports whether the state holds what was created.
func (p *Plan) finds(entry protocol.Creation) bool {
	return slices.ContainsFunc(p.byAddress[entry.AddressKey], func(change resourceChange) bool {
		switch {
		case change.Change.Before == nil || change.Change.Importing != nil:
			return false
		case entry.IDKey != "":
			return change.idKey() == entry.IDKey
		case change.DeposedKey != "":
			return false
		case !entry.Replaces:
			return true
		case entry.ReplacedKey != "":
			return change.idKey() != entry.ReplacedKey
		}
		return !change.creates() // Without ids to compare, a plan that replaces the object again means that the state has the old one.
	})
}

// imports reports whether the plan imports what was created: by its id at any address, or by its address if the id is unknown.
func (p *Plan) imports(entry protocol.Creation) bool {
	if entry.IDKey != "" {
		return p.imported[entry.IDKey]
	}
	return slices.ContainsFunc(p.byAddress[entry.AddressKey], func(change resourceChange) bool { return change.Change.Importing != nil })
}

func (p *Plan) covers(entry protocol.Creation) bool {
	return !p.Partial || len(p.byAddress[entry.AddressKey]) > 0
}

func without(record protocol.Creates, drop func(protocol.Creation) bool) protocol.Creates {
	record.Listed = slices.DeleteFunc(slices.Clone(record.Listed), drop)
	return record
}
