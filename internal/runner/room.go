package runner

import (
	"context"
	"sync"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// ErrNoGateway is how a Job ends that has given up its room.
var ErrNoGateway = problem.Retry(problem.Interrupted, "the gateway could not be reached, so the pod left before it had changed anything; "+
	"see whether the manager runs, and check DNS and network policies")

// room is the pod's place on its node. On a full node the manager may be waiting for just that room,
// so a Job that has changed nothing does not wait for the gateway without end.
type room struct {
	// given ends when the Job gives up.
	given  context.Context
	giveUp func()

	mu sync.Mutex
	// patience is how long the gateway may be out of reach. Zero is for ever.
	patience  time.Duration
	lostSince time.Time
}

func newRoom(patience time.Duration, stop context.CancelCauseFunc) *room {
	given, end := context.WithCancel(context.Background())
	return &room{given: given, patience: patience, giveUp: func() {
		stop(ErrNoGateway)
		end()
	}}
}

func (r *room) waitAtMost(patience time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.patience = patience
}

// assigned is for a Job that has its assignment. Only a plan can be left, and made again later.
func (r *room) assigned(task protocol.Task, planPatience time.Duration) {
	if task == protocol.TaskPlan {
		r.waitAtMost(planPatience)
	} else {
		r.keep()
	}
}

// keep is for a Job that may change something from here on. It must stay, to save its state.
func (r *room) keep() { r.waitAtMost(0) }

// note is told of each call whether it got an answer, of any kind.
func (r *room) note(reached bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case reached:
		r.lostSince = time.Time{}
	case r.lostSince.IsZero():
		r.lostSince = time.Now()
	case r.patience > 0 && time.Since(r.lostSince) > r.patience:
		r.giveUp()
	}
}
