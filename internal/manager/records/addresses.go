package records

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/drift"
	"github.com/loam-operator/loam/internal/storage/store"
)

// addressesRecord belongs to the workspace: the drift check that wrote it may be gone.
const addressesRecord = "addresses"

// Addresses reads what SaveAddresses stored, if the workspace's status needs it.
func (r Records) Addresses(ctx context.Context, ws *v1alpha1.TerraformWorkspace) (drift.Addresses, error) {
	if !drift.HasStandIns(ws.Status.Drift) {
		return drift.Addresses{}, nil
	}
	addresses, err := store.GetJSON[drift.Addresses](ctx, r.Store, store.Key{Group: group(ws.UID), Name: addressesRecord})
	if errors.Is(err, store.ErrNotFound) || problem.Is(err, problem.StoreCorrupt) {
		return drift.Addresses{}, nil // The next check writes it again.
	}
	return addresses, err
}

// SaveAddresses keeps the addresses of the latest drift check that status cannot show.
func (r Records) SaveAddresses(ctx context.Context, workspace types.UID, addresses drift.Addresses) error {
	return store.PutJSON(ctx, r.Store, store.Key{Group: group(workspace), Name: addressesRecord}, addresses)
}
