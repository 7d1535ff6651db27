package records

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/storage/store"
)

// toldRecord belongs to the workspace, and to none of its runs.
const toldRecord = "told"

// Told holds, by a destination's name and then by event, the state of a workspace that was last notified.
type Told map[string]map[v1alpha1.NotificationEvent]string

// Told reads what SaveTold stored, which is nothing at first.
func (r Records) Told(ctx context.Context, workspace types.UID) (Told, error) {
	told, err := store.GetJSON[Told](ctx, r.Store, store.Key{Group: group(workspace), Name: toldRecord})
	if errors.Is(err, store.ErrNotFound) {
		return Told{}, nil
	}
	return told, err
}

// SaveTold stores what was notified, so that a restarted manager does not send it again.
func (r Records) SaveTold(ctx context.Context, workspace types.UID, told Told) error {
	return store.PutJSON(ctx, r.Store, store.Key{Group: group(workspace), Name: toldRecord}, told)
}
