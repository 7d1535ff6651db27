package state

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/store"
)

const (
	useName         = "in-use"
	environmentName = "environment"
)

// Use records, before the first apply, that there may be state at location. From then on the claim outlives its workspace.
func (c Claims) Use(ctx context.Context, location string, owner types.NamespacedName, environment string) error {
	if err := c.Claim(ctx, location, owner); err != nil {
		return err
	}
	if err := store.PutJSON(ctx, c.Store, keyOf(location, environmentName), environment); err != nil {
		return err
	}
	return ignore(store.CreateJSON(ctx, c.Store, keyOf(location, useName), location), store.ErrExists)
}

func (c Claims) checkEnvironment(ctx context.Context, location, environment string) error {
	used, err := store.GetJSON[string](ctx, c.Store, keyOf(location, environmentName))
	if err != nil || used == environment {
		return ignore(err, store.ErrNotFound)
	}
	return problem.New(problem.StateClaimed, "the state at %s was used in the environment %s, and a rename cannot take it to %s; "+
		"create this workspace in %[2]s, or remove state.movedFrom", location, used, environment)
}

// ReleaseUnused gives up a claim that protects nothing, such as one on a mistyped key.
func (c Claims) ReleaseUnused(ctx context.Context, location string, owner types.NamespacedName) error {
	if _, err := c.Store.Get(ctx, keyOf(location, useName)); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return c.Release(ctx, location, owner)
}

// Purge deletes the location's records after a complete destroy. It deletes nothing while there is an unsaved state,
// which the next workspace to claim the location would otherwise inherit. Displaced copies, which no run reads, always stay.
func (c Claims) Purge(ctx context.Context, location string, owner types.NamespacedName) error {
	held, err := c.readChain(ctx, location)
	if err != nil || !held.heldBy(owner) {
		return err
	}
	items, err := c.Store.List(ctx, Group(location))
	if err != nil {
		return err
	}
	// Versions are listed oldest first, so an interrupted purge never makes an old one the state.
	var keys []store.Key
	for _, item := range items {
		if item.Key.Name == unsavedName {
			return nil
		}
		if !strings.HasPrefix(item.Key.Name, copyPrefix) && !slices.Contains(held.links, item.Key) {
			keys = append(keys, item.Key)
		}
	}
	return deleteInOrder(ctx, c.Store, slices.Concat(keys, []store.Key{originKey(owner)}, held.links)...)
}
