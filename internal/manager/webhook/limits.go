package webhook

import (
	"cmp"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	maxBody        = 10 << 20
	maxBuffered    = 32 << 20
	maxReads       = 256
	maxConnections = 1024
	maxHeaders     = 16 << 10
	maxURL         = 2048
	maxURLs        = 16
	maxBackground  = 4096

	signedRate, signedBurst   = 100, 1000
	refusedRate, refusedBurst = 5, 50

	callTimeout = 5 * time.Second
	readTimeout = 10 * time.Second
)

// reads bounds the request bodies in memory. A signature can be checked only after the whole body is read, so refusing
// new requests would let unsigned senders block signed ones. The oldest or the largest read is aborted instead.
type reads struct {
	mutex sync.Mutex
	open  []*read
	bytes int
}

type read struct {
	all    *reads
	body   io.Reader
	cutOff func()
	bytes  int
}

func (s *reads) begin(body io.Reader, cutOff func()) *read {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.open) == maxReads {
		s.evict(s.open[0])
	}
	r := &read{all: s, body: body, cutOff: cutOff}
	s.open = append(s.open, r)
	return r
}

func (s *reads) evict(r *read) {
	s.remove(r)
	r.cutOff()
}

func (s *reads) remove(r *read) {
	if i := slices.Index(s.open, r); i >= 0 {
		s.open = slices.Delete(s.open, i, i+1)
		s.bytes -= r.bytes
	}
}

func (r *read) end() {
	r.all.mutex.Lock()
	defer r.all.mutex.Unlock()
	r.all.remove(r)
}

// Read charges for the bytes that arrive, since a claimed length costs a sender nothing.
func (r *read) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	s := r.all
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !slices.Contains(s.open, r) {
		return 0, errBusy
	}
	r.bytes += n
	s.bytes += n
	for s.bytes > maxBuffered {
		s.evict(slices.MaxFunc(s.open, func(a, b *read) int { return cmp.Compare(a.bytes, b.bytes) }))
	}
	return n, err
}

// connections makes room for a new connection by closing the one that has gone longest without a request.
type connections struct {
	mutex sync.Mutex
	open  []net.Conn
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.open = slices.DeleteFunc(c.open, func(other net.Conn) bool { return other == conn })
	if state != http.StateClosed {
		c.open = append(c.open, conn)
	}
	if len(c.open) > maxConnections {
		_ = c.open[0].Close()
		c.open = slices.Delete(c.open, 0, 1)
	}
}
