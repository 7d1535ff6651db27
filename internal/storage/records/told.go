package records

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/manager/notify"
	"github.com/loam-operator/loam/internal/storage/store"
)

// toldRecord belongs to the workspace, and to none of its runs.
const toldRecord = "told"

// Told is what each destination, by name, has been told of a workspace.
type Told map[string]notify.Told

// Told reads what SaveTold stored, which is nothing at first.
func (r Records) Told(ctx context.Context, workspace types.UID) (Told, error) {
	told, err := store.GetJSON[Told](ctx, r.Store, store.Key{Group: group(workspace), Name: toldRecord})
	if errors.Is(err, store.ErrNotFound) {
		return Told{}, nil
	}
	return told, err
}

// SaveTold keeps a restart from telling everything again.
func (r Records) SaveTold(ctx context.Context, workspace types.UID, told Told) error {
	return store.PutJSON(ctx, r.Store, store.Key{Group: group(workspace), Name: toldRecord}, told)
}
