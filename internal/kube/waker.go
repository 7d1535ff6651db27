package kube

import (
	"context"
	"sync/atomic"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Queue is a controller's queue.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Waker is a controller's source of requests that no watch would make.
type Waker struct{ queue atomic.Pointer[Queue] }

// Start is called once this replica leads.
func (w *Waker) Start(_ context.Context, queue Queue) error {
	w.queue.Store(&queue)
	return nil
}

// Leading reports whether the controller has started.
func (w *Waker) Leading() bool { return w.queue.Load() != nil }

// Wake asks for a reconcile. Before the controller has started, it does nothing.
func (w *Waker) Wake(key client.ObjectKey) {
	if queue := w.queue.Load(); queue != nil {
		(*queue).Add(reconcile.Request{NamespacedName: key})
	}
}
