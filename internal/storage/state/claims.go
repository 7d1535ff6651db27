// Package state keeps embedded state, and records which workspace owns each state location.
package state

import (
	"context"
	"crypto/rand"
	"errors"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/store"
	"github.com/loam-operator/loam/internal/text/names"
)

// Group is the store group of everything about the state at location.
func Group(location string) string { return "state-" + names.Digest(location) }

func keyOf(location, name string) store.Key { return store.Key{Group: Group(location), Name: name} }

// Claims keeps two workspaces from sharing a state.
type Claims struct{ Store store.Store }

// claim is a link in a chain whose last link names the owner. A transfer creates the next link, so only one of two
// concurrent transfers succeeds. Deleting the first link releases the whole chain at once.
type claim struct {
	ID        string `json:"id"`
	Location  string `json:"location"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

const claimName = "claim"

func newClaim(location string, owner types.NamespacedName) claim {
	return claim{ID: rand.Text(), Location: location, Namespace: owner.Namespace, Name: owner.Name}
}

func (c claim) owner() types.NamespacedName {
	return types.NamespacedName{Namespace: c.Namespace, Name: c.Name}
}

func (c claim) nextKey() store.Key { return keyOf(c.Location, claimName+"-after-"+c.ID) }

// claimChain is a chain's last claim, and the keys of its links. It has no links when nobody holds the location.
type claimChain struct {
	claim
	links []store.Key
}

func (c claimChain) free() bool { return len(c.links) == 0 }

func (c claimChain) heldBy(owner types.NamespacedName) bool { return !c.free() && c.owner() == owner }

func (c Claims) readChain(ctx context.Context, location string) (claimChain, error) {
	var found claimChain
	for key := keyOf(location, claimName); ; key = found.nextKey() {
		link, err := store.GetJSON[claim](ctx, c.Store, key)
		if err != nil {
			return found, ignore(err, store.ErrNotFound)
		}
		found = claimChain{claim: link, links: append(found.links, key)}
	}
}

// Claim makes location the owner's, or fails with problem.StateClaimed.
func (c Claims) Claim(ctx context.Context, location string, owner types.NamespacedName) error {
	for {
		held, err := c.readChain(ctx, location)
		if err != nil || held.heldBy(owner) {
			return err
		}
		if !held.free() {
			return held.refusal()
		}
		if err := store.CreateJSON(ctx, c.Store, keyOf(location, claimName), newClaim(location, owner)); !errors.Is(err, store.ErrExists) {
			return err
		}
	}
}

// Check fails as Claim would, and claims nothing.
func (c Claims) Check(ctx context.Context, location string, owner types.NamespacedName) error {
	held, err := c.readChain(ctx, location)
	if err != nil || held.free() || held.heldBy(owner) {
		return err
	}
	return held.refusal()
}

func (c claimChain) refusal() error {
	return problem.New(problem.StateClaimed, "the state at %s belongs to the workspace %s, and two workspaces cannot share one; "+
		"give this workspace a state key of its own", c.Location, c.owner())
}

// Transfer hands a renamed workspace's claim to its successor in environment. A free location stays free.
func (c Claims) Transfer(ctx context.Context, location string, from, to types.NamespacedName, environment string) error {
	for {
		held, err := c.readChain(ctx, location)
		if err != nil || held.free() || held.heldBy(to) {
			return err
		}
		if !held.heldBy(from) {
			return problem.New(problem.StateClaimed, "the state at %s belongs to the workspace %s, not to %s; correct state.movedFrom",
				location, held.owner(), from)
		}
		if err := c.checkEnvironment(ctx, location, environment); err != nil {
			return err
		}
		if err := store.CreateJSON(ctx, c.Store, held.nextKey(), newClaim(location, to)); !errors.Is(err, store.ErrExists) {
			return err
		}
	}
}

// Release gives up the owner's claim. Another workspace's claim stays.
func (c Claims) Release(ctx context.Context, location string, owner types.NamespacedName) error {
	held, err := c.readChain(ctx, location)
	if err != nil || !held.heldBy(owner) {
		return err
	}
	return deleteInOrder(ctx, c.Store, held.links...)
}

func deleteInOrder(ctx context.Context, s store.Store, keys ...store.Key) error {
	for _, key := range keys {
		if err := s.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

func ignore(err, expected error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}
