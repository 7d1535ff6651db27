package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/loam-operator/loam/internal/protocol"
)

// planDocument is the part of `show -json` that is kept for policies.
type planDocument struct {
	FormatVersion     string                     `json:"format_version"`
	ResourceChanges   []json.RawMessage          `json:"resource_changes,omitempty"`
	OutputChanges     map[string]json.RawMessage `json:"output_changes,omitempty"`
	ActionInvocations []json.RawMessage          `json:"action_invocations,omitempty"`
}

// knownSections are those that parsePlan reads, and those that describe no change.
var knownSections = []string{
	"resource_changes", "output_changes", "action_invocations", "resource_drift", "checks",
	"variables", "planned_values", "prior_state", "configuration", "relevant_attributes",
}

// errUnreadablePlan stands in for the decoder's errors, which can quote the plan.
var errUnreadablePlan = errors.New("the plan's JSON is not of a form that Loam knows; upgrade Loam, or set an older engine.version")

// planReader gathers what a plan does.
type planReader struct {
	changes []protocol.Change
	// covered is what the digest is made of. Plans' ids depend on every byte of it.
	covered        []string
	reads, outputs int
}

func parsePlan(document []byte, saved SavedPlan, lock LockFile) (*Plan, error) {
	var whole struct {
		planDocument
		ResourceDrift []json.RawMessage          `json:"resource_drift"`
		Checks        []tfjson.CheckResultStatic `json:"checks"`
	}
	if json.Unmarshal(document, &whole) != nil || !strings.HasPrefix(whole.FormatVersion, "1.") {
		return nil, errUnreadablePlan
	}
	var r planReader
	var err error
	kept := whole.planDocument
	if kept.ResourceChanges, err = r.readResources(whole.ResourceChanges); err != nil {
		return nil, errUnreadablePlan
	}
	if errors.Join(r.readActions(whole.ActionInvocations), r.readOutputs(whole.OutputChanges)) != nil {
		return nil, errUnreadablePlan
	}
	if saved.applicable {
		r.readUnknownSections(document)
	}
	if saved.options.RefreshOnly {
		for _, drift := range whole.ResourceDrift {
			r.covered = append(r.covered, "drift "+string(drift))
		}
	}
	for address, selection := range lock {
		r.covered = append(r.covered, "provider "+address+" "+selection.Version)
	}

	// A refresh, and a destroy of data sources, change the state without a change in the JSON.
	stateOnly := saved.applicable && (saved.options.RefreshOnly || saved.options.Destroy)
	listsNothing := len(r.changes)+r.outputs+r.reads == 0
	if saved.applicable && !stateOnly && listsNothing {
		r.changes = append(r.changes, protocol.Change{Address: "something that the plan does not list", Action: protocol.Unknown})
	}
	sortChanges(r.changes)
	plan := &Plan{
		Format: whole.FormatVersion, HasChanges: len(r.changes) > 0 || saved.applicable && r.outputs > 0 || stateOnly,
		Changes: r.changes, Digest: r.digest(), FailedChecks: failedInPlan(whole.Checks), Document: document,
	}
	plan.JSON, err = json.Marshal(kept)
	return plan, err
}

// readResources returns the entries that change something.
func (r *planReader) readResources(entries []json.RawMessage) (changing []json.RawMessage, err error) {
	for _, raw := range entries {
		var resource resourceChange
		if err := json.Unmarshal(raw, &resource); err != nil {
			return nil, err
		}
		if resource.readOnly() {
			r.reads++
		} else if changes := resource.changes(); len(changes) > 0 {
			r.changes = append(r.changes, changes...)
			r.covered = append(r.covered, resource.fingerprint(raw))
			changing = append(changing, raw)
		}
	}
	return changing, nil
}

func (r *planReader) readActions(entries []json.RawMessage) error {
	for _, raw := range entries {
		var planned tfjson.ActionInvocation
		if err := json.Unmarshal(raw, &planned); err != nil {
			return err
		}
		r.changes = append(r.changes, protocol.Change{Address: planned.Address, Action: protocol.Invoke, Trigger: invocationOf(&planned).trigger})
		r.covered = append(r.covered, "action "+string(raw))
	}
	return nil
}

func (r *planReader) readOutputs(entries map[string]json.RawMessage) error {
	for name, raw := range entries {
		var output change
		if err := json.Unmarshal(raw, &output); err != nil {
			return err
		}
		if !output.Actions.NoOp() {
			r.outputs++
		}
		r.covered = append(r.covered, "output "+name+" "+string(raw))
	}
	return nil
}

// readUnknownSections counts each unknown, non-empty list or object as a change.
// Engines add new kinds of change as new sections, as they did for actions and deferred changes.
func (r *planReader) readUnknownSections(document []byte) {
	for name, raw := range members(document) {
		filled := (raw[0] == '[' || raw[0] == '{') && len(raw) > len("[]")
		if filled && !slices.Contains(knownSections, name) {
			r.changes = append(r.changes, protocol.Change{Address: name, Action: protocol.Unknown})
			r.covered = append(r.covered, "section "+name+" "+string(raw))
		}
	}
}

func (r *planReader) digest() string {
	slices.Sort(r.covered)
	sum := sha256.Sum256([]byte(strings.Join(r.covered, "\n")))
	return hex.EncodeToString(sum[:])
}
