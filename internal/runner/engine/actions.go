package engine

import (
	"encoding/json"
	"maps"
	"slices"
)

// invocation is an action, and the resource whose change invokes it.
type invocation struct{ action, trigger string }

// plannedInvocation is an entry of a plan's action_invocations.
type plannedInvocation struct {
	Address string `json:"address"`
	Trigger struct {
		Resource string `json:"triggering_resource_address"`
	} `json:"lifecycle_action_trigger"`
}

// Actions follows the action blocks of one apply.
type Actions struct {
	planned, started, completed map[invocation]int
	// changed are the resources whose change is complete.
	changed map[string]bool
}

// PlannedActions starts from the invocations in a plan's JSON.
func PlannedActions(planJSON []byte) (*Actions, error) {
	var plan struct {
		Invocations []plannedInvocation `json:"action_invocations"`
	}
	if err := json.Unmarshal(planJSON, &plan); err != nil {
		return nil, err
	}
	a := &Actions{planned: map[invocation]int{}, started: map[invocation]int{}, completed: map[invocation]int{}, changed: map[string]bool{}}
	for _, each := range plan.Invocations {
		a.planned[invocation{each.Address, each.Trigger.Resource}]++
	}
	return a, nil
}

// actionEvent is a line of -json output about an action. Its hook has another shape than a resource's.
type actionEvent struct {
	Type    string `json:"type"`
	Message string `json:"@message"`
	Hook    struct {
		Action struct {
			Addr string `json:"addr"`
		} `json:"action"`
		Lifecycle resourceAction `json:"lifecycle"`
	} `json:"hook"`
}

// read takes in a line if it starts or completes an action, and returns its message.
func (a *Actions) read(line []byte) (message string, taken bool) {
	var e actionEvent
	if a == nil || json.Unmarshal(line, &e) != nil {
		return "", false
	}
	switch key := (invocation{e.Hook.Action.Addr, e.Hook.Lifecycle.Resource.Addr}); e.Type {
	case "action_start":
		a.started[key]++
	case "action_complete":
		a.completed[key]++
	default:
		return "", false
	}
	return e.Message, true
}

func (a *Actions) resourceChanged(address string) {
	if a != nil {
		a.changed[address] = true
	}
}

// Outcome lists the actions whose invocations all succeeded, and those that were due and did not.
// An action whose resource has yet to change is in neither list, because the next plan has it again.
func (a *Actions) Outcome() (succeeded, unfinished []string) {
	fine := map[string]bool{}
	for key := range a.completed {
		fine[key.action] = true
	}
	for key, due := range a.started {
		if a.completed[key] < due {
			fine[key.action] = false
		}
	}
	for key, due := range a.planned {
		if a.changed[key.trigger] && a.completed[key] < due {
			fine[key.action] = false
		}
	}
	for _, action := range slices.Sorted(maps.Keys(fine)) {
		if fine[action] {
			succeeded = append(succeeded, action)
		} else {
			unfinished = append(unfinished, action)
		}
	}
	return succeeded, unfinished
}
