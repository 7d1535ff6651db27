package state

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/store"
)

const (
	keptVersions  = 10
	versionPrefix = "version-"
)

// Embedded keeps state in the store, as numbered versions. The highest is the state. Creating the next one is a
// compare-and-swap, so no write is judged against a state that has since been replaced.
type Embedded struct{ Store store.Store }

// history is the stored versions, oldest first, and the newest one's content.
type history struct {
	versions []int64
	current  []byte
}

func (h history) last() int64 {
	if len(h.versions) == 0 {
		return 0
	}
	return h.versions[len(h.versions)-1]
}

func versionKey(location string, version int64) store.Key {
	return keyOf(location, fmt.Sprintf("%s%010d", versionPrefix, version))
}

// Read returns the state, or nil when there is none.
func (e Embedded) Read(ctx context.Context, location string) ([]byte, error) {
	found, err := e.history(ctx, location)
	return found.current, err
}

// Write stores data as the new state. It fails with problem.StateChanged unless data follows from the present state.
func (e Embedded) Write(ctx context.Context, location string, data []byte) error {
	next, ok := parseHeader(data)
	if !ok {
		return problem.New(problem.StateChanged,
			"what was sent for %s is not a state file, so the stored state is unchanged; look at the run's log", location)
	}
	var taken int64
	for {
		found, err := e.history(ctx, location)
		if err != nil || bytes.Equal(found.current, data) {
			return err
		}
		if found.last() < taken {
			return inconsistent(location, taken)
		}
		if current, ok := parseHeader(found.current); ok {
			if err := next.follows(current, location); err != nil {
				return err
			}
		}
		taken = found.last() + 1
		if err := e.add(ctx, location, found, data, 0); !errors.Is(err, store.ErrExists) {
			return err
		}
	}
}

func (e Embedded) history(ctx context.Context, location string) (history, error) {
	var missing int64
	for {
		versions, err := e.numbers(ctx, location)
		if err != nil || len(versions) == 0 {
			return history{}, err
		}
		found := history{versions: versions}
		found.current, err = e.Store.Get(ctx, versionKey(location, found.last()))
		if !errors.Is(err, store.ErrNotFound) {
			return found, err
		}
		if found.last() == missing {
			return history{}, inconsistent(location, missing)
		}
		missing = found.last() // It can have been pruned since the listing.
	}
}

func inconsistent(location string, version int64) error {
	return problem.New(problem.StoreCorrupt,
		"the store's listing and its content disagree about %s, a version of the state at %s; restore it from a backup",
		versionKey(location, version), location)
}

// add stores the next version, or fails with store.ErrExists. It then prunes old versions, except spared:
// a restore that is retried must still find the version that it restores.
func (e Embedded) add(ctx context.Context, location string, found history, data []byte, spared int64) error {
	if err := e.Store.Create(ctx, versionKey(location, found.last()+1), data); err != nil {
		return err
	}
	excess := max(0, len(found.versions)+1-keptVersions)
	for _, version := range slices.DeleteFunc(found.versions, func(version int64) bool { return version == spared })[:excess] {
		if err := e.Store.Delete(ctx, versionKey(location, version)); err != nil {
			log.FromContext(ctx).Error(err, "Leaving an old version of a state for the next write", "location", location)
			break
		}
	}
	return nil
}
