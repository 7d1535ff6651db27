package source

import (
	"context"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/limits/turns"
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
	each   int
	byHost turns.Keyed
}

// take waits for a free slot. It needs no context: only background jobs call it, and a watchdog ends each transfer that holds a slot.
func (l *hostLimiter) take(u giturl.URL) (done func()) {
	done, _ = l.byHost.Take(context.Background(), u.Host, l.each) // Take fails only when its context ends.
	return done
}
