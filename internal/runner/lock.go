package runner

import (
	"context"
	"fmt"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// isDead asks the gateway whether the lock's holder is dead. If not, the gateway records the lock in the run's status.
func (j *job) isDead(ctx context.Context, lock protocol.Lock) (bool, error) {
	var reply protocol.LockReply
	err := j.gateway.do(ctx, post(protocol.LockRoute, lock, into(&reply)))
	return reply.Dead, err
}

// unlock frees the lock that a person named, and no other.
func (j *job) unlock() error {
	if err := j.init(); err != nil {
		return err
	}
	defer j.journal.step("unlock")()
	id := j.assignment.LockID
	lock, err := j.engine.HeldLock(j.work)
	switch {
	case err != nil:
		return err
	case lock == nil:
		return problem.New(problem.StateChanged, "the state is not locked, so there is no lock %s to free; nothing more is needed", id)
	case lock.ID != id:
		_, _ = j.isDead(j.work, lock.Lock) // The message names the lock even if status does not.
		return problem.New(problem.StateLocked, "lock %s is not held, and nothing was freed: %s. "+
			"If that holder is gone for good, create a TerraformRun with operation Unlock and lockID %s.", id, lock.Describe(time.Now()), lock.ID)
	}
	j.journal.Log(fmt.Sprintf("Freeing lock %s of %s, as the run asks.", id, lock.Who))
	return j.engine.Unlock(j.work, id)
}
