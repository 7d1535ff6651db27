package store

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/internal/problem"
)

const (
	recountEvery = 30 * time.Second
	// refusalFreshness is how recently the store must have been measured for Admit to refuse a plan.
	refusalFreshness = 3 * time.Second
	countTimeout     = time.Minute
)

// Budget refuses new plans when the store is full. It is a soft limit, and state is never subject to it.
type Budget struct {
	store    Store
	limit    int64
	now      func() time.Time
	counting singleflight.Group

	mutex     sync.Mutex
	counted   int64
	countedAt time.Time
	admitted  int64 // Since the last count began.
}

// NewBudget does not read the store: the first Admit does.
func NewBudget(s Store, limit int64) *Budget { return &Budget{store: s, limit: limit, now: time.Now} }

// Used is the bytes last counted plus those admitted since. It is 0 before the first Admit.
func (b *Budget) Used() int64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.counted + b.admitted
}

// Admit makes room for size more bytes, or fails with problem.StoreFull.
func (b *Budget) Admit(ctx context.Context, size int64) error {
	fits, age := b.take(size)
	if fits {
		if age > recountEvery {
			b.recount(ctx)
		}
		return nil
	}
	if age > refusalFreshness {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case result := <-b.recount(ctx):
			if result.Err != nil {
				return result.Err
			}
		}
		fits, _ = b.take(size)
		if fits {
			return nil
		}
	}
	return problem.New(problem.StoreFull, "the store holds %s, and %s more would pass its budget of %s. State is still saved. "+
		"Approve or cancel the plans that wait, or raise the manager's --store-budget", readable(b.Used()), readable(size), readable(b.limit))
}

// take admits size bytes if they fit, and gives the age of the count. Before the first count nothing fits.
func (b *Budget) take(size int64) (bool, time.Duration) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	fits := !b.countedAt.IsZero() && size <= b.limit-b.counted-b.admitted
	if fits {
		b.admitted += size
	}
	return fits, b.now().Sub(b.countedAt)
}

// recount starts a count, or joins the one under way. It outlives the call that started it.
func (b *Budget) recount(ctx context.Context) <-chan singleflight.Result {
	return b.counting.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), countTimeout)
		defer cancel()
		err := b.count(ctx)
		if err != nil {
			log.FromContext(ctx).Error(err, "Counting the store's bytes")
		}
		return nil, err
	})
}

func (b *Budget) count(ctx context.Context) error {
	b.mutex.Lock()
	before := b.admitted
	b.mutex.Unlock()

	items, err := b.store.List(ctx, "")
	if err != nil {
		return err
	}
	var total int64
	for _, item := range items {
		total += item.Size
	}

	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.counted, b.countedAt = total, b.now()
	b.admitted -= before
	return nil
}

func readable(size int64) string {
	if size < 1<<20 {
		return fmt.Sprintf("%d bytes", size)
	}
	return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20))
}
