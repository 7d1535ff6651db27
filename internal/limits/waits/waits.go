// Package waits tells whoever holds something shared, such as a worker, that the work under it is waiting for an outside server.
package waits

import (
	"context"
	"sync"
	"time"
)

type key struct{}

type holder struct {
	outer *holder
	letGo func()

	mutex    sync.Mutex
	patience time.Duration
}

// Limit has letGo called, once, when the work under the returned context has waited that long in all.
// The work itself goes on. The wait that calls letGo does not end before letGo has returned.
func Limit(ctx context.Context, patience time.Duration, letGo func()) context.Context {
	outer, _ := ctx.Value(key{}).(*holder)
	return context.WithValue(ctx, key{}, &holder{outer: outer, letGo: sync.OnceFunc(letGo), patience: patience})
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
	endOuter, began, timer := h.outer.begin(), time.Now(), time.AfterFunc(h.spend(0), h.letGo)
	return func() {
		if !timer.Stop() {
			h.letGo() // It may still be running.
		}
		h.spend(time.Since(began))
		endOuter()
	}
}

func (h *holder) spend(waited time.Duration) (left time.Duration) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.patience -= waited
	return h.patience
}
