package records

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/storage/store"
)

// notifiedRecord belongs to the workspace, and to none of its runs.
const notifiedRecord = "told"

// Notified holds, by a destination's name and then by event, the state of a workspace that was last notified.
type Notified map[string]map[v1alpha1.NotificationEvent]string

// Notified reads what SaveNotified stored, which is nothing at first.
func (r Records) Notified(ctx context.Context, workspace types.UID) (Notified, error) {
	notified, err := store.GetJSON[Notified](ctx, r.Store, store.Key{Group: group(workspace), Name: notifiedRecord})
	if errors.Is(err, store.ErrNotFound) {
		return Notified{}, nil
	}
	return notified, err
}

// SaveNotified stores what was notified, so that a restarted manager does not send it again.
func (r Records) SaveNotified(ctx context.Context, workspace types.UID, notified Notified) error {
	return store.PutJSON(ctx, r.Store, store.Key{Group: group(workspace), Name: notifiedRecord}, notified)
}
