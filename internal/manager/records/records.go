// Package records keeps in the store what a run needs and leaves behind.
package records

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/storage/store"
)

// Records that the manager writes, beside the runner's artifacts.
const (
	inputsRecord  = "inputs"
	outputsRecord = "outputs"
)

// Snapshot is the artifact that holds the fingerprinted files. The manager writes it.
const Snapshot protocol.Artifact = "snapshot"

// Records are the records of all runs.
type Records struct{ Store store.Store }

// Run is the records of one run.
type Run struct {
	store     store.Store
	workspace types.UID
	run       types.UID
}

// Of is the records of a run that has left the queue.
func (r Records) Of(run *v1alpha1.TerraformRun) Run {
	return Run{r.Store, run.Status.Inputs.WorkspaceUID, run.UID}
}

// OfPast is the records of a run that the workspace's status refers to.
func (r Records) OfPast(ws *v1alpha1.TerraformWorkspace, run v1alpha1.RunReference) Run {
	return Run{r.Store, ws.UID, run.UID}
}

// Sibling is the records of another run of the same workspace.
func (r Run) Sibling(run v1alpha1.RunReference) Run { return Run{r.store, r.workspace, run.UID} }

func group(workspace types.UID) string { return "workspace-" + string(workspace) }

func (r Run) key(name string) store.Key {
	return store.Key{Group: group(r.workspace), Name: string(r.run) + "." + name}
}

// SaveInputs stores what the run works from.
func (r Run) SaveInputs(ctx context.Context, in inputs.Inputs) error {
	return store.PutJSON(ctx, r.store, r.key(inputsRecord), in)
}

// Inputs reads what SaveInputs stored.
func (r Run) Inputs(ctx context.Context) (inputs.Inputs, error) {
	return store.GetJSON[inputs.Inputs](ctx, r.store, r.key(inputsRecord))
}

// SaveOutputs stores the run's outputs, so that they can be published again without a run.
func (r Run) SaveOutputs(ctx context.Context, outputs []protocol.Output) error {
	return store.PutJSON(ctx, r.store, r.key(outputsRecord), outputs)
}

// Outputs reads what SaveOutputs stored.
func (r Run) Outputs(ctx context.Context) ([]protocol.Output, error) {
	return store.GetJSON[[]protocol.Output](ctx, r.store, r.key(outputsRecord))
}

// LastOutputs are the outputs of a workspace that has been applied.
func (r Records) LastOutputs(ctx context.Context, ws *v1alpha1.TerraformWorkspace) ([]protocol.Output, error) {
	return r.OfPast(ws, ws.Status.LastApplied.RunReference).Outputs(ctx)
}

// SaveArtifact stores one of the runner's artifacts.
func (r Run) SaveArtifact(ctx context.Context, artifact protocol.Artifact, data []byte) error {
	return r.store.Put(ctx, r.key(string(artifact)), data)
}

// Artifact reads an artifact. It is nil when the run stored none.
func (r Run) Artifact(ctx context.Context, artifact protocol.Artifact) ([]byte, error) {
	data, err := r.store.Get(ctx, r.key(string(artifact)))
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return data, err
}
