package workspace

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
)

// holding drives a held workspace's real decisions. A commit's name is also its fingerprint.
type holding struct {
	facts
	request *v1alpha1.TerraformPullRequest
	branch  string
	runs    int
	orders  int64
}

func held() *holding {
	h := &holding{facts: applied(), branch: "one", request: &v1alpha1.TerraformPullRequest{ObjectMeta: metav1.ObjectMeta{Name: "infra-1"}}}
	h.request.Status.Workspaces = []v1alpha1.PullRequestWorkspace{{Name: h.ws.Name, Claimed: true}}
	h.ws.Status.Hold = &v1alpha1.Hold{PullRequest: h.request.Reference()}
	return h
}

func (h *holding) order(commit string) {
	h.orders++
	h.request.Status.Workspaces[0].Apply = &v1alpha1.AskedApply{
		ApplyOrder: v1alpha1.ApplyOrder{ID: h.orders, PullRequestCode: v1alpha1.PullRequestCode{Head: commit}}, Stage: v1alpha1.ApplyOrdered,
	}
}

func (h *holding) callOff() { h.request.Status.Workspaces[0].Apply = nil }

func (h *holding) reconcile() step {
	if h.ws.Status.Hold != nil {
		followOrder(h.ws, h.request)
	}
	h.see(cmp.Or(h.ws.Status.Hold.Followed(), &v1alpha1.PullRequestCode{Head: h.branch}).Head)
	h.inputs.Commit = h.inputs.Fingerprint
	noteMerge(h.facts)
	return decide(h.facts)
}

// start fixes a run's inputs as the run controller does.
func (h *holding) start() *v1alpha1.TerraformRun {
	h.runs++
	run := h.run(fmt.Sprint("held-", h.runs), v1alpha1.PhasePlanning)
	in := run.Status.Inputs
	in.Commit, in.Order = in.Fingerprint, h.ws.Status.Hold.Ordered()
	if code := h.ws.Status.Hold.Followed(); code != nil {
		in.HeldBy = &v1alpha1.RunPullRequest{Name: h.request.Name, PullRequestCode: *code}
	}
	return run
}

func (h *holding) conclude(run *v1alpha1.TerraformRun, applyStarted bool, err error) {
	if run.Status.Phase = v1alpha1.PhaseSucceeded; err != nil {
		run.Status.Phase = v1alpha1.PhaseFailed
	}
	h.end(run, applyStarted, err)
}

func (h *holding) applyFix(applyStarted bool, err error) {
	h.order("fix")
	h.reconcile()
	h.conclude(h.start(), applyStarted, err)
}

func TestAHeldWorkspace(t *testing.T) {
	broke, changed := problem.Retry(problem.ApplyFailed, "no"), problem.New(problem.PlanChanged, "no")
	for _, tc := range []struct {
		name   string
		events func(*holding)
		starts bool
		health conditions.Health
	}{
		{"stays Ready until it has an order", func(*holding) {}, false, conditions.Ready},
		{"lets its branch wait", func(h *holding) { h.branch = "two" }, false, conditions.Waiting},
		{"runs for an order", func(h *holding) { h.order("fix") }, true, conditions.Working},
		{"runs for an order of the inputs that it has", func(h *holding) { h.order("one") }, true, conditions.Working},
		{"is not undone by its branch", func(h *holding) { h.applyFix(true, nil); h.branch = "two" }, false, conditions.Ready},
		{"is as it was after a refused plan", func(h *holding) { h.applyFix(false, changed) }, false, conditions.Ready},
		{"does not retry a failed apply", func(h *holding) { h.applyFix(true, broke); h.now = h.now.Add(time.Hour) }, false, conditions.Stalled},
		{"retries an order that met a lock", func(h *holding) {
			h.applyFix(false, problem.Retry(problem.StateLocked, "no"))
			h.now = h.now.Add(time.Hour)
		}, true, conditions.Working},
		{"runs for a new order after a failed apply", func(h *holding) { h.applyFix(true, broke); h.order("fix") }, true, conditions.Working},
		{"keeps what an apply did while it was called off", func(h *holding) {
			h.order("fix")
			h.reconcile()
			run := h.start()
			h.callOff()
			h.reconcile()
			h.conclude(run, true, nil)
		}, false, conditions.Ready},
		{"applies nothing at the merge", func(h *holding) {
			h.applyFix(true, nil)
			h.branch = "fix"
			endHold(&h.ws.Status)
		}, false, conditions.Ready},
		{"tries a failed apply again at the merge", func(h *holding) {
			h.applyFix(true, broke)
			h.branch = "fix"
			endHold(&h.ws.Status)
		}, true, conditions.Working},
		{"goes back to its branch when freed", func(h *holding) { h.applyFix(true, nil); endHold(&h.ws.Status) }, true, conditions.Working},
	} {
		t.Run(tc.name, func(t *testing.T) {
			g, h := NewWithT(t), held()
			tc.events(h)
			next := h.reconcile()
			g.Expect(next.start != nil).To(Equal(tc.starts))
			g.Expect(next.summary.Health).To(Equal(tc.health))
		})
	}
}

func TestAnAppliedCommitIsUnmergedUntilTheBranchHasIt(t *testing.T) {
	g, h := NewWithT(t), held()
	h.applyFix(true, nil)
	endHold(&h.ws.Status)
	h.reconcile()
	g.Expect(h.ws.Status.LastApplied.Unmerged).To(BeTrue())
	h.branch = "fix"
	h.reconcile()
	g.Expect(h.ws.Status.LastApplied.Unmerged).To(BeFalse())
}

func TestNoOrderOfEventsAppliesTheBranchOrSpendsAnOrderTwiceDuringAHold(t *testing.T) {
	faults := rapid.SampledFrom([]error{
		nil, nil, problem.Retry(problem.ApplyFailed, "no"), problem.Retry(problem.StateLocked, "no"), problem.New(problem.PlanChanged, "no"),
	})
	applies := 0
	rapid.Check(t, func(t *rapid.T) {
		h, spent := held(), map[int64]bool{}
		var live *v1alpha1.TerraformRun
		t.Repeat(map[string]func(*rapid.T){
			"commit":   func(t *rapid.T) { h.branch = rapid.SampledFrom([]string{"one", "two"}).Draw(t, "commit") },
			"order":    func(t *rapid.T) { h.order(rapid.SampledFrom([]string{"fix", "more"}).Draw(t, "head")) },
			"call off": func(*rapid.T) { h.callOff() },
			"wait":     func(*rapid.T) { h.now = h.now.Add(time.Minute) },
			"reconcile": func(t *rapid.T) {
				next := h.reconcile()
				if live != nil || next.start == nil || next.start.operation != v1alpha1.OperationApply {
					return
				}
				live = h.start()
				if order := live.Status.Inputs.Order; order == nil || spent[order.ID] {
					t.Fatalf("commit %s runs without an order of its own: %s", live.Status.Inputs.Commit, next.start.trigger)
				}
			},
			"end": func(t *rapid.T) {
				if live == nil {
					return
				}
				fault := faults.Draw(t, "fault")
				started := fault == nil || problem.Is(fault, problem.ApplyFailed)
				if h.conclude(live, started, fault); started {
					spent[live.Status.Inputs.Order.ID] = true
					applies++
				}
				live = nil
			},
		})
	})
	NewWithT(t).Expect(applies).To(BeNumerically(">", 0), "the property was never at stake")
}
