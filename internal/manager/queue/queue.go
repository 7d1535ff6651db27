// Package queue limits how many Jobs run at once, and shares the places fairly.
// It lives in the leader's memory, and is rebuilt from run status.
package queue

import (
	"cmp"
	"container/list"
	"fmt"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// lane holds the waiting runs that only their order of arrival tells apart.
type lane struct {
	rank                   rank
	namespace, environment string
}

// rank orders runs by their purpose.
type rank int

const (
	change rank = iota
	pullRequestPlan
	driftCheck
)

func laneOf(run *v1alpha1.TerraformRun, environment string) lane {
	in := lane{change, run.WorkspaceKey().Namespace, environment}
	switch {
	case run.Spec.PullRequest != nil:
		in.rank = pullRequestPlan
	case run.Automatic() && run.Spec.Operation == v1alpha1.OperationDriftCheck:
		in.rank = driftCheck
	}
	return in
}

type waiter struct {
	run     client.ObjectKey
	lane    lane
	arrival int
}

// Queue hands out places.
type Queue struct {
	limit int

	mutex   sync.Mutex
	wake    func(client.ObjectKey)
	limits  map[string]int
	running map[client.ObjectKey]lane
	// byNamespace and byEnvironment count the running.
	byNamespace, byEnvironment map[string]int
	// pending are the running whose pods have not started.
	pending map[client.ObjectKey]*pendingPod
	lanes   map[lane]*list.List
	waiting map[client.ObjectKey]*list.Element
	// served is the tick at which each namespace last got a place.
	served map[string]int
	ticks  int
}

// New is a queue with limit places.
func New(limit int) *Queue {
	return &Queue{
		limit:         limit,
		limits:        map[string]int{},
		running:       map[client.ObjectKey]lane{},
		byNamespace:   map[string]int{},
		byEnvironment: map[string]int{},
		pending:       map[client.ObjectKey]*pendingPod{},
		lanes:         map[lane]*list.List{},
		waiting:       map[client.ObjectKey]*list.Element{},
		served:        map[string]int{},
	}
}

// Open sets what to call when a waiting run gets a place.
func (q *Queue) Open(wake func(client.ObjectKey)) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.wake = wake
}

// Occupy gives a place to a run that already has a Job, free or not, and notes how far its pod has come.
func (q *Queue) Occupy(run *v1alpha1.TerraformRun, pod Pod) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	key := client.ObjectKeyFromObject(run)
	if !q.has(key) {
		q.dequeue(key)
		q.seat(key, laneOf(run, run.Status.Inputs.Environment))
	}
	q.notePod(key, pod)
	q.fill()
}

// Follow notes how far a run's pod has come, and reports whether the run has a place.
// Unlike Occupy it gives none, so its caller may be out of date.
func (q *Queue) Follow(run client.ObjectKey, pod Pod) (seated bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if !q.has(run) {
		return false
	}
	q.notePod(run, pod)
	q.fill()
	return true
}

// Enter reports whether the run has a place, and otherwise what it waits for.
func (q *Queue) Enter(run *v1alpha1.TerraformRun, env *v1alpha1.TerraformEnvironment) (admitted bool, why string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	key, in := client.ObjectKeyFromObject(run), laneOf(run, env.Name)
	q.limits[env.Name] = int(env.Spec.MaxConcurrentRuns)
	if !q.has(key) && q.waiting[key] == nil {
		if q.lanes[in] == nil {
			q.lanes[in] = list.New()
		}
		q.ticks++
		q.waiting[key] = q.lanes[in].PushBack(waiter{key, in, q.ticks})
	}
	q.fill()
	switch {
	case q.has(key):
		return true, ""
	case q.full(env.Name):
		return false, fmt.Sprintf("waiting for one of the %d places of environment %s (maxConcurrentRuns)", q.limits[env.Name], env.Name)
	case len(q.running) < q.limit:
		return false, "waiting for the pods of earlier runs to start; if that takes long, the nodes are full or those runs say what keeps them"
	}
	return false, fmt.Sprintf("waiting for one of the manager's %d places for runs (--max-concurrent-runs)", q.limit)
}

// Leave frees the run's place, or takes it out of the line.
func (q *Queue) Leave(run client.ObjectKey) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.dequeue(run)
	if in, seated := q.running[run]; seated {
		delete(q.pending, run)
		delete(q.running, run)
		q.byNamespace[in.namespace]--
		q.byEnvironment[in.environment]--
		q.fill()
	}
	if len(q.running) == 0 && len(q.waiting) == 0 {
		clear(q.served)
		clear(q.byNamespace)
	}
}

// Depth is how many runs have a place, and how many wait for one.
func (q *Queue) Depth() (running, waiting int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return len(q.running), len(q.waiting)
}

func (q *Queue) has(run client.ObjectKey) bool {
	_, seated := q.running[run]
	return seated
}

func (q *Queue) full(environment string) bool {
	return q.limits[environment] > 0 && q.byEnvironment[environment] >= q.limits[environment]
}

func (q *Queue) seat(run client.ObjectKey, in lane) {
	q.ticks++
	q.running[run] = in
	q.served[in.namespace] = q.ticks
	q.byNamespace[in.namespace]++
	q.byEnvironment[in.environment]++
	q.notePod(run, Pending)
}

func (q *Queue) dequeue(run client.ObjectKey) {
	element := q.waiting[run]
	if element == nil {
		return
	}
	in := element.Value.(waiter).lane
	delete(q.waiting, run)
	q.lanes[in].Remove(element)
	if q.lanes[in].Len() == 0 {
		delete(q.lanes, in)
	}
}

func (q *Queue) fill() {
	for len(q.running) < q.limit {
		var next *waiter
		kept := q.keptBack()
		for in, line := range q.lanes {
			first := line.Front().Value.(waiter)
			eligible := !kept[in] && !q.full(in.environment)
			if eligible && (next == nil || q.goesBefore(first, *next)) {
				next = &first
			}
		}
		if next == nil {
			return
		}
		q.dequeue(next.run)
		q.seat(next.run, next.lane)
		q.wake(next.run)
	}
}

// goesBefore goes by rank, then prefers the namespace with the fewest places, then the one served longest ago.
func (q *Queue) goesBefore(a, b waiter) bool {
	if a.lane.rank != b.lane.rank {
		return a.lane.rank < b.lane.rank
	}
	first, second := a.lane.namespace, b.lane.namespace
	return cmp.Or(
		cmp.Compare(q.byNamespace[first], q.byNamespace[second]),
		cmp.Compare(q.served[first], q.served[second]),
		cmp.Compare(a.arrival, b.arrival),
	) < 0
}
