package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// readLease is how long reads trust the marker that was last read. A move waits that long before it opens the new store.
const readLease = time.Second

// fenced stops a running manager from using a store that is being moved, or has been. It reads the marker after each call,
// so a write that succeeds was complete before any move began, and the move copies it.
type fenced struct {
	store     Store
	selector  Selector
	id        string
	confirmed atomic.Pointer[time.Time]
}

func (f *fenced) confirm(ctx context.Context, lease time.Duration, result error) error {
	if last := f.confirmed.Load(); last != nil && time.Since(*last) < lease {
		return result
	}
	asked := time.Now()
	inUse, err := f.selector.marker(ctx)
	switch {
	case errors.Is(err, ErrNotFound): // Not wrapped: the caller would take its own blob for absent.
		return fmt.Errorf("the record of which store is in use is gone from %s; restore that namespace from a backup, and restart the manager",
			f.selector.Secrets.namespace)
	case err != nil:
		return fmt.Errorf("checking which store is in use: %s", err.Error()) // Not wrapped: the caller would take its own blob for corrupt.
	case inUse.ID != f.id:
		return fmt.Errorf("the store has moved; restart the manager with %s", inUse.Place.Flags())
	case inUse.Move != "":
		return fmt.Errorf("the store is closed while it is moved. If `loam-manager move-store` was interrupted, run it again, "+
			"or call it off with `loam-manager move-store %s`", inUse.Place.Flags())
	}
	f.confirmed.Store(&asked)
	return result
}

// write also checks the marker before the call, so that nothing is written to a store that a move has emptied.
func (f *fenced) write(ctx context.Context, call func() error) error {
	if err := f.confirm(ctx, readLease, nil); err != nil {
		return err
	}
	return f.confirm(ctx, 0, call())
}

func (f *fenced) Put(ctx context.Context, key Key, data []byte) error {
	return f.write(ctx, func() error { return f.store.Put(ctx, key, data) })
}

func (f *fenced) Create(ctx context.Context, key Key, data []byte) error {
	return f.write(ctx, func() error { return f.store.Create(ctx, key, data) })
}

func (f *fenced) Delete(ctx context.Context, key Key) error {
	return f.write(ctx, func() error { return f.store.Delete(ctx, key) })
}

func (f *fenced) Get(ctx context.Context, key Key) ([]byte, error) {
	data, err := f.store.Get(ctx, key)
	if err := f.confirm(ctx, readLease, err); err != nil {
		return nil, err
	}
	return data, nil
}

func (f *fenced) List(ctx context.Context, group string) ([]Item, error) {
	items, err := f.store.List(ctx, group)
	if err := f.confirm(ctx, readLease, err); err != nil {
		return nil, err
	}
	return items, nil
}
