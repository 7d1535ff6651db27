package kube

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/internal/limits/waits"
)

// detachAfter is how long in all a reconcile may wait for outside servers before it gives up its worker.
const detachAfter = 100 * time.Millisecond

// Workers configures a controller's workers so that a slow outside server cannot block them: a reconcile that waits for one
// is detached, and continues in the background. An object still has one reconcile at a time.
type Workers struct {
	Count int
	// Lane, if set, names the server that a request will wait for. While Count reconciles of a lane are detached, its other
	// requests are postponed. That bounds the memory that a slow server costs.
	Lane func(context.Context, reconcile.Request) string
	// FirstRetry and LongestRetry bound the delay after an error. The defaults are controller-runtime's.
	FirstRetry, LongestRetry time.Duration
}

// Complete builds the controller.
func (w Workers) Complete(b *builder.Builder, r reconcile.Reconciler) error {
	p := w.pool(r)
	return b.WatchesRawSource(p).WithOptions(controller.Options{MaxConcurrentReconciles: w.Count, RateLimiter: w.retries()}).Complete(p)
}

func (w Workers) retries() workqueue.TypedRateLimiter[reconcile.Request] {
	if w.FirstRetry == 0 {
		w.FirstRetry, w.LongestRetry = 5*time.Millisecond, 1000*time.Second
	}
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](w.FirstRetry, w.LongestRetry)
}

func (w Workers) pool(r reconcile.Reconciler) *pool {
	return &pool{Workers: w, inner: r, failures: w.retries(), detached: map[reconcile.Request]bool{}, lanes: map[string]*lane{}}
}

type pool struct {
	Workers
	Waker
	inner reconcile.Reconciler
	// failures backs off detached reconciles that fail. The controller cannot, since it was told that they succeeded.
	failures workqueue.TypedRateLimiter[reconcile.Request]

	mutex sync.Mutex
	// detached has the reconciles that run in the background, and whether each object was enqueued again meanwhile.
	detached map[reconcile.Request]bool
	lanes    map[string]*lane
}

type lane struct {
	detached  int
	postponed map[reconcile.Request]struct{}
}

type outcome struct {
	reconcile.Result
	err error
}

// String keeps the controller's log from printing the pool.
func (p *pool) String() string { return "reconciles that stepped aside" }

func (p *pool) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	var name string
	if p.Lane != nil {
		name = p.Lane(ctx, request)
	}
	if p.postpone(request, name) {
		return reconcile.Result{}, nil
	}
	waiting, done := make(chan struct{}), make(chan outcome, 1)
	go func() { done <- p.call(waits.Limit(ctx, detachAfter, func() { close(waiting) }), request) }()
	select {
	case ended := <-done:
		if ended.err == nil {
			p.failures.Forget(request)
		}
		return ended.Result, ended.err
	case <-waiting:
		p.detach(request, name)
		go func() { p.finish(ctx, request, name, <-done) }()
		return reconcile.Result{}, nil
	}
}

// call turns a panic into an error. The controller recovers only from panics in its own goroutines.
func (p *pool) call(ctx context.Context, request reconcile.Request) (ended outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			ended.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	ended.Result, ended.err = p.inner.Reconcile(ctx, request)
	return ended
}

// postpone reports whether the request cannot start yet. If so, finish requeues it.
func (p *pool) postpone(request reconcile.Request, name string) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, busy := p.detached[request]; busy {
		p.detached[request] = true
		return true
	}
	if in := p.lanes[name]; name != "" && in != nil && in.detached >= p.Count {
		in.postponed[request] = struct{}{}
		return true
	}
	return false
}

func (p *pool) detach(request reconcile.Request, name string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.detached[request] = false
	if p.lanes[name] == nil {
		p.lanes[name] = &lane{postponed: map[reconcile.Request]struct{}{}}
	}
	p.lanes[name].detached++
}

func (p *pool) finish(ctx context.Context, request reconcile.Request, name string, ended outcome) {
	if ended.err == nil {
		p.failures.Forget(request)
	} else {
		log.FromContext(ctx).Error(ended.err, "Reconciler error")
		ended.RequeueAfter = p.failures.When(request)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	queue := *p.queue.Load() // The controller starts its sources before its workers.
	in := p.lanes[name]
	// Requeue postponed requests once the lane is half empty. Sooner, most would only be postponed again.
	in.detached--
	if in.detached <= p.Count/2 {
		for postponed := range in.postponed {
			queue.Add(postponed)
		}
		clear(in.postponed)
	}
	if in.detached == 0 {
		delete(p.lanes, name)
	}
	switch {
	case p.detached[request]:
		queue.Add(request)
	case ended.RequeueAfter > 0:
		queue.AddAfter(request, ended.RequeueAfter)
	}
	delete(p.detached, request)
}
