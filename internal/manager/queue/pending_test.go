package queue

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// node has room for a few pods, and gives it to whichever Pending one choose picks.
type node struct {
	queue            *Queue
	room             int
	choose           func(among int) int
	pending, running []client.ObjectKey
	started          []client.ObjectKey
}

func newNode(room int) *node {
	const places = 50
	n := &node{queue: New(places), room: room, choose: func(among int) int { return among - 1 }}
	n.queue.Open(func(key client.ObjectKey) { n.pending = append(n.pending, key) })
	return n
}

func (n *node) ask(namespace string, count int) {
	for i := range count {
		n.queue.Enter(run(namespace, fmt.Sprint(i), v1alpha1.OperationApply), environment("dev", 0))
	}
	n.schedule()
}

func (n *node) tell(key client.ObjectKey, pod Pod) {
	n.queue.Occupy(run(key.Namespace, key.Name, v1alpha1.OperationApply), pod)
}

func (n *node) schedule() {
	for len(n.pending) > 0 && len(n.running) < n.room {
		chosen := n.choose(len(n.pending))
		key := n.pending[chosen]
		n.pending, n.running, n.started = slices.Delete(n.pending, chosen, chosen+1), append(n.running, key), append(n.started, key)
		n.tell(key, Placed)
	}
	for _, key := range n.pending {
		n.tell(key, Unschedulable)
	}
}

func (n *node) end(index int) {
	n.queue.Leave(n.running[index])
	n.running = slices.Delete(n.running, index, index+1)
	n.schedule()
}

// addMisfit adds a run whose pod no node ever takes.
func (n *node) addMisfit() {
	n.queue.Enter(run("misfit", "0", v1alpha1.OperationApply), environment("dev", 0))
	n.tell(n.pending[0], Unschedulable)
	n.pending = nil
}

func TestOnAFullNodeAnotherTenantWaitsBehindFewPodsInWhateverOrderTheyAreScheduled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			g := NewWithT(t)
			n := newNode(rapid.IntRange(1, 10).Draw(t, "room"))
			n.choose = func(among int) int { return rapid.IntRange(0, among-1).Draw(t, "scheduled") }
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
			g.Expect(slices.Index(n.started, client.ObjectKey{Namespace: "other", Name: "0"}) - before).To(BeNumerically("<=", 4))
		})
	})
}

func TestAPodThatFitsNowhereIsGivenWayOnlyTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, pauses := newNode(2), 0
		n.addMisfit()
		n.ask("busy", 80)
		for ; pauses <= maxPauses; pauses++ {
			for len(n.running) > 0 {
				n.end(0)
			}
			if len(n.started) == 80 {
				break
			}
			n.queue.Leave(client.ObjectKey{}) // Its lock orders this goroutine's use of the node before the timer's.
			time.Sleep(pauseTime)
			synctest.Wait()
			n.schedule()
		}
		NewWithT(t).Expect(pauses).To(Equal(maxPauses))
	})
}

func TestWhereThereIsRoomOneTenantGetsEveryFreePlace(t *testing.T) {
	n := newNode(100)
	n.addMisfit()
	n.ask("busy", 80)
	NewWithT(t).Expect(n.running).To(HaveLen(49))
}

func TestPodsThatNeverStartKeepOnlyTheirOwnKindWaiting(t *testing.T) {
	g, n := NewWithT(t), newNode(0)
	n.ask("busy", 80)
	enter := func(namespace, env string) string {
		_, why := n.queue.Enter(run(namespace, env, v1alpha1.OperationApply), environment(env, 0))
		return why
	}
	g.Expect(enter("busy", "dev")).To(ContainSubstring("pods of earlier runs"))
	g.Expect(enter("busy", "prod")).To(BeEmpty())
	g.Expect(enter("other", "dev")).To(BeEmpty())
}
