package protocol

import (
	"cmp"

	"github.com/loam-operator/loam/api/runjob"
)

// Action is what a plan does to a resource.
type Action string

// The actions. Reads and no-ops are not reported.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Forget  Action = "forget"
	Import  Action = "import"
	Move    Action = "move"
	// Invoke runs an action block.
	Invoke Action = "invoke"
	// Unknown is whatever else an engine plans.
	Unknown Action = "unknown"
)

// Change is one thing that a plan does. A resource that is moved and updated has two.
type Change struct {
	Address string `json:"address"`
	Action  Action `json:"action"`
	// Attributes force the replacement, or are changed by the update.
	Attributes []string `json:"attributes,omitempty"`
	// From is the address before a move.
	From string `json:"from,omitempty"`
	// Trigger is the resource whose change invokes the action.
	Trigger string `json:"trigger,omitempty"`
	// OnDisk is set for a resource that is a file on the pod's own disk.
	OnDisk bool `json:"onDisk,omitempty"`
	// Real is the address itself, where Address had to be redacted. It is for decisions, and is never shown.
	Real string `json:"real,omitempty"`
}

// RealAddress is the address as the engine knows it.
func (c Change) RealAddress() string { return cmp.Or(c.Real, c.Address) }

// PlanReport describes a plan. It is made from `show -json`, and sent after PlanJSON was stored.
type PlanReport struct {
	// Format is the format_version of that JSON.
	Format string `json:"format"`
	// HasChanges counts outputs too, and no reads.
	HasChanges bool     `json:"hasChanges"`
	Changes    []Change `json:"changes,omitempty"`
	State      State    `json:"state"`
	// Digest covers the changes, all their values, and the providers' versions.
	Digest string `json:"digest"`
	// Unaccounted are those of the assignment's Creates that the plan neither finds in the state nor imports.
	Unaccounted Creates `json:"unaccounted,omitzero"`
}

// PlanReply answers a PlanReport.
type PlanReply struct {
	Verdict runjob.Verdict `json:"verdict"`
}

// FailedCheck is a check block, or another condition of the module, that does not hold.
type FailedCheck struct {
	Address string `json:"address"`
	Message string `json:"message,omitempty"`
}
