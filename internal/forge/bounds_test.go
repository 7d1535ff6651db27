package forge

import (
	"math/rand/v2"
	"net/http"
	"strconv"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/problem"
)

func TestTheCacheKeepsWhatWasUsedLastWithinItsBound(t *testing.T) {
	g := NewWithT(t)
	c := newCache()
	get := func(url string) *cached {
		entry, _ := c.entries.Get(cacheKey{url: url})
		return entry
	}
	body := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(body)
	for i := range 20 {
		c.put(cacheKey{url: strconv.Itoa(i)}, http.Header{"Etag": {"e"}}, body)
		g.Expect(get("0")).NotTo(BeNil())
	}
	g.Expect(get("12")).To(BeNil(), "fewer than eight fit")
	g.Expect(c.body(get("19"))).To(Equal(body))
}

func TestAListIsReadWholeOrRefusedEvenIfNoPageNamesTheNext(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, entries := NewWithT(t), make([]*int, rapid.OneOf(rapid.IntRange(0, 1200), rapid.SampledFrom([]int{100, 1000, 1001})).Draw(t, "count"))
		for i := range entries {
			entries[i] = &i
		}
		all, err := allPages("things", 1000, func(page int) ([]*int, bool, error) {
			return entries[min((page-1)*perPage, len(entries)):min(page*perPage, len(entries))], false, nil
		}, func(i *int) (int, bool) { return *i, true })
		if len(entries) > 1000 {
			g.Expect(err).To(beProblem(problem.TooLarge, "1000 things"))
		} else {
			g.Expect(all, err).To(HaveLen(len(entries)))
		}
	})
}

func TestAnEndlessListOfNothingIsRefused(t *testing.T) {
	_, err := allPages("things", 1000, func(int) ([]*int, bool, error) { return nil, true, nil }, func(*int) (int, bool) { return 0, true })
	NewWithT(t).Expect(err).To(beProblem(problem.TooLarge, "things"))
}

func TestAnyTextFitsOnOneLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, limit := NewWithT(t), rapid.IntRange(1, 20).Draw(t, "limit")
		line := oneLine(rapid.String().Draw(t, "text"), limit)
		g.Expect(utf8.RuneCountInString(line)).To(BeNumerically("<=", limit))
		g.Expect(line).NotTo(MatchRegexp(`[\x00-\x1f\x{10000}-\x{10ffff}]`))
	})
}
