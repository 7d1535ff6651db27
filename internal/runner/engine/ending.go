package engine

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/protocol"
)

// providerLost lists the errors of a call whose provider ended before it answered.
var providerLost = regexp.MustCompile(`^(Plugin did not respond|Plugin error|Request cancelled)`)

// Abrupt reports whether the engine was killed or crashed, and so did not get to save its state.
func (f *Failure) Abrupt() bool {
	return f.Killed || strings.HasPrefix(f.Ending, "exit status ") && f.Ending != "exit status 1"
}

// Doubtful lists the stages at which a create may be missing from the state, after an apply that ended with err.
func Doubtful(err error) []protocol.Stage {
	failure, failed := errors.AsType[*Failure](err)
	if !failed {
		return nil
	}
	if failure.Abrupt() {
		return []protocol.Stage{protocol.StagePlanned, protocol.StageStarted, protocol.StageCreated}
	}
	var stages []protocol.Stage
	if slices.ContainsFunc(failure.Diagnostics, func(d Diagnostic) bool { return providerLost.MatchString(d.Summary) }) {
		stages = append(stages, protocol.StageStarted)
	}
	if len(failure.UnsavedState) > 0 {
		stages = append(stages, protocol.StageCreated)
	}
	return stages
}
