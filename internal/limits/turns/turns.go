// Package turns limits concurrent work for each key, so that work that hangs holds up only its own key.
package turns

import (
	"context"
	"sync"
)

// Keyed is a first-in, first-out semaphore for each key. The zero value is ready.
type Keyed struct {
	mutex      sync.Mutex
	semaphores map[string]*semaphore
}

type semaphore struct {
	taken chan struct{}
	calls int
}

// Take waits for one of the key's limit slots, or until ctx ends. Every call for a key must give the same number.
func (t *Keyed) Take(ctx context.Context, key string, limit int) (done func(), err error) {
	t.mutex.Lock()
	if t.semaphores == nil {
		t.semaphores = map[string]*semaphore{}
	}
	if t.semaphores[key] == nil {
		t.semaphores[key] = &semaphore{taken: make(chan struct{}, limit)}
	}
	own := t.semaphores[key]
	own.calls++
	t.mutex.Unlock()

	leave := func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if own.calls--; own.calls == 0 {
			delete(t.semaphores, key)
		}
	}
	select {
	case own.taken <- struct{}{}:
		return func() { <-own.taken; leave() }, nil
	case <-ctx.Done():
		leave()
		return nil, ctx.Err()
	}
}
