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

// workerPatience is how long a reconcile may keep its worker while it waits for servers.
const workerPatience = 100 * time.Millisecond

// Workers are a controller's workers, which no outside server can hold: a reconcile that waits for one steps aside,
// and goes on without its worker. An object still has one reconcile at a time.
type Workers struct {
	Count int
	// Lane, if set, groups the requests that wait for the same server. Once Count of a lane are aside, its others do not start.
	// That bounds the memory that a slow server costs.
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
	return &pool{Workers: w, inner: r, failures: w.retries(), aside: map[reconcile.Request]bool{}, lanes: map[string]*lane{}}
}

type pool struct {
	Workers
	inner reconcile.Reconciler
	// failures counts those that end aside. The controller takes each of them for a success.
	failures workqueue.TypedRateLimiter[reconcile.Request]

	mutex sync.Mutex
	queue Queue
	// aside has the reconciles that go on without a worker, and whether each was asked for again meanwhile.
	aside map[reconcile.Request]bool
	lanes map[string]*lane
}

type lane struct {
	aside  int
	parked map[reconcile.Request]struct{}
}

type outcome struct {
	reconcile.Result
	err error
}

// Start is called before the first reconcile.
func (p *pool) Start(_ context.Context, queue Queue) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.queue = queue
	return nil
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
	go func() { done <- p.call(waits.Limit(ctx, workerPatience, func() { close(waiting) }), request) }()
	select {
	case ended := <-done:
		if ended.err == nil {
			p.failures.Forget(request)
		}
		return ended.Result, ended.err
	case <-waiting:
		p.stepAside(request, name)
		go func() { p.finish(ctx, request, name, <-done) }()
		return reconcile.Result{}, nil
	}
}

// call recovers as the controller would, which cannot in another goroutine.
func (p *pool) call(ctx context.Context, request reconcile.Request) (ended outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			ended.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	ended.Result, ended.err = p.inner.Reconcile(ctx, request)
	return ended
}

// postpone reports whether the request cannot start yet. If so, finish asks for it again.
func (p *pool) postpone(request reconcile.Request, name string) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, busy := p.aside[request]; busy {
		p.aside[request] = true
		return true
	}
	if in := p.lanes[name]; name != "" && in != nil && in.aside >= p.Count {
		in.parked[request] = struct{}{}
		return true
	}
	return false
}

func (p *pool) stepAside(request reconcile.Request, name string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.aside[request] = false
	if p.lanes[name] == nil {
		p.lanes[name] = &lane{parked: map[reconcile.Request]struct{}{}}
	}
	p.lanes[name].aside++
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
	in := p.lanes[name]
	// Waking the parked at every end would only have most of them parked again.
	if in.aside--; in.aside <= p.Count/2 {
		for parked := range in.parked {
			p.queue.Add(parked)
		}
		clear(in.parked)
	}
	if in.aside == 0 {
		delete(p.lanes, name)
	}
	switch {
	case p.aside[request]:
		p.queue.Add(request)
	case ended.RequeueAfter > 0:
		p.queue.AddAfter(request, ended.RequeueAfter)
	}
	delete(p.aside, request)
}
