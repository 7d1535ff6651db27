//go:build cluster

package soak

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
	. "github.com/loam-operator/loam/test/harness"
)

const clusterNetwork = "/run/netns/loam-demo"

func TestLoadAGitServerThatHangsDelaysNoOtherTenant(t *testing.T) {
	for name, repositories := range map[string]int{"one repository": 1, "a repository each": crowd} {
		t.Run(name, func(t *testing.T) {
			w := NewWorld(t, Files{"app/main.tf": ConstantModule("quick")})
			useChartLimits(w)
			waitLeader(w)
			tenant := w.Neighbour()
			server := newHangingServer(w)
			var stuck []*Workspace
			for i := range crowd {
				ws := w.Workspace(fmt.Sprint("stuck-", i), FromURL(fmt.Sprintf("http://%s/%d.git", server.address, i%repositories), ""))
				ws.OneOff(ws.Name+"-plan", v1alpha1.OperationPlan)
				stuck = append(stuck, ws)
			}
			w.Eventually(server.accepted.Load).ShouldNot(BeZero())

			other := tenant.Workspace("app")
			other.Run(1).Wait("its Job", func(s v1alpha1.RunStatus) bool { return s.StartedAt != nil })
			w.Expect(server.givenUp.Load()).To(BeZero(), "the run started only once Loam had given the other server up")
			other.WaitReady()

			for _, ws := range stuck {
				ws.WaitReason(problem.GitUnavailable)
			}
			w.ExpectManagerStayedSmall()
		})
	}
}

// waitLeader waits until the manager reconciles.
func waitLeader(w *World) {
	w.WaitEnvironment(w.Environment("probe", "local"), v1alpha1.ReasonAvailable)
}

// hangingServer accepts connections, and never answers.
type hangingServer struct {
	address           string
	accepted, givenUp atomic.Int32
}

func newHangingServer(w *World) *hangingServer {
	w.T.Helper()
	node, _, err := net.SplitHostPort(w.HostOf(w.DemoEnv("GIT_URL")))
	w.Must(err)
	listener, err := listenInCluster(node)
	w.Must(err)
	w.T.Cleanup(func() { _ = listener.Close() })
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
