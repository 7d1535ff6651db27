package runner

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/module/address"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/archive"
	"github.com/loam-operator/loam/internal/runner/engine"
)

// openState returns the state with its addresses.
func (j *job) openState() (*engine.State, []string, error) {
	if err := j.init(); err != nil {
		return nil, nil, err
	}
	state, err := j.readState(j.work)
	if err != nil {
		return nil, nil, err
	}
	return state, state.Addresses(), nil
}

// answerRedacted is for answers that need no right to see the state's values.
func (j *job) answerRedacted(text string) error {
	return j.gateway.store(j.work, protocol.Answer, []byte(j.journal.clean(text, protocol.MaxArtifactBytes)))
}

func (j *job) listResources() error {
	_, addresses, err := j.openState()
	if err != nil {
		return err
	}
	return j.answerRedacted(strings.Join(addresses, "\n"))
}

func (j *job) pullState() error {
	if j.assignment.State.Before {
		return j.pullStateBefore()
	}
	state, _, err := j.openState()
	if err != nil {
		return err
	}
	if state.Lineage == "" && state.Empty {
		return problem.New(problem.StateMissing, "there is no state at the workspace's status.state.location; its first apply writes one")
	}
	return j.gateway.store(j.work, protocol.Answer, state.Document)
}

func (j *job) pullStateBefore() error {
	document, err := j.gateway.fetch(j.work, artifactRoute(protocol.StateBefore))
	if err != nil {
		return err
	}
	if len(document) == 0 {
		return problem.New(problem.StateMissing,
			"no earlier state is kept, because no `loam state rm`, `mv` or `push` has changed this one; leave out --before")
	}
	return j.gateway.store(j.work, protocol.Answer, document)
}

func (j *job) planImport() error {
	to, err := address.Normal(j.assignment.State.Addresses)
	if err != nil {
		return err
	}
	_, inState, err := j.openState()
	if err != nil {
		return err
	}
	if slices.Contains(inState, to[0]) {
		return problem.New(problem.InvalidRequest,
			"the state already has %s; import to another address, or first forget it with `loam state rm`", to[0])
	}
	defer j.journal.step("plan")()
	if err := j.writeImport(to[0]); err != nil {
		return err
	}
	file := j.checkout.private("generated.tf")
	failure := j.engine.GenerateConfig(j.work, file, j.varFiles)
	generated, err := os.ReadFile(file)
	// Generated configuration often needs an edit before it plans, so it is worth having after a failure too.
	if err != nil && (failure != nil || !errors.Is(err, fs.ErrNotExist)) {
		return cmp.Or(failure, err)
	}
	return cmp.Or(j.answerRedacted(string(generated)), failure)
}

// writeImport writes the import block to a file with a random name, so that it replaces none of the repository's.
func (j *job) writeImport(to string) error {
	block, err := address.ImportBlock(to, j.assignment.State.ImportID)
	if err != nil {
		return err
	}
	name := path.Join(j.checkout.module.Dir, "import-"+rand.Text()+".tf")
	return archive.WriteFile(j.checkout.repository, name, 0o644, bytes.NewReader(block))
}
