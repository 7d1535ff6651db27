//go:build chaos

package e2e

import (
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

const clusterNetwork = "/run/netns/loam-demo"

func TestLoadAGitServerThatHangsDelaysNoOtherTenant(t *testing.T) {
	for name, repositories := range map[string]int{"one repository": 1, "a repository each": crowd} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, files{"app/main.tf": constant("quick")})
			w.useChartLimits()
			w.waitLeader()
			tenant, server := w.neighbour(), w.hangingServer()
			var stuck []*workspace
			for i := range crowd {
				ws := w.workspace(fmt.Sprint("stuck-", i), fromURL(fmt.Sprintf("http://%s/%d.git", server.address, i%repositories), ""))
				ws.oneOff(ws.name+"-plan", v1alpha1.OperationPlan)
				stuck = append(stuck, ws)
			}
			w.Eventually(server.accepted.Load).ShouldNot(BeZero())

			other := tenant.workspace("app")
			other.run(1).wait("its Job", func(s v1alpha1.RunStatus) bool { return s.StartedAt != nil })
			w.Expect(server.givenUp.Load()).To(BeZero(), "the run started only once Loam had given the other server up")
			other.waitReady()

			for _, ws := range stuck {
				ws.waitReason(problem.GitUnavailable)
			}
			w.expectManagerStayedSmall()
		})
	}
}

// waitLeader waits until the manager reconciles.
func (w *world) waitLeader() {
	w.waitEnvironment(w.environment("probe", "local"), v1alpha1.ReasonAvailable)
}

// hangingServer accepts connections, and never answers.
type hangingServer struct {
	address           string
	accepted, givenUp atomic.Int32
}

func (w *world) hangingServer() *hangingServer {
	w.t.Helper()
	node, _, err := net.SplitHostPort(w.hostOf(w.demo("GIT_URL")))
	w.must(err)
	listener, err := listenInCluster(node)
	w.must(err)
	w.t.Cleanup(func() { _ = listener.Close() })
	server := &hangingServer{address: listener.Addr().String()}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			server.accepted.Add(1)
			go func() {
				_, _ = io.Copy(io.Discard, conn)
				server.givenUp.Add(1)
				_ = conn.Close()
			}()
		}
	}()
	return server
}

// listenInCluster opens a port in the local cluster's network, from which nothing can connect out to the test.
func listenInCluster(address string) (listener net.Listener, err error) {
	network, err := os.Open(clusterNetwork)
	if err != nil {
		return nil, err
	}
	defer network.Close()
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // It is never unlocked, so the thread ends with the goroutine.
		if err = unix.Setns(int(network.Fd()), unix.CLONE_NEWNET); err == nil {
			listener, err = net.Listen("tcp", net.JoinHostPort(address, "0"))
		}
	}()
	<-done
	return listener, err
}
