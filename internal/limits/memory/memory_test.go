package memory

import (
	"context"
	"encoding/json"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

const large = MiddleBytes + 1

// hold takes a place, and keeps it until end is called.
func hold(t *testing.T, pool *Pool, tenant string, bytes int) (end func()) {
	ctx, end := pool.Begin(t.Context(), tenant)
	NewWithT(t).Expect(Use(ctx, bytes)).To(Succeed())
	return end
}

func TestTenantsTakeTurnsAtLargeWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, order := NewPool(), make(chan string, 4)
		end := hold(t, pool, "busy", large)
		for _, tenant := range []string{"busy", "busy", "busy", "other"} {
			go func() {
				defer hold(t, pool, tenant, large)()
				order <- tenant
			}()
			synctest.Wait()
		}
		NewWithT(t).Expect(pool.Waiting()).To(Equal(4))
		end()
		NewWithT(t).Expect([]string{<-order, <-order, <-order, <-order}).To(Equal([]string{"other", "busy", "busy", "busy"}))
	})
}

func TestOneTenantCannotKeepOrdinaryWorkWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool()
		ctx, cancel := context.WithCancel(t.Context())
		for _, bytes := range []int{large, large, MiddleBytes, MiddleBytes, MiddleBytes, MiddleBytes} {
			work, _ := pool.Begin(ctx, "busy")
			go func() { _ = Use(work, bytes) }()
		}
		synctest.Wait()
		hold(t, pool, "busy", SmallBytes)()
		hold(t, pool, "other", MiddleBytes)()
		NewWithT(t).Expect(pool.Waiting()).To(Equal(4))

		cancel()
		synctest.Wait()
		NewWithT(t).Expect(pool.Waiting()).To(BeZero())
	})
}

func TestWorkInsideWorkJoinsIt(t *testing.T) {
	g, outer, inner := NewWithT(t), NewPool(), NewPool()
	ctx, end := outer.Begin(t.Context(), "a")
	joined, leave := inner.Begin(ctx, "a")
	g.Expect(Use(joined, large)).To(Succeed())
	leave()
	g.Expect(outer.HeldBy(ctx)).To(BeTrue())
	g.Expect(inner.HeldBy(ctx)).To(BeFalse())
	end()
	end()
	g.Expect(Use(ctx, large)).To(Succeed())
	g.Expect(outer.HeldBy(ctx)).To(BeFalse())
	g.Expect(outer.large.holders).To(BeEmpty())
}

func TestGrowingWorkAlwaysEndsAndNeverOverfillsALane(t *testing.T) {
	sizes := rapid.SliceOfN(rapid.SampledFrom([]int{1, SmallBytes, MiddleBytes / 2, large}), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		g, pool := NewWithT(t), NewPool()
		var inLarge, overfilled atomic.Int32
		var all sync.WaitGroup
		for _, steps := range rapid.SliceOfN(sizes, 1, 20).Draw(t, "work") {
			tenant := rapid.SampledFrom([]string{"a", "b", "c", "d", "e"}).Draw(t, "tenant")
			all.Go(func() {
				ctx, end := pool.Begin(context.Background(), tenant)
				defer end()
				total := 0
				for _, bytes := range steps {
					_ = Use(ctx, bytes) // The context never ends.
					total += bytes
					runtime.Gosched()
				}
				if total > MiddleBytes {
					overfilled.Add(inLarge.Add(1) - 1)
					runtime.Gosched()
					inLarge.Add(-1)
				}
			})
		}
		all.Wait()
		g.Expect(overfilled.Load()).To(BeZero())
		g.Expect(slices.Concat(pool.small.holders, pool.middle.holders, pool.large.holders)).To(BeEmpty())
	})
}

func TestJSONValuesAreCountedOutsideStrings(t *testing.T) {
	g := NewWithT(t)
	document, err := json.Marshal(map[string][][]string{`",[`: {{`\`, "{,"}, {"a", "b", "c"}}})
	g.Expect(err).NotTo(HaveOccurred())
	all, outer := JSONValues(document)
	g.Expect([]int{all, outer}).To(Equal([]int{9, 4}))
}

func TestTheCollectorKnowsTheContainersLimitAndTightensOverALargeHeap(t *testing.T) {
	g := NewWithT(t)
	t.Cleanup(func() { debug.SetMemoryLimit(math.MaxInt64) })
	container := fstest.MapFS{"sys/fs/cgroup/memory.max": {Data: []byte("1000000000\n")}}
	before := debug.SetMemoryLimit(-1)
	t.Setenv("GOGC", "100")
	t.Setenv("GOMEMLIMIT", "2GiB")
	g.Expect(TuneCollector(container)).To(Equal(before))

	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	g.Expect(TuneCollector(container)).To(BeEquivalentTo(800_000_000))
	limit := func() int64 {
		runtime.GC()
		return debug.SetMemoryLimit(-1)
	}
	heap := make([]byte, 4*garbageBytes)
	g.Eventually(limit, time.Minute).Should(BeNumerically("<", len(heap)*3/2))
	runtime.KeepAlive(heap)
	g.Eventually(limit, time.Minute).Should(BeEquivalentTo(800_000_000))
}
