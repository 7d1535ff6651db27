package state

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/storage/store"
)

const createsName = "creates"

// Creates records the resources that applies created and that may be missing from the state. It is keyed by location,
// for any backend, so that it outlives the run and the workspace.
type Creates struct {
	protocol.Creates
	// Run wrote the record.
	Run types.UID `json:"run"`
}

// Creates is empty when there is no record. A corrupt record counts as one unnamed resource, so that a person has to check.
func (e Embedded) Creates(ctx context.Context, location string) (Creates, error) {
	record, err := store.GetJSON[Creates](ctx, e.Store, keyOf(location, createsName))
	if problem.Is(err, problem.StoreCorrupt) {
		return Creates{Creates: protocol.Creates{Unlisted: 1}}, nil
	}
	return record, ignore(err, store.ErrNotFound)
}

// SaveCreates replaces the record. An empty one is not kept.
func (e Embedded) SaveCreates(ctx context.Context, location string, record Creates) error {
	if record.Count() == 0 {
		return e.Store.Delete(ctx, keyOf(location, createsName))
	}
	return store.PutJSON(ctx, e.Store, keyOf(location, createsName), record)
}

// CopyCreates copies the record to a moved state's new location.
func (e Embedded) CopyCreates(ctx context.Context, from, to string) error {
	record, err := e.Creates(ctx, from)
	if err != nil {
		return err
	}
	return e.SaveCreates(ctx, to, record)
}
