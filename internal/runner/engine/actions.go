package engine

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// invocation is an action, and the resource whose change invokes it.
type invocation struct{ action, trigger string }

func invocationOf(planned *tfjson.ActionInvocation) invocation {
	trigger := cmp.Or(planned.LifecycleActionTrigger, &tfjson.LifecycleActionTrigger{})
	return invocation{planned.Address, trigger.TriggeringResourceAddress}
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
		Invocations []tfjson.ActionInvocation `json:"action_invocations"`
	}
	if err := json.Unmarshal(planJSON, &plan); err != nil {
		return nil, err
	}
	a := &Actions{planned: map[invocation]int{}, started: map[invocation]int{}, completed: map[invocation]int{}, changed: map[string]bool{}}
	for _, each := range plan.Invocations {
		a.planned[invocationOf(&each)]++
	}
	return a, nil
}

// read counts the start or the completion of an action.
func (a *Actions) read(e event) {
	if a == nil {
		return
	}
	key := invocation{string(e.Hook.Action), cmp.Or(e.Hook.Lifecycle, &resourceAction{}).Resource.Addr}
	if e.Type == "action_start" {
		a.started[key]++
	} else {
		a.completed[key]++
	}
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
