package pullrequest

import (
	"maps"
	"slices"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
)

// commentsLag is how long after a request last looked changed its comments are still read. GitLab shows a change at most once a minute.
const commentsLag = 2 * time.Minute

// watched is what the leader remembers of a repository. Losing it costs only a few calls.
type watched struct {
	// forge is nil until a credential could be read.
	forge forge.Repository
	// gitSince is how fresh a look at git must be: no base may be older than a request's head, which can include it.
	gitSince time.Time
	// pokedAt is when the last webhook came, until a poll follows it.
	pokedAt time.Time
	// faults are by environment.
	faults   map[string]error
	requests map[int64]*activity
	schedule schedule
}

// schedule is used only by the repository's poller, and so needs no lock.
type schedule struct {
	// A request that was merged before since, and has no record, gets none.
	since time.Time
	next  time.Time
	// credentials and seen are digests of the credentials that were last tried, and of the members and branches that requests last saw.
	credentials, seen string
	// merged are the lately merged requests that have had their record.
	merged map[int64]bool
}

// activity says when a request's comments need reading, and when Loam's comment and statuses are due again.
type activity struct {
	updatedAt, lastRead, readUntil time.Time
	unread                         bool
	commentedAt, recheckedAt       time.Time
	// pipeline is the newest that the request is known to have had.
	pipeline int64
	verdicts headVerdicts
}

// ran notes a pipeline, and reports whether it is a new one.
func (a *activity) ran(pipeline int64) bool {
	isNew := pipeline > a.pipeline
	a.pipeline = max(a.pipeline, pipeline)
	return isNew
}

// polled notes that the request is open, and reports whether there may be new comments.
func (a *activity) polled(updatedAt, now time.Time) bool {
	if !updatedAt.Equal(a.updatedAt) || a.readUntil.IsZero() {
		a.updatedAt = updatedAt
		a.readUntil = now.Add(commentsLag)
	}
	if a.lastRead.Before(a.readUntil) {
		a.lastRead = now
		a.unread = true
	}
	return a.unread
}

func (w *watched) request(number int64) *activity {
	if w.requests[number] == nil {
		w.requests[number] = &activity{}
	}
	return w.requests[number]
}

// repositories is shared by the poller, the reconciler and the webhook.
type repositories struct {
	mutex sync.Mutex
	byKey map[client.ObjectKey]*watched
}

// with calls use under the lock, if the repository is watched.
func (r *repositories) with(key client.ObjectKey, use func(*watched)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known := r.byKey[key]; known != nil {
		use(known)
	}
}

// withRequest is with, for one request's activity.
func (r *repositories) withRequest(pr *v1alpha1.TerraformPullRequest, use func(*activity)) {
	r.with(repositoryOf(pr), func(w *watched) { use(w.request(pr.Spec.Number)) })
}

// watch returns the repository's schedule, which only its own reconcile touches.
func (r *repositories) watch(key client.ObjectKey, now time.Time) *schedule {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.byKey == nil {
		r.byKey = map[client.ObjectKey]*watched{}
	}
	if r.byKey[key] == nil {
		r.byKey[key] = &watched{requests: map[int64]*activity{}, schedule: schedule{since: now.Truncate(time.Second)}}
	}
	return &r.byKey[key].schedule
}

func (r *repositories) each(use func(client.ObjectKey, *watched)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(r.byKey), compareKeys) {
		use(key, r.byKey[key])
	}
}

func (r *repositories) forget(key client.ObjectKey) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.byKey, key)
}
