// Package memory bounds the memory that the manager spends on its tenants' code, plans and state.
//
// Work declares what it is about to allocate. Tiny work continues at once. Other work waits for a slot in the lane for its
// size, and lanes for larger sizes have fewer slots. Work only moves to a larger lane, so it cannot deadlock.
package memory

import (
	"context"
	"sync/atomic"
)

// What one piece of work may hold: without a slot, and with one in the small and the middle lane.
const (
	TinyBytes   = 128 << 10
	SmallBytes  = 4 << 20
	MiddleBytes = 32 << 20
)

// Pool is the slots for one kind of work.
type Pool struct{ small, middle, large lane }

// The pools that packages share. They are separate, so that saving a state never waits for a module to be parsed.
var (
	// Code is for rendering, fingerprints, snapshots and policies.
	Code = NewPool()
	// Blobs is for what passes through the gateway and the store.
	Blobs = NewPool()
)

// NewPool has all its slots free.
func NewPool() *Pool {
	return &Pool{small: lane{slots: 24, perTenant: 4}, middle: lane{slots: 3, perTenant: 1}, large: lane{slots: 1, perTenant: 1}}
}

// lease counts the bytes of one piece of work. It is for one goroutine at a time.
type lease struct {
	pool   *Pool
	tenant string
	bytes  int
	lane   *lane
	ended  atomic.Bool
}

type leaseKey struct{}

func leaseOf(ctx context.Context) *lease {
	if l, ok := ctx.Value(leaseKey{}).(*lease); ok && !l.ended.Load() {
		return l
	}
	return nil
}

// Begin starts a piece of work for a tenant, such as a namespace, and never waits. Inside another piece it joins
// that one, whatever its pool, so that nothing holds slots in both. end may be called more than once.
func (p *Pool) Begin(ctx context.Context, tenant string) (_ context.Context, end func()) {
	if leaseOf(ctx) != nil {
		return ctx, func() {}
	}
	l := &lease{pool: p, tenant: tenant}
	return context.WithValue(ctx, leaseKey{}, l), func() {
		l.ended.Store(true)
		l.moveTo(nil)
	}
}

// Use waits until ctx's work may allocate that many more bytes. It fails only when ctx ends.
// Outside any work, as in the command line, it returns at once.
func Use(ctx context.Context, bytes int) error {
	l := leaseOf(ctx)
	if l == nil {
		return nil
	}
	l.bytes += bytes
	needed := l.pool.laneFor(l.bytes)
	if needed == l.lane {
		return nil
	}
	if err := needed.enter(ctx, l.tenant); err != nil {
		return err
	}
	l.moveTo(needed)
	return nil
}

// HeldBy reports whether ctx's work has the pool's only slot for large work.
func (p *Pool) HeldBy(ctx context.Context) bool {
	l := leaseOf(ctx)
	return l != nil && l.lane == &p.large
}

func (l *lease) moveTo(next *lane) {
	if l.lane != nil {
		l.lane.leave(l.tenant)
	}
	l.lane = next
}

func (p *Pool) laneFor(bytes int) *lane {
	switch {
	case bytes <= TinyBytes:
		return nil
	case bytes <= SmallBytes:
		return &p.small
	case bytes <= MiddleBytes:
		return &p.middle
	}
	return &p.large
}

// Waiting counts the work that waits for a slot. The tests of other packages wait on it.
func (p *Pool) Waiting() (count int) {
	for _, l := range []*lane{&p.small, &p.middle, &p.large} {
		l.mutex.Lock()
		count += len(l.queue)
		l.mutex.Unlock()
	}
	return count
}
