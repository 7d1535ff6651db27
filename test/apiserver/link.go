package apiserver

import (
	"io"
	"net"
	"net/url"
	"slices"
	"sync"
	"testing"

	"k8s.io/client-go/rest"
)

// LinkState is what a link does with connections.
type LinkState int

// The states.
const (
	Passing LinkState = iota
	// Closing accepts connections and closes them, as a tunnel without a far end does.
	Closing
	// Silent keeps connections open, and passes nothing.
	Silent
)

// Link is a way to the server that a test can break.
type Link struct {
	// Config reaches the server through the link.
	Config *rest.Config

	target    string
	mutex     sync.Mutex
	state     LinkState
	near, far []net.Conn
}

// Link starts a link on loopback, which ends with the test.
func (s *Server) Link(t testing.TB) *Link {
	t.Helper()
	address, err := url.Parse(s.Config.Host)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l := &Link{Config: rest.CopyConfig(s.Config), target: address.Host}
	l.Config.Host = "https://" + listener.Addr().String()
	t.Cleanup(func() {
		_ = listener.Close()
		l.Become(Closing)
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			l.take(near)
		}
	}()
	return l
}

func (l *Link) take(near net.Conn) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.near = append(l.near, near)
	switch l.state {
	case Closing:
		_ = near.Close()
	case Silent:
	case Passing:
		if far, err := net.Dial("tcp", l.target); err == nil {
			l.far = append(l.far, far)
			go func() { _, _ = io.Copy(far, near) }()
			go func() { _, _ = io.Copy(near, far) }()
		}
	}
}

// Become ends the connections that there are. Silent does so without telling the client.
func (l *Link) Become(state LinkState) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.state = state
	ending := l.far
	if state != Silent {
		ending = slices.Concat(l.far, l.near)
	}
	for _, connection := range ending {
		_ = connection.Close()
	}
}
