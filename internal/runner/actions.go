package runner

import (
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
)

// reportActions adds the outcome of the apply's action blocks to the result.
func (j *job) reportActions(actions *engine.Actions) {
	shown := func(addresses []string) (redacted []string) {
		for _, address := range addresses[:min(len(addresses), protocol.MaxReportedActions)] {
			redacted = append(redacted, j.journal.hidden.Text(address))
		}
		return redacted
	}
	succeeded, unfinished := actions.Outcome()
	j.result.Actions = protocol.Actions{Succeeded: shown(succeeded), Unfinished: shown(unfinished)}
}
