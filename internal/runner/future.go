package runner

import (
	"context"
	"sync"

	"github.com/loam-operator/loam/internal/protocol"
)

// future is the result of work that runs in the background.
type future[V any] struct {
	done  chan struct{}
	value V
	err   error
}

func (f *future[V]) wait(ctx context.Context) (value V, err error) {
	select {
	case <-f.done:
		return f.value, f.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

// perPackage does a piece of work once for each provider package, so that it can begin before it is known to be needed.
type perPackage[V any] struct{ futures sync.Map }

func (each *perPackage[V]) start(j *job, p protocol.ProviderPackage, work func() (V, error)) *future[V] {
	stored, begun := each.futures.LoadOrStore(p, &future[V]{done: make(chan struct{})})
	result := stored.(*future[V])
	if !begun {
		j.background.Go(func() {
			defer close(result.done)
			result.value, result.err = work()
		})
	}
	return result
}
