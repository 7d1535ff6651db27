package workspace

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
)

// says is the summary that the workspace's conditions would get.
func (f *facts) says() conditions.Summary { return withLastFailure(*f, decide(*f).summary) }

func (f *facts) awaitApproval(name string) {
	f.active = f.run(name, v1alpha1.PhaseAwaitingApproval)
	conditions.Summarise(&f.active.Status.Conditions, 0, conditions.Summary{
		Health: conditions.Waiting, Reason: v1alpha1.ReasonAwaitingApproval, Message: "a plan waits",
	})
}

func TestAFailedApplyStaysInSightUntilAnApplySucceeds(t *testing.T) {
	const cause = "the disk is full"
	for name, then := range map[string]func(*facts){
		"nothing else happens": func(*facts) {},
		"its retry is due":     func(f *facts) { f.now = f.now.Add(firstRetry) },
		"its retry waits":      func(f *facts) { f.awaitApproval("web-3") },
		"its retry is cancelled": func(f *facts) {
			f.finish("web-3", v1alpha1.PhaseCancelled, false, problem.New(problem.Cancelled, "no"))
		},
		"its retry cannot plan": func(f *facts) { f.finish("web-3", v1alpha1.PhaseFailed, false, problem.New(problem.PlanFailed, "no")) },
		"new inputs wait": func(f *facts) {
			f.see("three")
			f.awaitApproval("web-3")
		},
		"new inputs are invalid": func(f *facts) { f.cannotSee(problem.New(problem.InvalidConfiguration, "no")) },
		"a part is applied":      func(f *facts) { f.finishPartial(v1alpha1.PhaseSucceeded, true, nil) },
		"it is suspended":        func(f *facts) { f.ws.Spec.Suspend, f.now = true, f.now.Add(firstRetry) },
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			f := applied()
			f.see("two")
			f.finish("web-2", v1alpha1.PhaseFailed, true, problem.Retry(problem.ApplyFailed, cause))
			then(&f)
			g.Expect(strings.Count(f.says().Message, cause)).To(Equal(1), f.says().Message)

			f.active = nil
			f.see("four")
			f.finish("web-4", v1alpha1.PhaseSucceeded, true, nil)
			f.see("five")
			g.Expect(f.says().Message).NotTo(ContainSubstring(cause))
		})
	}
}

func TestAFailedPlanIsRecalledOnlyForItsOwnInputs(t *testing.T) {
	g := NewWithT(t)
	f := applied()
	f.see("two")
	f.finish("web-2", v1alpha1.PhaseFailed, false, problem.Retry(problem.PlanFailed, "throttled"))
	f.now = f.now.Add(firstRetry)
	g.Expect(f.says()).To(And(HaveField("Health", conditions.Working), HaveField("Message", HaveSuffix("PlanFailed: run web-2: throttled"))))

	f.see("three")
	g.Expect(f.says().Message).NotTo(ContainSubstring("throttled"))
}

func TestAnotherRefIsNamedAsApplied(t *testing.T) {
	g := NewWithT(t)
	f := applied()
	f.ws.Spec.Suspend, f.ws.Status.LastApplied.Commit = true, "bad"
	applyRef := func(targets ...string) {
		run := f.run("rollback", v1alpha1.PhaseSucceeded)
		run.Annotations, run.Spec.Ref, run.Spec.Targets = nil, &v1alpha1.RunRef{Tag: "v1"}, targets
		run.Status.Inputs.Commit, run.Status.Inputs.Fingerprint = "good", "older"
		f.end(run, true, nil)
	}
	applyRef("a.b")
	g.Expect(f.ws.Status.LastApplied.Commit).To(Equal("bad"))
	applyRef()
	g.Expect(f.ws.Status.LastApplied).To(And(HaveField("Commit", "good"), HaveField("OtherRef", true)))
	g.Expect(f.says().Health).To(Equal(conditions.Waiting))

	f.ws.Spec.Suspend = false
	g.Expect(decide(f).start).NotTo(BeNil())

	// The branch is reverted, and so has the inputs that are applied.
	f.see("older")
	f.inputs.Commit = "revert"
	noteMerge(f)
	g.Expect(f.ws.Status.LastApplied).To(And(HaveField("Commit", "revert"), HaveField("OtherRef", false)))
	g.Expect(decide(f)).To(Satisfy(func(next step) bool { return next.start == nil && next.summary.Health == conditions.Ready }))
}
