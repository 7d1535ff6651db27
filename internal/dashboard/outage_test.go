package dashboard

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/loam-operator/loam/internal/cli/session"
)

type linkState int

const (
	passing linkState = iota
	// closing accepts connections and closes them, as a tunnel without a far end does.
	closing
	// silent keeps connections open, and passes nothing.
	silent
)

// link stands between the dashboard and the test's API server.
type link struct {
	target string

	mutex sync.Mutex
	state linkState
	near  []net.Conn
	far   []net.Conn
}

// serveThroughLink starts a dashboard that reaches the cluster only through the link.
func (f *fixture) serveThroughLink() *link {
	server, err := url.Parse(cluster.Config.Host)
	f.Expect(err).To(Succeed())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.Expect(err).To(Succeed())
	l := &link{target: server.Host}
	f.t.Cleanup(func() {
		_ = listener.Close()
		l.become(closing)
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			l.take(near)
		}
	}()
	s := &session.Session{Cluster: rest.CopyConfig(cluster.Config)}
	s.Cluster.Host, s.Overrides.Context.Namespace = "https://"+listener.Addr().String(), f.namespace
	f.serveFor(s)
	return l
}

func (l *link) take(near net.Conn) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.near = append(l.near, near)
	switch l.state {
	case closing:
		_ = near.Close()
	case silent:
	case passing:
		if far, err := net.Dial("tcp", l.target); err == nil {
			l.far = append(l.far, far)
			go func() { _, _ = io.Copy(far, near) }()
			go func() { _, _ = io.Copy(near, far) }()
		}
	}
}

func (l *link) become(state linkState) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.state = state
	ending := l.far
	if state != silent {
		ending = append(ending, l.near...)
	}
	for _, connection := range ending {
		_ = connection.Close()
	}
}

func TestTheStreamIsLiveOnlyWhileChangesArrive(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]linkState{"closed at once": closing, "silent": silent} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			link := f.serveThroughLink()
			until := f.listen("")
			f.create(f.manifest("before", "app", "dev"))
			f.Expect(until(HaveField("Rows", HaveLen(1))).Problem).To(BeEmpty())

			link.become(fault)
			f.create(f.manifest("meanwhile", "app", "dev"))
			until(HaveField("Problem", ContainSubstring("check the network")))
			for range 2 {
				f.Expect(until(Not(BeZero())).Problem).NotTo(BeEmpty())
			}

			link.become(passing)
			f.Expect(until(HaveField("Problem", "")).Rows).To(ConsistOf(HaveField("Key", f.namespace+"/meanwhile")))
		})
	}
}

func TestAQuietClusterBecomesLiveAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	link := f.serveThroughLink()
	until := f.listen("")
	link.become(closing)
	until(HaveField("Problem", Not(BeEmpty())))
	link.become(passing)
	f.Expect(until(HaveField("Problem", "")).Rows).To(BeEmpty())
}
