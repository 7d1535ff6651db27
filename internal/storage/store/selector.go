package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// ownGroup holds records about a store itself, which never move to another.
const ownGroup = "store"

var (
	markerKey = Key{Group: ownGroup, Name: "in-use"}
	idKey     = Key{Group: ownGroup, Name: "id"}
)

// marker says which store is in use. It is always in Secrets.
type marker struct {
	Place Place `json:"place"`
	// ID is also in that store, which tells it from an emptied one, or one of the same name at another endpoint.
	ID string `json:"id"`
	// Move identifies the move under way, during which the store is closed.
	Move string `json:"move,omitempty"`
	// Leftovers are the ids of stores that hold only what an unfinished move left there.
	Leftovers []string `json:"leftovers,omitempty"`
}

// Selector opens the store that is in use, and no other: in another, state and claims would look absent.
type Selector struct {
	Secrets *Secrets
	// Credentials gives the manager's access to S3.
	Credentials func(ctx context.Context, region, roleARN string) (aws.CredentialsProvider, error)
}

func (s Selector) at(ctx context.Context, place Place) (Store, error) {
	if place.URL == InSecrets {
		return s.Secrets, nil
	}
	credentials, err := s.Credentials(ctx, place.Region, place.RoleARN)
	if err != nil {
		return nil, fmt.Errorf("opening the store at %s: %w", place.URL, err)
	}
	return NewS3(place, credentials), nil
}

func (s Selector) marker(ctx context.Context) (marker, error) {
	return GetJSON[marker](ctx, s.Secrets, markerKey)
}

// Open opens the store at place, and refuses if another is in use. The first call in a cluster makes the choice.
func (s Selector) Open(ctx context.Context, place Place) (Store, error) {
	place, err := place.Clean()
	if err != nil {
		return nil, err
	}
	inUse, err := s.marker(ctx)
	if errors.Is(err, ErrNotFound) {
		inUse, err = s.choose(ctx, place)
	}
	if err != nil {
		return nil, err
	}
	if inUse.Place.URL != place.URL {
		return nil, fmt.Errorf("the store in use is %s, and in %s its state and claims would look absent. Start the manager with %s. "+
			"To change stores, then run `kubectl -n loam-system exec deploy/loam-manager -- loam-manager move-store %s`, "+
			"and set those flags afterwards",
			inUse.Place.URL, place.URL, inUse.Place.Flags(), place.Flags())
	}
	opened, err := s.verified(ctx, place, inUse.ID)
	if err == nil && inUse.Place != place && inUse.Move == "" {
		inUse.Place = place // The same store, reached another way.
		err = PutJSON(ctx, s.Secrets, markerKey, inUse)
	}
	if err != nil {
		return nil, err
	}
	return &fenced{store: opened, selector: s, id: inUse.ID}, nil
}

// InUse opens the store that the manager uses, for reading. That works during a move, too.
func (s Selector) InUse(ctx context.Context) (Store, error) {
	inUse, err := s.marker(ctx)
	if errors.Is(err, ErrNotFound) {
		return s.Secrets, nil
	}
	if err != nil {
		return nil, err
	}
	return s.verified(ctx, inUse.Place, inUse.ID)
}

func (s Selector) verified(ctx context.Context, place Place, id string) (Store, error) {
	opened, err := s.at(ctx, place)
	if err != nil {
		return nil, err
	}
	found, err := GetJSON[string](ctx, opened, idKey)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	if found != id {
		return nil, fmt.Errorf("%s does not hold the store that Loam was using: it was emptied, or it is another of that name. "+
			"Check --store-endpoint, or restore it from a backup. To go on with what it holds now, delete the Secret %s/%s",
			place.URL, s.Secrets.namespace, headName(markerKey))
	}
	return opened, nil
}

// choose writes the first marker. If the store in Secrets already holds blobs, it is chosen whatever place says.
func (s Selector) choose(ctx context.Context, place Place) (marker, error) {
	held, err := contents(ctx, s.Secrets)
	if err != nil {
		return marker{}, err
	}
	if len(held) > 0 {
		place = Place{URL: InSecrets}
	}
	_, id, err := s.prepare(ctx, place)
	if err != nil {
		return marker{}, err
	}
	if err := CreateJSON(ctx, s.Secrets, markerKey, marker{Place: place, ID: id}); err != nil && !errors.Is(err, ErrExists) {
		return marker{}, err
	}
	return s.marker(ctx)
}

// prepare gives a store its id. The second try proves that it refuses to create twice, which claims and versions rely on.
func (s Selector) prepare(ctx context.Context, place Place) (Store, string, error) {
	opened, err := s.at(ctx, place)
	if err != nil {
		return nil, "", err
	}
	for range 2 {
		err := CreateJSON(ctx, opened, idKey, rand.Text())
		if errors.Is(err, ErrExists) {
			id, err := GetJSON[string](ctx, opened, idKey)
			return opened, id, err
		}
		if err != nil {
			return nil, "", err
		}
	}
	return nil, "",
		fmt.Errorf("%s ignores If-None-Match, so two writers could overwrite each other; use a service with conditional writes", place.URL)
}

func contents(ctx context.Context, s Store) ([]Item, error) {
	items, err := s.List(ctx, "")
	return slices.DeleteFunc(items, func(item Item) bool { return item.Key.Group == ownGroup }), err
}
