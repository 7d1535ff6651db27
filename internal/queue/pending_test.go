package queue

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// node has room for a few pods, and gives it to the Pending ones in their order of arrival, as Kubernetes does.
type node struct {
	queue            *Queue
	room             int
	pending, running []client.ObjectKey
	started          []client.ObjectKey
}

func newNode(places, room int) *node {
	n := &node{queue: New(places), room: room}
	n.queue.Open(func(key client.ObjectKey) { n.pending = append(n.pending, key) })
	return n
}

func (n *node) ask(namespace string, count int) {
	for i := range count {
		n.queue.Enter(run(namespace, fmt.Sprint(i), v1alpha1.OperationApply), environment("dev", 0))
	}
	n.schedule()
}

func (n *node) schedule() {
	for len(n.pending) > 0 && len(n.running) < n.room {
		key := n.pending[0]
		n.pending, n.running, n.started = n.pending[1:], append(n.running, key), append(n.started, key)
		n.queue.Occupy(run(key.Namespace, key.Name, v1alpha1.OperationApply), false)
	}
}

func (n *node) end(index int) {
	n.queue.Leave(n.running[index])
	n.running = slices.Delete(n.running, index, index+1)
	n.schedule()
}

func TestOnAFullNodeAnotherTenantWaitsBehindFewPods(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		n := newNode(50, rapid.IntRange(1, 10).Draw(t, "room"))
		n.ask("busy", 80)
		endOne := func() { n.end(rapid.IntRange(0, len(n.running)-1).Draw(t, "ends")) }
		for range rapid.IntRange(0, 40).Draw(t, "earlier") {
			endOne()
		}
		before := len(n.started)
		n.ask("other", 1)
		for len(n.running) > 0 {
			endOne()
		}
		g.Expect(n.started).To(HaveLen(81))
		g.Expect(slices.Index(n.started, client.ObjectKey{Namespace: "other", Name: "0"}) - before).To(BeNumerically("<=", 2))
	})
}

func TestWhereThereIsRoomOneTenantGetsEveryPlace(t *testing.T) {
	n := newNode(50, 100)
	n.ask("busy", 80)
	NewWithT(t).Expect(n.running).To(HaveLen(50))
}

func TestPodsThatNeverStartKeepOnlyTheirOwnKindWaiting(t *testing.T) {
	g, n := NewWithT(t), newNode(50, 0)
	n.ask("busy", 80)
	enter := func(namespace, env string) string {
		_, why := n.queue.Enter(run(namespace, env, v1alpha1.OperationApply), environment(env, 0))
		return why
	}
	g.Expect(enter("busy", "dev")).To(ContainSubstring("pods of earlier runs in namespace busy"))
	g.Expect(enter("busy", "prod")).To(BeEmpty())
	g.Expect(enter("other", "dev")).To(BeEmpty())
}
