package queue

import (
	"maps"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Kubernetes knows no tenants, so on full nodes the queue stays fair by keeping runs back.
const (
	// maxPending is how many runs of a lane may have a place while their pods have not started.
	// Each further pod would compete for room with every other tenant's.
	maxPending = 2
	// The scheduler tries a pod less often the longer it has waited, so new pods can overtake an old one without end.
	// A lane that does so is paused until that pod is scheduled, or for pauseTime. One pod causes at most maxPauses: it may fit nowhere.
	pauseTime = 30 * time.Second
	maxPauses = 2
)

// Pod is how far a run's pod has come.
type Pod int

// The stages of a pod.
const (
	// Pending has no node yet, or cannot start there.
	Pending Pod = iota
	// Unschedulable is Pending, and the scheduler has found no room for it.
	Unschedulable
	// Placed has a node, and nothing keeps it.
	Placed
)

// pendingPod is the pod of a run that has a place in the queue, until it is placed on a node.
type pendingPod struct {
	lane          lane
	seated        int
	unschedulable bool
	// paused are the lanes that have overtaken it, and now wait for it. pauses is how often there were any.
	paused map[lane]bool
	pauses int
}

func (q *Queue) notePod(run client.ObjectKey, pod Pod) {
	known := q.pending[run]
	switch {
	case pod != Placed && known == nil:
		q.pending[run] = &pendingPod{lane: q.running[run], seated: q.ticks, unschedulable: pod == Unschedulable, paused: map[lane]bool{}}
	case pod != Placed:
		known.unschedulable = pod == Unschedulable
	case known != nil:
		delete(q.pending, run)
		// A pod that was scheduled at once does not show that the nodes are full.
		if known.unschedulable {
			q.noteOvertaking(known)
		}
	}
}

func (q *Queue) noteOvertaking(placed *pendingPod) {
	for _, older := range q.pending {
		switch {
		case !older.unschedulable || older.seated >= placed.seated:
		case len(older.paused) > 0:
			older.paused[placed.lane] = true
		case older.pauses < maxPauses:
			older.pauses++
			older.paused[placed.lane] = true
			time.AfterFunc(pauseTime, func() { q.endPause(older) })
		}
	}
}

func (q *Queue) endPause(pod *pendingPod) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	clear(pod.paused)
	q.fill()
}

// keptBack are the lanes that get no place for the sake of Pending pods.
func (q *Queue) keptBack() map[lane]bool {
	kept, count := map[lane]bool{}, map[lane]int{}
	for _, pod := range q.pending {
		count[pod.lane]++
		if count[pod.lane] >= maxPending {
			kept[pod.lane] = true
		}
		maps.Copy(kept, pod.paused)
	}
	return kept
}
