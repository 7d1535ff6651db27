package source

import (
	"sync"

	"github.com/loam-operator/loam/internal/git/giturl"
)

const (
	// callsPerServer bounds the git processes that wait for one server.
	callsPerServer = 32
	// retriesPerServer is the share of those that repositories which failed last time may take.
	retriesPerServer = 16
	// headsPerServer bounds the scratch repositories, each of which may grow to limits.headBytes.
	headsPerServer = 4
)

// hostLimiter limits concurrent work for each git host separately, so that a host that hangs does not block the others.
type hostLimiter struct {
	each int

	mu       sync.Mutex
	byServer map[string]*hostSlots
}

type hostSlots struct {
	taken chan struct{}
	users int
}

func newHostLimiter(each int) *hostLimiter {
	return &hostLimiter{each: each, byServer: map[string]*hostSlots{}}
}

// take waits for a free slot. It needs no context: only background jobs call it, and a watchdog ends each transfer that holds a slot.
func (l *hostLimiter) take(u giturl.URL) (done func()) {
	l.mu.Lock()
	slots := l.byServer[u.Host]
	if slots == nil {
		slots = &hostSlots{taken: make(chan struct{}, l.each)}
		l.byServer[u.Host] = slots
	}
	slots.users++
	l.mu.Unlock()

	slots.taken <- struct{}{}
	return func() {
		<-slots.taken
		l.mu.Lock()
		defer l.mu.Unlock()
		slots.users--
		if slots.users == 0 {
			delete(l.byServer, u.Host)
		}
	}
}
