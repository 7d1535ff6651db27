package fastpath

import (
	"io"
	"sync"
)

const maxHeldBytes = 1 << 20

// stderrRelay takes a provider's log and crash report to the engine that is using it. It holds what comes in between.
type stderrRelay struct {
	mu   sync.Mutex
	to   io.Writer
	held []byte
}

// Write never fails, since a provider whose stderr is closed would die.
func (r *stderrRelay) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.to != nil {
		_, _ = r.to.Write(data)
	} else if len(r.held) < maxHeldBytes {
		r.held = append(r.held, data...)
	}
	return len(data), nil
}

// sendTo takes nil while no engine uses the process.
func (r *stderrRelay) sendTo(to io.Writer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.to = to
	if to != nil {
		_, _ = to.Write(r.held)
		r.held = nil
	}
}
