package webhook

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestUnsignedRequestsDoNotUseUpTheRateOfSignedOnes(t *testing.T) {
	g, r := NewWithT(t), start(t, []string{"token"})
	g.Eventually(func() int { return r.post(t, "/", generic, signed("wrong", generic)) }, patience, "1ms").Should(Equal(429))
	g.Expect(r.post(t, "/", generic, signed("token", generic))).To(Equal(202))
}

func TestStalledBodiesGiveWayToASignedRequest(t *testing.T) {
	g, r := NewWithT(t), start(t, []string{"token"})
	open := func() int {
		r.reads.mutex.Lock()
		defer r.reads.mutex.Unlock()
		return len(r.reads.open)
	}
	var stalled []net.Conn
	for i := range maxReads {
		conn, err := net.Dial("tcp", r.address)
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { conn.Close() })
		fmt.Fprint(conn, "POST / HTTP/1.1\r\nHost: loam\r\nX-Loam-Signature: 00\r\nContent-Length: 9\r\n\r\n{")
		stalled = append(stalled, conn)
		g.Eventually(open, patience, "1ms").Should(Equal(i + 1))
	}
	g.Expect(r.post(t, "/", generic, signed("token", generic))).To(Equal(202))
	g.Expect(io.ReadAll(stalled[0])).To(HavePrefix("HTTP/1.1 429"))
}

type claims struct{}

func (claims) Read(p []byte) (int, error) { return len(p), nil }

func TestLargeBodiesStayWithinTheBudgetAndSpareASmallOne(t *testing.T) {
	buffer := make([]byte, maxBody)
	rapid.Check(t, func(t *rapid.T) {
		g, all := NewWithT(t), &reads{}
		small := all.begin(strings.NewReader(generic), func() { t.Error("the small body was cut off") })
		for _, size := range rapid.SliceOfN(rapid.IntRange(1<<20, maxBody), 1, 40).Draw(t, "sizes") {
			_, _ = all.begin(claims{}, func() {}).Read(buffer[:size])
			g.Expect(all.bytes).To(BeNumerically("<=", maxBuffered))
		}
		g.Expect(io.ReadAll(small)).To(BeEquivalentTo(generic))
	})
}

func TestTheQuietestConnectionMakesRoom(t *testing.T) {
	var all connections
	oldest, far := net.Pipe()
	all.track(oldest, http.StateNew)
	for range maxConnections {
		conn, _ := net.Pipe()
		all.track(conn, http.StateNew)
	}
	NewWithT(t).Expect(all.open).To(HaveLen(maxConnections))
	NewWithT(t).Expect(io.ReadAll(far)).To(BeEmpty())
}

func TestABurstGivesOneRunningAndOnePendingCall(t *testing.T) {
	g, c, release := NewWithT(t), &coalescer{}, make(chan struct{})
	var calls atomic.Int32
	for range 100 {
		g.Expect(c.schedule("infra", func() { <-release; calls.Add(1) })).To(BeTrue())
	}
	close(release)
	g.Eventually(func() int {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		return len(c.pending)
	}, patience).Should(BeZero())
	g.Expect(calls.Load()).To(BeEquivalentTo(2))
}
