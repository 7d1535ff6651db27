package kube

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/internal/limits/waits"
)

// crew plays a controller with two workers, in a bubble of fake time. The namespace of a request is its lane.
type crew struct {
	queue Queue

	mutex sync.Mutex
	calls map[string]int
}

func startCrew(t *testing.T, work reconcile.Func) *crew {
	limiter := workqueue.DefaultTypedItemBasedRateLimiter[reconcile.Request]()
	c := &crew{queue: workqueue.NewTypedRateLimitingQueue(limiter), calls: map[string]int{}}
	t.Cleanup(c.queue.ShutDown)
	workers := Workers{
		Count: 2, FirstRetry: time.Hour, LongestRetry: 100 * time.Hour,
		Lane: func(_ context.Context, request reconcile.Request) string { return request.Namespace },
	}
	p := workers.pool(reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		c.mutex.Lock()
		c.calls[request.String()]++
		c.mutex.Unlock()
		return work(ctx, request)
	}))
	NewWithT(t).Expect(p.Start(t.Context(), c.queue)).To(Succeed())
	for range workers.Count {
		go func() {
			for request, closed := c.queue.Get(); !closed; request, closed = c.queue.Get() {
				_, _ = p.Reconcile(t.Context(), request)
				c.queue.Done(request)
			}
		}()
	}
	return c
}

func (c *crew) ask(lane, name string) {
	c.queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: lane, Name: name}})
}

// after lets fake time pass, and returns how often each request has begun.
func (c *crew) after(d time.Duration) map[string]int {
	time.Sleep(d)
	synctest.Wait()
	return c.calls
}

func hangingFor(lane string, answer <-chan struct{}) reconcile.Func {
	return func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		if request.Namespace == lane {
			defer waits.Begin(ctx)()
			<-answer
		}
		return reconcile.Result{}, nil
	}
}

func TestAServerThatHangsHoldsNoWorkerAndLosesNoRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, answer := NewWithT(t), make(chan struct{})
		c := startCrew(t, hangingFor("stuck", answer))
		for i := range 80 {
			c.ask("stuck", fmt.Sprint(i))
		}
		c.ask("other", "app")
		begun := c.after(time.Minute)
		g.Expect(begun).To(HaveKey("other/app"))
		g.Expect(len(begun)).To(BeNumerically("<=", 4), "the lane bounds how many wait")

		close(answer)
		g.Expect(c.after(time.Minute)).To(And(HaveLen(81), HaveEach(1)))
	})
}

func TestAnObjectHasOneReconcileAtATimeAndIsLookedAtAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, answer := NewWithT(t), make(chan struct{})
		c := startCrew(t, hangingFor("stuck", answer))
		for range 3 {
			c.ask("stuck", "app")
			g.Expect(c.after(time.Minute)).To(HaveKeyWithValue("stuck/app", 1))
		}
		close(answer)
		g.Expect(c.after(time.Minute)).To(HaveKeyWithValue("stuck/app", 2))
	})
}

func TestWhatEndsAsideIsRequeuedAsItAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCrew(t, func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			// No one of these waits is long, but their sum is.
			for range 3 {
				end := waits.Begin(ctx)
				time.Sleep(detachAfter / 2)
				end()
			}
			switch request.Name {
			case "fails":
				return reconcile.Result{}, errors.New("refused")
			case "panics":
				panic("broken")
			case "polls":
				return reconcile.Result{RequeueAfter: time.Hour}, nil
			}
			return reconcile.Result{}, nil
		})
		for _, name := range []string{"fails", "panics", "polls", "rests"} {
			c.ask(name, name)
		}
		// Failures come again after 1, 3 and 7 hours.
		NewWithT(t).Expect(c.after(8*time.Hour + time.Minute)).
			To(Equal(map[string]int{"fails/fails": 4, "panics/panics": 4, "polls/polls": 9, "rests/rests": 1}))
	})
}
