package engine

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
)

func TestWhichCreatesAFailedApplyLeavesInDoubt(t *testing.T) {
	all := []protocol.Stage{protocol.StagePlanned, protocol.StageStarted, protocol.StageCreated}
	for name, c := range map[string]struct {
		failure Failure
		stages  []protocol.Stage
	}{
		"an error":         {Failure{Ending: "exit status 1", Diagnostics: []Diagnostic{{Summary: "creating queue: 403"}}}, nil},
		"an interrupt":     {Failure{Ending: "it was interrupted"}, nil},
		"a kill":           {Failure{Ending: "signal: killed", Killed: true}, all},
		"a panic":          {Failure{Ending: "exit status 11"}, all},
		"a dead provider":  {Failure{Ending: "exit status 1", Diagnostics: []Diagnostic{{Summary: "Plugin did not respond"}}}, all[1:2]},
		"an unsaved state": {Failure{Ending: "exit status 1", UnsavedState: []byte("{}")}, all[2:]},
	} {
		NewWithT(t).Expect(Doubtful(&c.failure)).To(Equal(c.stages), name)
	}
}
