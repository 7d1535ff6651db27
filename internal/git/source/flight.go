package source

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/limits/waits"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	firstBackoff = time.Second
	lastBackoff  = time.Minute
	// tooLargeBackoff is long because finding out again means another huge transfer.
	tooLargeBackoff = time.Hour
	// permanentErrorTTL is how long the permanent error of a job is remembered, and returned without running the job again.
	permanentErrorTTL = time.Minute
	// retryWait is how long callers wait for a server that failed last time.
	retryWait = 3 * time.Second
	// recentAge is how old a remembered result may be for a caller that has no notBefore of its own.
	recentAge = 10 * time.Second
)

// flights runs each job once for all who want it at the same time.
type flights struct {
	now   func() time.Time
	mu    sync.Mutex
	byKey map[string]*flight
}

type flight struct {
	started time.Time
	done    chan struct{}
	err     error
}

// do returns the result of a job that started at or after notBefore. The job goes on when ctx ends.
func (f *flights) do(ctx context.Context, key string, notBefore time.Time, job func() error) error {
	defer waits.Begin(ctx)()
	for ctx.Err() == nil {
		current := f.join(key, notBefore, job)
		select {
		case <-ctx.Done():
		case <-current.done:
			if !current.started.Before(notBefore) {
				return current.err
			}
		}
	}
	return context.Cause(ctx)
}

func (f *flights) join(key string, notBefore time.Time, job func() error) *flight {
	f.mu.Lock()
	defer f.mu.Unlock()
	if found := f.byKey[key]; found != nil {
		running := found.err == nil
		if running || !found.started.Before(notBefore) && !f.expired(found) {
			return found
		}
	}
	started := &flight{started: f.now(), done: make(chan struct{})}
	f.byKey[key] = started
	go func() {
		err := job()
		f.mu.Lock()
		defer f.mu.Unlock()
		started.err = err
		if err == nil || problem.From(err).Transient {
			delete(f.byKey, key)
		}
		close(started.done)
	}()
	return started
}

func (f *flights) expired(found *flight) bool {
	return found.err != nil && f.now().Sub(found.started) > permanentErrorTTL
}

func (f *flights) forgetExpired() {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.byKey, func(_ string, found *flight) bool { return f.expired(found) })
}

// backoff delays further calls to a server that is failing.
type backoff struct {
	mu      sync.Mutex
	failure error
	delay   time.Duration
	until   time.Time
}

// try calls f, unless the last failure is too recent. Then it returns that failure.
func (b *backoff) try(now func() time.Time, f func() error) error {
	b.mu.Lock()
	failure, until := b.failure, b.until
	b.mu.Unlock()
	if now().Before(until) {
		return failure
	}
	err := f()
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case now().Before(b.until) && err != nil: // Calls that fail together count once.
	case problem.Is(err, problem.TooLarge):
		b.failure = err
		b.until = now().Add(tooLargeBackoff)
	case !problem.Is(err, problem.GitUnavailable):
		b.failure, b.delay, b.until = nil, 0, time.Time{}
	default:
		b.failure = err
		b.delay = min(max(2*b.delay, firstBackoff), lastBackoff)
		b.until = now().Add(b.delay)
	}
	return err
}

// awaitCached returns the value for key. If none is cached, it awaits one job that computes it for all callers.
func (r *repository) awaitCached[V any](ctx context.Context, b *backoff, key cacheKey, compute func(*mirror) (V, error)) (V, error) {
	job := func() error {
		return r.use(func(local *mirror) error {
			_, err := r.objects.load(key, func() (V, int64, error) {
				value, err := compute(local)
				return value, 0, err
			})
			return err
		})
	}
	for {
		value, found := r.objects.get[V](key)
		if found {
			return value, nil
		}
		if err := r.await(ctx, b, key.owner+" "+key.kind+" "+key.id, r.now().Add(-recentAge), job); err != nil {
			return value, err
		}
	}
}

// await runs job once for all callers, and waits for it up to limits.wait. The job goes on after that. The wait is only retryWait
// if the server failed last time, or if the caller holds memory that other reconciles need.
func (r *repository) await(ctx context.Context, b *backoff, key string, notBefore time.Time, job func() error) error {
	b.mu.Lock()
	cause := b.failure
	b.mu.Unlock()
	wait := retryWait
	if cause == nil {
		cause = problem.Retry(problem.GitUnavailable, "still reading %s; the transfer goes on, and Loam looks again soon", r.url)
		wait = r.limits.wait
	}
	if memory.Code.HeldBy(ctx) {
		wait = min(wait, retryWait)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, wait, cause)
	defer cancel()
	return r.flights.do(ctx, key, notBefore, job)
}
