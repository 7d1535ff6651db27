package state

import (
	"fmt"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/problem"
)

func named(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: "payments", Name: name}
}

func TestAClaimFollowsRenamesWithinItsEnvironment(t *testing.T) {
	g, ctx, c := NewWithT(t), t.Context(), Claims{emptyStore(t)}
	a, b := named("a"), named("b")
	g.Expect(c.Transfer(ctx, location, a, b, "prod")).To(Succeed())
	g.Expect(c.Use(ctx, location, a, "prod")).To(Succeed())
	g.Expect(c.Transfer(ctx, location, a, b, "dev")).To(needsAPerson(problem.StateClaimed, "create this workspace in prod,"))
	for range 2 {
		g.Expect(c.Transfer(ctx, location, a, b, "prod")).To(Succeed())
	}
	g.Expect(c.Release(ctx, location, a)).To(Succeed())
	g.Expect(c.ReleaseUnused(ctx, location, b)).To(Succeed())
	g.Expect(c.Claim(ctx, location, a)).To(needsAPerson(problem.StateClaimed, "payments/b"))
	g.Expect(c.Transfer(ctx, location, b, a, "prod")).To(Succeed())
	g.Expect(c.Claim(ctx, location, b)).To(needsAPerson(problem.StateClaimed, "payments/a"))

	g.Expect(c.SetOrigin(ctx, b, a)).To(Succeed())
	g.Expect(c.Origin(ctx, b)).To(Equal(a))
	g.Expect(c.SetOrigin(ctx, b, b)).To(Succeed())
	g.Expect(c.Origin(ctx, b)).To(Equal(b))
}

func TestOfRacingTransfersOneWins(t *testing.T) {
	g, c, results := NewWithT(t), Claims{emptyStore(t)}, make([]error, 3)
	g.Expect(c.Claim(t.Context(), location, named("old"))).To(Succeed())
	var takers sync.WaitGroup
	for i := range results {
		takers.Go(func() { results[i] = c.Transfer(t.Context(), location, named("old"), named(fmt.Sprint(i)), "prod") })
	}
	takers.Wait()
	refused := MatchError(ContainSubstring("correct state.movedFrom"))
	g.Expect(results).To(ConsistOf(BeNil(), refused, refused))
}

func TestPurgeNeedsTheClaimAndASavedState(t *testing.T) {
	g, ctx, blobs := NewWithT(t), t.Context(), emptyStore(t)
	c, e, a, b := Claims{blobs}, Embedded{blobs}, named("a"), named("b")
	g.Expect(c.Use(ctx, location, a, "prod")).To(Succeed())
	g.Expect(e.Write(ctx, location, stateFile("one", 1))).To(Succeed())
	g.Expect(c.Transfer(ctx, location, a, b, "prod")).To(Succeed())
	g.Expect(c.SetOrigin(ctx, b, a)).To(Succeed())
	g.Expect(c.Purge(ctx, location, a)).To(Succeed())
	g.Expect(e.Rescue(ctx, location, stateFile("one", 2))).To(Succeed())
	g.Expect(c.Purge(ctx, location, b)).To(Succeed())
	g.Expect(e.Read(ctx, location)).To(Equal(stateFile("one", 1)))
	g.Expect(e.Rescued(ctx, location)).To(Equal(stateFile("one", 2)))
	g.Expect(c.Claim(ctx, location, a)).To(needsAPerson(problem.StateClaimed, "payments/b"))

	g.Expect(e.DiscardRescued(ctx, location)).To(Succeed())
	for range 2 {
		g.Expect(c.Purge(ctx, location, b)).To(Succeed())
	}
	g.Expect(blobs.List(ctx, "")).To(BeEmpty())
}
