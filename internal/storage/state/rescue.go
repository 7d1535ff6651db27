package state

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/store"
)

const (
	unsavedName   = "unsaved"
	discardedName = "discarded"
	copyPrefix    = "rescued-"
)

func copyKey(location string, data []byte) store.Key {
	return keyOf(location, fmt.Sprintf("%s%x", copyPrefix, sha256.Sum256(data)))
}

// Rescue stores a state that the engine could not write to location. It is keyed by location, so deleting the run does not
// remove it. A second copy, named by its digest, survives if a later rescue overwrites the first.
func (e Embedded) Rescue(ctx context.Context, location string, data []byte) error {
	if err := ignore(e.Store.Create(ctx, copyKey(location, data), data), store.ErrExists); err != nil {
		return err
	}
	return e.Store.Put(ctx, keyOf(location, unsavedName), data)
}

// Rescued returns the state that waits to be written to location, or nil when there is none.
func (e Embedded) Rescued(ctx context.Context, location string) ([]byte, error) {
	data, err := e.Store.Get(ctx, keyOf(location, unsavedName))
	return data, ignore(err, store.ErrNotFound)
}

// DropRescued forgets the rescued state, once it is at its location.
func (e Embedded) DropRescued(ctx context.Context, location string) error {
	data, err := e.Rescued(ctx, location)
	if err != nil || data == nil {
		return err
	}
	return e.drop(ctx, location, data)
}

func (e Embedded) drop(ctx context.Context, location string, data []byte) error {
	return deleteInOrder(ctx, e.Store, copyKey(location, data), keyOf(location, unsavedName))
}

// DiscardRescued sets the rescued state aside, in place of the one that was discarded before.
func (e Embedded) DiscardRescued(ctx context.Context, location string) error {
	data, err := e.Rescued(ctx, location)
	if problem.Is(err, problem.StoreCorrupt) {
		return e.Store.Delete(ctx, keyOf(location, unsavedName)) // Its copy stays, as a displaced one.
	}
	if err != nil || data == nil {
		return err
	}
	if err := e.Store.Put(ctx, keyOf(location, discardedName), data); err != nil {
		return err
	}
	return e.drop(ctx, location, data)
}

// Discarded returns the state that was set aside last, or nil when there is none.
func (e Embedded) Discarded(ctx context.Context, location string) ([]byte, error) {
	data, err := e.Store.Get(ctx, keyOf(location, discardedName))
	return data, ignore(err, store.ErrNotFound)
}

// Displaced returns the nth oldest, from 1, of the rescued states that a later one displaced, or nil when there is none.
func (e Embedded) Displaced(ctx context.Context, location string, nth int) ([]byte, error) {
	unsaved, err := e.Rescued(ctx, location)
	if err != nil && !problem.Is(err, problem.StoreCorrupt) {
		return nil, err
	}
	items, err := e.Store.List(ctx, Group(location))
	current := copyKey(location, unsaved)
	items = slices.DeleteFunc(items, func(item store.Item) bool {
		return !strings.HasPrefix(item.Key.Name, copyPrefix) || item.Key == current
	})
	if err != nil || nth < 1 || nth > len(items) {
		return nil, err
	}
	slices.SortStableFunc(items, func(a, b store.Item) int { return a.Created.Compare(b.Created) })
	return e.Store.Get(ctx, items[nth-1].Key)
}
