package runner

import (
	"bytes"
	"fmt"
	"os"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
)

func (j *job) pull() error {
	if err := j.init(); err != nil {
		return err
	}
	defer j.journal.step("pull")()
	state, err := j.readState(j.work)
	if err != nil {
		return err
	}
	if state.Lineage == "" && state.Empty {
		return problem.New(problem.StateMissing,
			"there is no state to read at the workspace's status.state.location; put it back there, and try again")
	}
	return j.gateway.store(j.work, protocol.UnsavedState, state.Document)
}

func (j *job) push() error {
	unsaved, err := j.fetchUnsavedState()
	if err != nil {
		return err
	}
	if err := j.initPastStaleDigest(); err != nil {
		return err
	}
	defer j.journal.step("push")()
	current, err := j.readState(j.work)
	if err != nil {
		return err
	}
	if current.Lineage != "" && current.SameContent(unsaved) {
		j.journal.Log("The backend already has the copy's resources and outputs.")
		return nil
	}
	if loss := wouldLose(unsaved, current, j.assignment.Over); loss != "" {
		return needsMerge(loss)
	}
	j.result.State = nil
	if err := j.pushOver(current, unsaved); err != nil {
		return err
	}
	_, err = j.readFinalState(true)
	return err
}

func (j *job) pushOver(current, unsaved *engine.State) error {
	// Where there is no state at all, the engine would give the copy a new lineage.
	if current.Lineage == "" && current.Empty && unsaved.Lineage != "" {
		if err := j.pushState(engine.Placeholder()); err != nil {
			return err
		}
	}
	return j.pushState(unsaved.Document)
}

func (j *job) fetchUnsavedState() (*engine.State, error) {
	document, err := j.gateway.fetch(j.work, artifactRoute(protocol.UnsavedState))
	if err != nil {
		return nil, err
	}
	unsaved, err := engine.ParseState(document)
	if err != nil {
		return nil, needsMerge("the copy cannot be checked: " + err.Error())
	}
	if len(bytes.TrimSpace(document)) == 0 {
		return nil, needsMerge("Loam has no copy")
	}
	j.journal.hideSensitive(unsaved.Outputs)
	return unsaved, nil
}

func (j *job) pushState(document []byte) error {
	file := j.checkout.private("push.tfstate")
	if err := os.WriteFile(file, document, 0o600); err != nil {
		return err
	}
	return j.engine.PushState(j.work, file)
}

// wouldLose says why unsaved must not be written over current, whose content differs. It is empty when that is safe.
func wouldLose(unsaved, current *engine.State, over *protocol.State) string {
	related := current.Lineage != "" && current.Lineage == unsaved.Lineage
	placeholder := current.Empty && !related
	changedSinceCopy := over != nil && (over.Lineage != current.Lineage || over.Serial != current.Serial)
	switch {
	case changedSinceCopy && (over.Lineage != "" || !placeholder):
		return fmt.Sprintf("the backend had %s when the copy was made, and now has %s", versionOf(*over), versionOf(current.State))
	case placeholder:
		return ""
	case !related:
		return fmt.Sprintf("the backend has another state, %s, and the copy is %s", versionOf(current.State), versionOf(unsaved.State))
	case current.Serial >= unsaved.Serial:
		return fmt.Sprintf("the backend has serial %d, with other content, and the copy has serial %d", current.Serial, unsaved.Serial)
	}
	return ""
}

func versionOf(state protocol.State) string {
	if state.Lineage == "" {
		return "no lineage"
	}
	return fmt.Sprintf("serial %d of lineage %s", state.Serial, state.Lineage)
}

func needsMerge(why string) error {
	return problem.New(problem.StateUnsaved, "the unsaved state was not written, because %s. Read the copy with "+
		"`kubectl -n loam-system exec deploy/loam-manager -- loam-manager export-state LOCATION --unsaved`, where LOCATION is the workspace's "+
		"status.state.location, merge it by hand, then create a TerraformRun with operation DiscardUnsavedState.", why)
}

// asUnsaved turns a push's other failures into a transient StateUnsaved, because the copy still has to be written.
func asUnsaved(failure *problem.Problem) *problem.Problem {
	if failure == nil || failure.Reason == problem.StateUnsaved || failure.Reason == problem.StateLocked {
		return failure
	}
	return problem.Retry(problem.StateUnsaved,
		"the kept copy of the state is not in place yet, and Loam will try again. The cause: %s", failure.Message)
}
