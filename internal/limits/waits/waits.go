// Package waits lets the holder of a shared resource, such as a worker, release it when its work is blocked on an outside server.
package waits

import (
	"context"
	"sync"
	"time"
)

type key struct{}

type holder struct {
	outer   *holder
	release func()

	mutex  sync.Mutex
	budget time.Duration
}

// Limit calls release, once, when the waits marked with Begin under the returned context add up to budget.
// The work is not cancelled. The end of the wait that exceeded the budget blocks until release has returned.
func Limit(ctx context.Context, budget time.Duration, release func()) context.Context {
	outer, _ := ctx.Value(key{}).(*holder)
	return context.WithValue(ctx, key{}, &holder{outer: outer, release: sync.OnceFunc(release), budget: budget})
}

// Begin marks a wait for a server, which lasts until end is called.
func Begin(ctx context.Context) (end func()) {
	h, _ := ctx.Value(key{}).(*holder)
	return h.begin()
}

func (h *holder) begin() (end func()) {
	if h == nil {
		return func() {}
	}
	endOuter := h.outer.begin()
	began := time.Now()
	timer := time.AfterFunc(h.spend(0), h.release)
	return func() {
		if !timer.Stop() {
			h.release() // The timer has fired: block until its call has returned.
		}
		h.spend(time.Since(began))
		endOuter()
	}
}

func (h *holder) spend(waited time.Duration) (left time.Duration) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.budget -= waited
	return h.budget
}
