package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loam-operator/loam/internal/protocol"
)

// actionNamed is empty for what is not reported. An action without a known name counts as a replacement, so that it
// cannot slip past the guard against destruction. That includes "noop", which is how OpenTofu streams forget-then-create.
func actionNamed(name actionField) protocol.Action {
	switch name {
	case "read", "open":
		return ""
	case "create", "update", "delete", "forget", "import", "move":
		return protocol.Action(name)
	case "remove":
		return protocol.Forget
	}
	return protocol.Replace
}

var activities = map[actionField]string{
	"create": "creating", "update": "updating", "replace": "replacing", "delete": "deleting", "read": "reading",
}

// applyStream follows the events of one apply.
type applyStream struct {
	*Engine
	stateDump []byte

	done, total int
	// stepsLeft counts the operations that each planned resource still needs.
	stepsLeft map[string]int
	running   []resourceAction
}

func (s *applyStream) read(e event) {
	if len(e.State) > 0 {
		s.stateDump = e.State
		return
	}
	switch e.Type {
	case "action_start", "action_complete":
		s.Actions.read(e)
	case "action_progress", "action_errored":
		return
	case "planned_change":
		s.planned(e.Change)
	case "apply_start":
		s.running = append(s.running, e.Hook)
		s.reached(e.Hook, protocol.StageStarted, "")
		s.progress()
	case "apply_complete", "apply_errored":
		s.ended(e.Hook, e.Type == "apply_complete")
		s.progress()
	}
	s.observer.Log(e.Message)
}

func (s *applyStream) planned(change resourceAction) {
	action := actionNamed(change.Action)
	if action == "" {
		return
	}
	address := change.Resource.Addr
	steps := map[protocol.Action]int{protocol.Create: 1, protocol.Update: 1, protocol.Delete: 1, protocol.Replace: 2}[action]
	if steps > 0 && s.stepsLeft[address] == 0 {
		s.total++
	}
	s.stepsLeft[address] += steps
}

func (s *applyStream) ended(hook resourceAction, succeeded bool) {
	address := hook.Resource.Addr
	if succeeded {
		s.reached(hook, protocol.StageCreated, hook.ID)
	}
	s.running = slices.DeleteFunc(s.running, func(other resourceAction) bool { return other.Resource.Addr == address })
	if succeeded && s.stepsLeft[address] > 0 {
		s.stepsLeft[address]--
		if s.stepsLeft[address] == 0 {
			s.done++
			s.Actions.resourceChanged(address)
		}
	}
}

// reached reports a create's progress. That covers replacements, which the engines stream as a delete and a create.
func (s *applyStream) reached(hook resourceAction, stage protocol.Stage, id string) {
	if s.OnCreate != nil && hook.Action == "create" {
		s.OnCreate(hook.Resource.Addr, stage, id)
	}
}

// progress names the operation that has run longest.
func (s *applyStream) progress() {
	message := fmt.Sprintf("apply: %d done", s.done)
	if s.total > 0 {
		message = fmt.Sprintf("apply: %d of %d done", s.done, s.total)
	}
	if len(s.running) > 0 {
		oldest := s.running[0]
		message += fmt.Sprintf("; %s %s", cmp.Or(activities[oldest.Action], "changing"), oldest.Resource.Addr)
	}
	s.observer.Progress(message)
}

func sortChanges(changes []protocol.Change) {
	slices.SortFunc(changes, func(a, b protocol.Change) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Action, b.Action))
	})
}
