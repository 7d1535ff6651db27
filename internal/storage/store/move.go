package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"
)

// move is one attempt to change stores. Its marker is the one that it last wrote.
type move struct {
	Selector
	own      marker
	from, to Store
	toID     string
}

// Move closes the store in use, copies it to place, reads the copy back, switches, and empties the old store.
// It is safe beside running managers, and can be repeated. A move to the store in use reopens it.
func (s Selector) Move(ctx context.Context, place Place) error {
	place, err := place.Clean()
	if err != nil {
		return err
	}
	m := move{Selector: s}
	m.own, err = s.marker(ctx)
	if err != nil {
		return fmt.Errorf("finding the store in use, which the manager records when it starts: %w", err)
	}
	m.from, err = s.verified(ctx, m.own.Place, m.own.ID)
	if err != nil {
		return err
	}
	m.to, m.toID, err = s.prepare(ctx, place)
	if err != nil {
		return err
	}
	switch sameURL, sameID := place.URL == m.own.Place.URL, m.toID == m.own.ID; {
	case sameURL && sameID:
		m.own.Move = ""
		return PutJSON(ctx, s.Secrets, markerKey, m.own)
	case sameID:
		return fmt.Errorf("%s holds a copy of the store in use, which may be out of date; choose an empty prefix", place.URL)
	}
	m.own.Move = rand.Text()
	if err := PutJSON(ctx, s.Secrets, markerKey, m.own); err != nil {
		return err
	}
	if err := m.copyAll(ctx, place); err != nil {
		reopened := m.own
		reopened.Move = ""
		return errors.Join(err, m.record(context.WithoutCancel(ctx), reopened))
	}
	return m.finish(ctx, place)
}

// check stops a move that a later command has taken over or called off.
func (m *move) check(ctx context.Context) error {
	current, err := m.marker(ctx)
	if err == nil && (current.Move != m.own.Move || current.ID != m.own.ID) {
		return errors.New("another move-store command has taken over")
	}
	return err
}

func (m *move) record(ctx context.Context, next marker) error {
	if err := m.check(ctx); err != nil {
		return err
	}
	m.own = next
	return PutJSON(ctx, m.Secrets, markerKey, next)
}

func (m *move) copyAll(ctx context.Context, place Place) error {
	leasesOver := time.After(2 * readLease)
	items, err := contents(ctx, m.from)
	if err != nil {
		return err
	}
	if err := m.prepareDestination(ctx, place, len(items) > 0); err != nil {
		return err
	}
	for _, item := range items {
		if err := m.copy(ctx, item.Key); err != nil {
			return err
		}
	}
	<-leasesOver
	return nil
}

// prepareDestination refuses a destination that holds another store's blobs, and empties one that an earlier attempt filled.
// With nothing to copy, as after the loss of a cluster, the destination is adopted with its content.
func (m *move) prepareDestination(ctx context.Context, place Place, hasBlobs bool) error {
	if slices.Contains(m.own.Leftovers, m.toID) {
		return m.empty(ctx, m.to)
	}
	held, err := contents(ctx, m.to)
	if err != nil || !hasBlobs {
		return err
	}
	if len(held) > 0 {
		return fmt.Errorf("%s already holds %d blobs, such as %s, and two stores cannot be merged; choose an empty one",
			place.URL, len(held), held[0].Key)
	}
	next := m.own
	next.Leftovers = append(next.Leftovers, m.toID)
	return m.record(ctx, next)
}

func (m *move) copy(ctx context.Context, key Key) error {
	data, err := m.from.Get(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil // A delete was under way when the store closed.
	}
	err = errors.Join(err, m.check(ctx))
	if err != nil {
		return err
	}
	if err := m.to.Put(ctx, key, data); err != nil {
		return err
	}
	copied, err := m.to.Get(ctx, key)
	if err == nil && !bytes.Equal(copied, data) {
		return fmt.Errorf("the copy of %s differs from the original; make sure that nothing else writes there, and try again", key)
	}
	return err
}

func (m *move) finish(ctx context.Context, place Place) error {
	old := m.own
	others := slices.DeleteFunc(old.Leftovers, func(id string) bool { return id == m.toID })
	if err := m.record(ctx, marker{Place: place, ID: m.toID, Leftovers: append(others, old.ID)}); err != nil {
		return err
	}
	if err := m.empty(ctx, m.from); err != nil {
		return fmt.Errorf("the store has moved, so restart the manager with %s. Unused copies remain in %s: %w",
			place.Flags(), old.Place.URL, err)
	}
	// Without its id, the old store no longer matches the marker's Leftovers, so a move back never empties it.
	return m.from.Delete(ctx, idKey)
}

func (m *move) empty(ctx context.Context, s Store) error {
	items, err := contents(ctx, s)
	if err != nil {
		return err
	}
	for _, item := range items {
		if err := m.check(ctx); err != nil {
			return err
		}
		if err := s.Delete(ctx, item.Key); err != nil {
			return err
		}
	}
	return nil
}
