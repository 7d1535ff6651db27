package state

import (
	"context"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/store"
)

// LostPodPrefix starts the id of a lock that is Loam's own record, and not the backend's.
const LostPodPrefix = "pod/"

const lostPodName = "lost-pod"

// LostPod is a pod that vanished with its node, and may still be at work on a state.
type LostPod struct {
	Name  string    `json:"name"`
	Until time.Time `json:"until"`
}

// LockID is what an Unlock run names to end the wait.
func (p LostPod) LockID() string { return LostPodPrefix + p.Name }

// NoteLostPod records the pod. A repeat does not prolong the wait, and another pod does not shorten it.
func (e Embedded) NoteLostPod(ctx context.Context, location string, pod LostPod) error {
	known, err := e.LostPod(ctx, location)
	covered := known != nil && (known.Name == pod.Name || known.Until.After(pod.Until))
	if err != nil || covered {
		return err
	}
	return store.PutJSON(ctx, e.Store, keyOf(location, lostPodName), pod)
}

// LostPod returns the recorded pod, whether or not its time has passed, or nil when there is none.
func (e Embedded) LostPod(ctx context.Context, location string) (*LostPod, error) {
	pod, err := store.GetJSON[*LostPod](ctx, e.Store, keyOf(location, lostPodName))
	return pod, ignore(err, store.ErrNotFound)
}

// ForgetLostPod ends the wait for the pod that lockID names, or fails with problem.StateLocked.
func (e Embedded) ForgetLostPod(ctx context.Context, location, lockID string) error {
	pod, err := e.LostPod(ctx, location)
	switch {
	case err != nil:
		return err
	case pod == nil:
		return problem.New(problem.StateLocked, "the state at %s has no lock %.100q, so nothing was freed; "+
			"if the workspace still waits, take the id from its status.state.lock", location, lockID)
	case pod.LockID() != lockID:
		return problem.New(problem.StateLocked, "the lock on the state at %s is %s, not %.100q; "+
			"if that pod's machine is certainly off, create an Unlock run with its id", location, pod.LockID(), lockID)
	}
	return e.Store.Delete(ctx, keyOf(location, lostPodName))
}
