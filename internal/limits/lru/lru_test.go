package lru

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestTheLeastRecentlyUsedEntriesMakeRoom(t *testing.T) {
	g := NewWithT(t)
	c := New[string, int](10)
	c.Add("a", 1, 4)
	c.Add("b", 2, 4)
	c.Get("a")
	c.Add("c", 3, 4)
	g.Expect(c.entries.Keys()).To(ConsistOf("a", "c"))
	c.Add("c", 3, 7)
	g.Expect(c.entries.Keys()).To(ConsistOf("c"))
	c.Add("d", 4, 11)
	g.Expect(c.entries.Keys()).To(BeEmpty())
}

func TestClearingFreesTheWholeLimit(t *testing.T) {
	c := New[string, int](10)
	c.Add("a", 1, 10)
	c.Clear()
	c.Add("b", 2, 10)
	NewWithT(t).Expect(c.entries.Keys()).To(ConsistOf("b"))
}

func TestUseDoesNotExtendALifetime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		c := New[string, int](10)
		c.AddFor("a", 1, 1, time.Minute)
		for _, want := range []bool{true, false} {
			time.Sleep(40 * time.Second)
			_, found := c.Get("a")
			g.Expect(found).To(Equal(want))
		}
	})
}
