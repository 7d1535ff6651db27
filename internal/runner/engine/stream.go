package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"

	tfjson "github.com/hashicorp/terraform-json"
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
	Action actionField `json:"action"`
	ID     string      `json:"id_value"`
	// Lifecycle names the resource that invokes an action block.
	Lifecycle *resourceAction `json:"lifecycle"`
}

// actionField is a verb in a resource's event, and the address of an action block in that block's events.
type actionField string

func (a *actionField) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(a))
	}
	return json.Unmarshal(data, &struct{ Addr *string }{(*string)(a)})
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

// eventStream reads a command's -json output.
type eventStream struct {
	handle func(event)
	errors []Diagnostic
}

// read drops a line that is not an event, since it could be part of a state.
func (s *eventStream) read(line []byte) {
	var e event
	if json.Unmarshal(line, &e) != nil {
		return
	}
	if e.Type == "diagnostic" {
		e.Message = e.Diagnostic.String()
	}
	if e.Diagnostic.Severity == tfjson.DiagnosticSeverityError {
		s.errors = append(s.errors, e.Diagnostic)
	}
	s.handle(e)
}

// stream is run for a command with -json, whose errors are among its events.
func (e *Engine) stream(ctx context.Context, command string, handle func(event), call func(events io.Writer) error) error {
	events := &eventStream{handle: handle}
	err := e.run(ctx, e.tf, command, func() error { return call(&lineWriter{line: events.read}) })
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Diagnostics = append(events.errors, failure.Diagnostics...)
	}
	return err
}
