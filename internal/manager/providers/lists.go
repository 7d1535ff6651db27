package providers

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/singleflight"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/internal/limits/lru"
)

const (
	maxLists = 512
	listTTL  = 3 * time.Minute
	// refreshTimeout is how long a run waits for a new list when there is an old one.
	refreshTimeout = 5 * time.Second
)

// lists remembers version lists.
type lists struct {
	clock   clock.PassiveClock
	known   *lru.Cache[string, list]
	flights singleflight.Group
}

type list struct {
	versions []string
	asked    time.Time
}

func newLists() *lists {
	return &lists{clock: clock.RealClock{}, known: lru.New[string, list](maxLists)}
}

func (l *lists) get(ctx context.Context, key string, fetch func(context.Context) ([]string, error)) ([]string, error) {
	last, found := l.known.Get(key)
	if found && l.fresh(last) {
		return last.versions, nil
	}
	if found {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, refreshTimeout)
		defer cancel()
	}
	err := share(ctx, &l.flights, key, func(ctx context.Context) error { return l.refresh(ctx, key, fetch) })
	if found && ctx.Err() != nil {
		return last.versions, nil
	}
	last, _ = l.known.Get(key)
	return last.versions, err
}

func (l *lists) fresh(last list) bool { return l.clock.Since(last.asked) < listTTL }

func (l *lists) refresh(ctx context.Context, key string, fetch func(context.Context) ([]string, error)) error {
	last, found := l.known.Get(key)
	if found && l.fresh(last) {
		return nil
	}
	versions, err := fetch(ctx)
	if found && err != nil && !errors.Is(err, errMissing) {
		log.FromContext(ctx).Info("keeping an old list of versions", "provider", key, "cause", err.Error())
		versions, err = last.versions, nil
	}
	if err == nil {
		l.known.Add(key, list{versions, l.clock.Now()}, 1)
	}
	return err
}
