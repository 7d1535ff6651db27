package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/loam-operator/loam/internal/protocol"
)

// lineWriter hands on each complete line.
type lineWriter struct {
	line    func([]byte)
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.partial = append(w.partial, piece...)
		if line, complete := bytes.CutSuffix(w.partial, []byte("\n")); complete {
			w.line(line)
			w.partial = nil
		}
	}
	return len(data), nil
}

type resourceAction struct {
	Resource struct {
		Addr string `json:"addr"`
	} `json:"resource"`
	Action string `json:"action"`
	ID     string `json:"id_value"`
}

// event is one line of -json output.
type event struct {
	Type       string          `json:"type"`
	Message    string          `json:"@message"`
	Change     resourceAction  `json:"change"`
	Hook       resourceAction  `json:"hook"`
	Diagnostic Diagnostic      `json:"diagnostic"`
	State      json.RawMessage `json:"state"`
}

// actionNamed is empty for what is not reported. An action without a known name counts as a replacement, so that it
// cannot slip past the guard against destruction. That includes "noop", which is how OpenTofu streams forget-then-create.
func actionNamed(name string) protocol.Action {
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

var activities = map[string]string{
	"create": "creating", "update": "updating", "replace": "replacing", "delete": "deleting", "read": "reading",
}

// applyStream follows the events of one apply.
type applyStream struct {
	observer Observer
	onCreate func(address string, stage protocol.Stage, id string)
	actions  *Actions

	errors    []Diagnostic
	stateDump []byte

	done, total int
	// stepsLeft counts the operations that each planned resource still needs.
	stepsLeft map[string]int
	running   []resourceAction
}

func newApplyStream(observer Observer) *applyStream {
	return &applyStream{observer: observer, stepsLeft: map[string]int{}}
}

// read drops what is not an event: such a line could be part of a state.
func (s *applyStream) read(line []byte) {
	var e event
	if json.Unmarshal(line, &e) != nil {
		if message, taken := s.actions.read(line); taken {
			s.observer.Log(message)
		}
		return
	}
	if len(e.State) > 0 {
		s.stateDump = e.State
		return
	}
	switch e.Type {
	case "diagnostic":
		e.Message = e.Diagnostic.String()
		if e.Diagnostic.Severity == severityError {
			s.errors = append(s.errors, e.Diagnostic)
		}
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
			s.actions.resourceChanged(address)
		}
	}
}

// reached reports a create's progress. That covers replacements, which the engines stream as a delete and a create.
func (s *applyStream) reached(hook resourceAction, stage protocol.Stage, id string) {
	if s.onCreate != nil && hook.Action == "create" {
		s.onCreate(hook.Resource.Addr, stage, id)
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
