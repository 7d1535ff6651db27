// Package store keeps what is too large or too secret for an object's status: plans, snapshots and embedded state.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

// Key names a blob.
type Key struct {
	// Group is the unit of listing. It must be a label value, and not empty.
	Group string
	// Name is any text but the empty one.
	Name string
}

func (k Key) String() string { return k.Group + "/" + k.Name }

func (k Key) validate() error {
	if k.Group == "" || k.Name == "" || len(content.IsLabelValue(k.Group)) > 0 {
		return fmt.Errorf("the store key %q needs a name, and a group that is a label value", k)
	}
	return nil
}

// Item describes a blob.
type Item struct {
	Key Key
	// Size is how many bytes the blob takes up in the store, compressed.
	Size int64
	// Created is when its present content was written.
	Created time.Time
}

func sorted(items []Item) []Item {
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Key.Group, b.Key.Group), cmp.Compare(a.Key.Name, b.Key.Name))
	})
	return items
}

// Errors to test for with errors.Is.
var (
	ErrNotFound = errors.New("not in the store")
	ErrExists   = errors.New("already in the store")
)

// Store keeps blobs of up to MaxBlobBytes.
type Store interface {
	// Put creates or replaces a blob. Whatever crashes, a reader sees the old or the new one, whole.
	Put(ctx context.Context, key Key, data []byte) error
	// Create is Put for a key that is not in use. Of several at once, all but one get ErrExists.
	Create(ctx context.Context, key Key, data []byte) error
	// Get fails with ErrNotFound, or with problem.StoreCorrupt when the blob is not what was written.
	// For a large blob it waits for memory. A caller that keeps the blob should call memory.Pool.Begin first.
	Get(ctx context.Context, key Key) ([]byte, error)
	// Delete removes a blob, if it is there.
	Delete(ctx context.Context, key Key) error
	// List describes a group's blobs, or all of them for "", ordered by key. It reads no content.
	List(ctx context.Context, group string) ([]Item, error)
}
