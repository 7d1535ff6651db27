package gateway

import (
	"context"
	"sync"
)

// turns lets a number of calls at a time go ahead for each key, in the order of their arrival.
type turns struct {
	mutex sync.Mutex
	lines map[string]*line
}

type line struct {
	taken chan struct{}
	calls int
}

func (t *turns) take(ctx context.Context, key string, atOnce int) (done func(), err error) {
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
