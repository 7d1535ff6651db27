package state

import (
	"context"

	"github.com/loam-operator/loam/internal/storage/store"
)

const beforeName = "before-edit"

// KeepBefore keeps the state that a person is about to change, whatever its backend, in place of the one kept last.
func (e Embedded) KeepBefore(ctx context.Context, location string, data []byte) error {
	return e.Store.Put(ctx, keyOf(location, beforeName), data)
}

// Before returns what KeepBefore kept, or nil when there is none.
func (e Embedded) Before(ctx context.Context, location string) ([]byte, error) {
	data, err := e.Store.Get(ctx, keyOf(location, beforeName))
	return data, ignore(err, store.ErrNotFound)
}
