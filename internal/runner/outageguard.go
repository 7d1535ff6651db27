package runner

import (
	"context"
	"sync"
	"time"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
)

// ErrNoGateway is the error of a Job that exits because the gateway was unreachable for too long.
var ErrNoGateway = problem.Retry(problem.Interrupted, "the gateway could not be reached, so the pod left before it had changed anything; "+
	"see whether the manager runs, and check DNS and network policies")

// outageGuard ends a Job that has changed nothing when the gateway stays unreachable.
// On a full node the manager's pod may be Pending for the very resources that this pod takes, so waiting could deadlock.
type outageGuard struct {
	// expired ends when the Job gives up.
	expired context.Context
	giveUp  func()

	mu sync.Mutex
	// limit is how long the gateway may be unreachable. Zero means no limit.
	limit     time.Duration
	lostSince time.Time
}

func newOutageGuard(limit time.Duration, stop context.CancelCauseFunc) *outageGuard {
	expired, end := context.WithCancel(context.Background())
	return &outageGuard{expired: expired, limit: limit, giveUp: func() {
		stop(ErrNoGateway)
		end()
	}}
}

func (r *outageGuard) setLimit(limit time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.limit = limit
}

// assigned sets the limit for the Job's task. Only a plan is safe to abandon, because a later run repeats it.
func (r *outageGuard) assigned(task runjob.Task, planLimit time.Duration) {
	if task == runjob.TaskPlan {
		r.setLimit(planLimit)
	} else {
		r.disable()
	}
}

// disable is called before the Job may change anything. From then on it must wait for the gateway, to save its state.
func (r *outageGuard) disable() { r.setLimit(0) }

// recordCall notes whether a call got any answer, and gives up once the outage has lasted past the limit.
func (r *outageGuard) recordCall(reached bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case reached:
		r.lostSince = time.Time{}
	case r.lostSince.IsZero():
		r.lostSince = time.Now()
	case r.limit > 0 && time.Since(r.lostSince) > r.limit:
		r.giveUp()
	}
}
