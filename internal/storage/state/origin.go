package state

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/storage/store"
)

type originRecord struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// originKey is outside every location's group, because the location is derived from the origin.
func originKey(workspace types.NamespacedName) store.Key {
	return store.Key{Group: "origins", Name: workspace.String()}
}

// SetOrigin records the original name of a renamed workspace, under which its state stays.
func (c Claims) SetOrigin(ctx context.Context, workspace, origin types.NamespacedName) error {
	if origin == workspace {
		return c.Store.Delete(ctx, originKey(workspace))
	}
	return store.PutJSON(ctx, c.Store, originKey(workspace), originRecord(origin))
}

// Origin is the first workspace in a line of renames, or the workspace itself.
func (c Claims) Origin(ctx context.Context, workspace types.NamespacedName) (types.NamespacedName, error) {
	origin, err := store.GetJSON[originRecord](ctx, c.Store, originKey(workspace))
	if err != nil {
		return workspace, ignore(err, store.ErrNotFound)
	}
	return types.NamespacedName(origin), nil
}
