package source

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/limits/waits"
)

// hang makes the server answer nothing until the test ends, and counts the requests that it keeps.
func (s *server) hang() (kept func() int32) {
	var count atomic.Int32
	s.setIntercept(func(http.ResponseWriter, *http.Request) bool {
		count.Add(1)
		<-s.t.Context().Done()
		return true
	})
	return count.Load
}

// patientReader never gives a server up, so what ends in these tests did not wait for one that hangs.
func patientReader(t *testing.T) (*reader, *sync.WaitGroup) {
	m, callers := newReader(t), &sync.WaitGroup{}
	m.limits.silence = time.Hour
	t.Cleanup(func() {
		callers.Wait()
		m.stopWork()
		m.Eventually(m.flightsUnderWay, time.Minute).Should(BeZero())
	})
	return m, callers
}

func (m *reader) flightsUnderWay() (count int) {
	m.flights.mu.Lock()
	defer m.flights.mu.Unlock()
	for _, found := range m.flights.byKey {
		if found.err == nil {
			count++
		}
	}
	return count
}

func TestHeadsOnAServerThatHangsHoldUpNoOtherServersMerge(t *testing.T) {
	stuck, other := newServer(t).repo("stuck"), newServer(t).repo("other")
	m, callers := patientReader(t)
	base := stuck.commit("main", files{"a": "1"})
	m.Expect(m.latest(stuck.Remote, Ref{})).To(beAt(base))
	kept := stuck.hang()
	for i := range 2 * headsPerServer {
		callers.Go(func() { _, _ = m.Merge(t.Context(), stuck.Remote, base, fmt.Sprintf("%040d", i+1)) })
	}
	m.Eventually(kept, time.Minute).Should(BeEquivalentTo(headsPerServer))

	otherBase := other.commit("main", files{"b": "1"})
	head := other.request(files{"b": "2"}, otherBase)
	m.Expect(m.merge(other, otherBase, head)).To(Equal(head))
}

func TestAServerThatHangsGetsFewProcessesAndItsCallersLetGo(t *testing.T) {
	stuck, other := newServer(t).repo("stuck"), newServer(t).repo("other")
	m, callers := patientReader(t)
	m.calls = &hostLimiter{each: 2}
	kept := stuck.hang()
	var letGo atomic.Int32
	for i := range 80 {
		remote := Remote{URL: fmt.Sprintf("%s/%d.git", stuck.server.URL, i), Credentials: stuck.Credentials}
		ctx := waits.Limit(t.Context(), 0, func() { letGo.Add(1) })
		callers.Go(func() { _, _ = m.Resolve(ctx, remote, Ref{}, m.now()) })
	}
	m.Eventually(letGo.Load, time.Minute).Should(BeEquivalentTo(80))
	m.Eventually(kept, time.Minute).Should(BeEquivalentTo(2))

	commit := other.commit("main", files{"b": "1"})
	m.Expect(m.latest(other.Remote, Ref{})).To(beAt(commit))
	m.Expect(kept()).To(BeEquivalentTo(2))
}
