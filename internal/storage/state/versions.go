package state

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/store"
)

// Version is one kept version of embedded state.
type Version struct {
	Number int64
	Time   time.Time
}

// Versions lists the kept versions, oldest first. The last is the state.
func (e Embedded) Versions(ctx context.Context, location string) ([]Version, error) {
	items, err := e.Store.List(ctx, Group(location))
	var versions []Version
	for _, item := range items {
		digits, isVersion := strings.CutPrefix(item.Key.Name, versionPrefix)
		if number, err := strconv.ParseInt(digits, 10, 64); isVersion && err == nil {
			versions = append(versions, Version{Number: number, Time: item.Created})
		}
	}
	slices.SortFunc(versions, func(a, b Version) int { return cmp.Compare(a.Number, b.Number) })
	return versions, err
}

func (e Embedded) numbers(ctx context.Context, location string) ([]int64, error) {
	versions, err := e.Versions(ctx, location)
	numbers := make([]int64, len(versions))
	for i, version := range versions {
		numbers[i] = version.Number
	}
	return numbers, err
}

// ReadVersion returns a kept version, or a problem that lists the kept ones.
func (e Embedded) ReadVersion(ctx context.Context, location string, number int64) ([]byte, error) {
	if !strings.HasPrefix(location, v1alpha1.EmbeddedStateScheme) {
		return nil, problem.New(problem.StateMissing,
			"Loam keeps versions only of embedded state, and so none of %s; use the backend's own versioning", location)
	}
	data, err := e.Store.Get(ctx, versionKey(location, number))
	if !errors.Is(err, store.ErrNotFound) {
		return data, err
	}
	kept, err := e.numbers(ctx, location)
	switch {
	case err != nil:
		return nil, err
	case len(kept) == 0:
		return nil, problem.New(problem.StateMissing,
			"there is no version of the state at %s; check the location, or restore the store from a backup", location)
	}
	return nil, problem.New(problem.StateMissing, "the state at %s has no version %d; choose one of the kept versions %v",
		location, number, kept)
}

// Restore makes a kept version's bytes the state again, as a new version. It works when the newest is damaged.
func (e Embedded) Restore(ctx context.Context, location string, number int64) error {
	data, err := e.ReadVersion(ctx, location, number)
	if err != nil {
		return err
	}
	var taken int64
	for {
		found, err := e.history(ctx, location)
		failed := err != nil && !problem.Is(err, problem.StoreCorrupt)
		restored := err == nil && bytes.Equal(found.current, data)
		if failed || restored {
			return err
		}
		if found.last() < max(taken, number) {
			return inconsistent(location, max(taken, number))
		}
		taken = found.last() + 1
		if err := e.add(ctx, location, found, data, number); !errors.Is(err, store.ErrExists) {
			return err
		}
	}
}
