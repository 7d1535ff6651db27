package store

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
)

type listCounter struct {
	Store
	lists atomic.Int64
}

func (c *listCounter) List(ctx context.Context, group string) ([]Item, error) {
	c.lists.Add(1)
	return c.Store.List(ctx, group)
}

func TestBudgetCountsRarelyAndRefusesOnlyOnAFreshCount(t *testing.T) {
	g, s := NewWithT(t), &listCounter{Store: emptySecrets(t)}
	var elapsed atomic.Int64
	budget, start := NewBudget(s, 2<<20), time.Now()
	budget.now = func() time.Time { return start.Add(time.Duration(elapsed.Load())) }
	g.Expect(s.Put(t.Context(), key, other)).To(Succeed())

	g.Expect(budget.Admit(t.Context(), 600<<10)).To(Succeed())
	g.Expect(problem.From(budget.Admit(t.Context(), 600<<10))).To(And(HaveField("Reason", problem.StoreFull), HaveField("Transient", false),
		MatchError(MatchRegexp(`holds 1\.6 MiB.*budget of 2\.0 MiB.*--store-budget`))))
	g.Expect(s.lists.Load()).To(BeEquivalentTo(1))

	g.Expect(s.Delete(t.Context(), key)).To(Succeed())
	elapsed.Add(int64(2 * refusalFreshness))
	g.Expect(budget.Admit(t.Context(), 600<<10)).To(Succeed())
	g.Expect(budget.Used()).To(BeEquivalentTo(600 << 10))

	elapsed.Add(int64(2 * recountEvery))
	g.Expect(budget.Admit(t.Context(), 1)).To(Succeed())
	g.Eventually(budget.Used, time.Minute).Should(BeZero())
	g.Expect(s.lists.Load()).To(BeEquivalentTo(3))
}
