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

// turns bounds what is under way at each server by itself, so that one that hangs uses up only its own.
type turns struct {
	each int

	mu       sync.Mutex
	byServer map[string]*line
}

type line struct {
	taken chan struct{}
	users int
}

func newTurns(each int) *turns { return &turns{each: each, byServer: map[string]*line{}} }

// take needs no way to give up: nobody waits for it but a flight, and a watchdog ends each turn.
func (t *turns) take(u giturl.URL) (done func()) {
	t.mu.Lock()
	in := t.byServer[u.Host]
	if in == nil {
		in = &line{taken: make(chan struct{}, t.each)}
		t.byServer[u.Host] = in
	}
	in.users++
	t.mu.Unlock()

	in.taken <- struct{}{}
	return func() {
		<-in.taken
		t.mu.Lock()
		defer t.mu.Unlock()
		if in.users--; in.users == 0 {
			delete(t.byServer, u.Host)
		}
	}
}
