package engine

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
)

type recorder struct{ log, progress []string }

func (r *recorder) Log(text string)         { r.log = append(r.log, text) }
func (r *recorder) Progress(message string) { r.progress = append(r.progress, message) }

const replacement = `{"type":"planned_change","change":{"resource":{"addr":"a.b"},"action":"replace"}}
{"type":"apply_start","hook":{"resource":{"addr":"a.b"},"action":"delete"}}
{"type":"apply_complete","hook":{"resource":{"addr":"a.b"},"action":"delete"}}
{"type":"apply_complete","hook":{"resource":{"addr":"a.b"},"action":"create"}}
{"type":"outputs","@message":"Outputs: 1","outputs":{"a":{"value":"private"}}}
{"type":"log","@message":"Emergency state dump","state":{"lineage":"private"}}
  "lineage": "private",
`

type followed struct {
	*applyStream
	*eventStream
}

func follow(pieces ...string) (followed, *recorder) {
	heard := &recorder{}
	apply := &applyStream{Engine: &Engine{observer: heard}, stepsLeft: map[string]int{}}
	events := &eventStream{handle: apply.read}
	writer := &lineWriter{line: events.read}
	for _, piece := range pieces {
		_, _ = writer.Write([]byte(piece))
	}
	return followed{apply, events}, heard
}

func TestStreamCountsAReplacementOnceAndLogsNoValues(t *testing.T) {
	g := NewWithT(t)
	events, heard := follow(replacement)
	g.Expect(heard.progress).To(Equal([]string{"apply: 0 of 1 done; deleting a.b", "apply: 0 of 1 done", "apply: 1 of 1 done"}))
	g.Expect(strings.Join(heard.log, "")).To(Equal("Outputs: 1"))
	g.Expect(events.stateDump).To(MatchJSON(`{"lineage":"private"}`))
}

func FuzzStream(f *testing.F) {
	f.Add(replacement, uint(40))
	f.Add(`{"type":"diagnostic","diagnostic":{"severity":"error","summary":"x","range":{"filename":"../../a"}}}`+"\n", uint(3))
	f.Add("╷\n│ Error: x\n│   on a.tf line 1:\n", uint(0))
	f.Fuzz(func(t *testing.T, output string, split uint) {
		g := NewWithT(t)
		split %= uint(len(output) + 1)
		whole, heardWhole := follow(output)
		pieces, heardPieces := follow(output[:split], output[split:])
		g.Expect(heardPieces).To(Equal(heardWhole))
		g.Expect(pieces.errors).To(Equal(whole.errors))
		g.Expect(whole.done).To(BeNumerically("<=", whole.total))
		failure := Failure{Command: "plan", Diagnostics: append(whole.errors, parseDiagnostics(output)...)}
		g.Expect(failure.Problem(Site{Reason: problem.PlanFailed}).Reason).NotTo(BeEmpty())
	})
}

func TestOnlyErrorsInTheCodeArePermanent(t *testing.T) {
	for text, transient := range map[string]bool{
		"Error: Reference to undeclared resource\n\n  on main.tf line 2:\n": false,
		"Error: Cycle: a.b, a.c\n": false,
		"Error: Missing required argument\n\n  with a.b,\n  on main.tf line 2:\n":                    false,
		"Error: Failed to download module\n\n  on main.tf line 2:\n":                                 true,
		"Error: reading bucket: 503\n\n  with a.b,\n  on main.tf line 2, in resource \"a\" \"b\":\n": true,
		"Error: Invalid provider configuration\n\n  on main.tf line 2, in provider \"aws\":\n":       true,
		"Error: Error acquiring the state lock\n\nAccessDenied\n":                                    true,
		"panic: runtime error\n\ngoroutine 1\n":                                                      true,
	} {
		failure := Failure{Command: "plan", Diagnostics: parseDiagnostics(text)}
		NewWithT(t).Expect(failure.Problem(Site{Reason: problem.PlanFailed})).To(And(HaveField("Reason", problem.PlanFailed),
			HaveField("Transient", transient)), text)
	}
}
