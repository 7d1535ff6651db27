// Package turns limits concurrent work for each key, so that work that hangs holds up only its own key.
package turns

import (
	"context"
	"sync"
)

// Keyed lets a number of calls at a time go ahead for each key, in the order of their arrival. The zero value is ready.
type Keyed struct {
	mutex sync.Mutex
	lines map[string]*line
}

type line struct {
	taken chan struct{}
	calls int
}

// Take waits for one of the key's atOnce places, or until ctx ends. Every call for a key must give the same number.
func (t *Keyed) Take(ctx context.Context, key string, atOnce int) (done func(), err error) {
	t.mutex.Lock()
	if t.lines == nil {
		t.lines = map[string]*line{}
	}
	if t.lines[key] == nil {
		t.lines[key] = &line{taken: make(chan struct{}, atOnce)}
	}
	own := t.lines[key]
	own.calls++
	t.mutex.Unlock()

	leave := func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if own.calls--; own.calls == 0 {
			delete(t.lines, key)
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
