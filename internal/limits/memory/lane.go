package memory

import (
	"context"
	"slices"
	"sync"

	"github.com/loam-operator/loam/internal/limits/waits"
)

// lane is a fair semaphore. A tenant holds at most perTenant of its slots, and waiting tenants are served round-robin.
type lane struct {
	slots, perTenant int

	mutex   sync.Mutex
	holders []string
	queue   []*waiter
}

type waiter struct {
	tenant   string
	admitted chan struct{}
}

func (l *lane) enter(ctx context.Context, tenant string) error {
	w := &waiter{tenant: tenant, admitted: make(chan struct{})}
	l.mutex.Lock()
	l.queue = append(l.queue, w)
	l.admitNext()
	l.mutex.Unlock()

	defer waits.Begin(ctx)() // A long wait frees the controller's worker for other objects.
	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	index := slices.Index(l.queue, w)
	if index < 0 {
		return nil // It was admitted meanwhile.
	}
	l.queue = slices.Delete(l.queue, index, index+1)
	return ctx.Err()
}

// leave sends the tenant's other work to the back of the queue.
func (l *lane) leave(tenant string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	index := slices.Index(l.holders, tenant)
	l.holders = slices.Delete(l.holders, index, index+1)
	var others, own []*waiter
	for _, w := range l.queue {
		if w.tenant == tenant {
			own = append(own, w)
		} else {
			others = append(others, w)
		}
	}
	l.queue = slices.Concat(others, own)
	l.admitNext()
}

func (l *lane) admitNext() {
	if len(l.holders) == l.slots {
		return
	}
	next := slices.IndexFunc(l.queue, func(w *waiter) bool { return l.heldBy(w.tenant) < l.perTenant })
	if next < 0 {
		return
	}
	l.holders = append(l.holders, l.queue[next].tenant)
	close(l.queue[next].admitted)
	l.queue = slices.Delete(l.queue, next, next+1)
}

func (l *lane) heldBy(tenant string) (slots int) {
	for _, holder := range l.holders {
		if holder == tenant {
			slots++
		}
	}
	return slots
}
