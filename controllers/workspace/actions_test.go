package workspace

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// invoke ends an apply of new inputs. If an action is unfinished the apply fails, and its retry finds nothing to change.
func (f *facts) invoke(name string, report v1alpha1.ActionReport) {
	f.see(name)
	run := f.run(name, v1alpha1.PhaseSucceeded)
	run.Status.Job.Report.Actions = report
	if len(report.Unfinished) == 0 {
		f.end(run, true, nil)
		return
	}
	run.Status.Phase = v1alpha1.PhaseFailed
	f.end(run, true, problem.Retry(problem.ApplyFailed, "exit status 3"))
	f.finish(name+"-retry", v1alpha1.PhaseSucceeded, false, nil)
}

func (f *facts) dismiss() {
	f.ws.Annotations = map[string]string{v1alpha1.DismissAnnotation: f.ws.Status.FailedActions.ID}
	noteDismissal(f.ws)
}

func TestAFailedActionKeepsTheWorkspaceFromReadyUntilItSucceeds(t *testing.T) {
	g := NewWithT(t)
	f := applied()
	f.invoke("web-2", v1alpha1.ActionReport{Succeeded: []string{"action.a.fine"}, Unfinished: []string{"action.a.one", "action.a.two"}})
	g.Expect(decide(f).start).To(BeNil())
	g.Expect(f.says()).To(And(HaveField("Health", conditions.Stalled), HaveField("Reason", string(problem.ActionFailed)),
		HaveField("Message", MatchRegexp(`^action.a.one, action.a.two did not succeed.*loam dismiss web.*Run web-2: exit status 3$`))))

	f.see("later")
	g.Expect(decide(f).start).NotTo(BeNil())
	g.Expect(f.says().Message).To(ContainSubstring("action.a.one"))

	f.invoke("web-3", v1alpha1.ActionReport{Succeeded: []string{"action.a.one"}})
	g.Expect(f.says().Message).To(HavePrefix("action.a.two did not succeed"))
	f.invoke("web-4", v1alpha1.ActionReport{Succeeded: []string{"action.a.two"}})
	g.Expect(f.says().Health).To(Equal(conditions.Ready))
}

func TestADismissalHidesNoLaterFailure(t *testing.T) {
	g := NewWithT(t)
	f, report := applied(), v1alpha1.ActionReport{Unfinished: []string{"action.a.one"}}
	f.invoke("web-2", report)
	f.dismiss()
	g.Expect(f.says().Health).To(Equal(conditions.Ready))

	f.invoke("web-3", report)
	noteDismissal(f.ws)
	g.Expect(f.says().Health).To(Equal(conditions.Stalled))
}

func TestActionsBeyondTheListNeedADismissal(t *testing.T) {
	g := NewWithT(t)
	f := applied()
	var many []string
	for i := range maxFailedActions + 1 {
		many = append(many, fmt.Sprintf("action.a.b[%d]", i))
	}
	f.invoke("web-2", v1alpha1.ActionReport{Unfinished: many})
	g.Expect(f.ws.Status.FailedActions.Addresses).To(HaveLen(maxFailedActions))
	f.invoke("web-3", v1alpha1.ActionReport{Succeeded: many})
	g.Expect(f.says().Health).To(Equal(conditions.Stalled))
	f.dismiss()
	g.Expect(f.says().Health).To(Equal(conditions.Ready))
}

func TestAKilledApplysActionsAreInDoubt(t *testing.T) {
	for _, started := range []bool{false, true} {
		f := applied()
		run := f.run("web-2", v1alpha1.PhaseFailed)
		run.Status.Job.Report, run.Status.Plan.Invoke = nil, 1
		run.Status.Plan.Changes = []v1alpha1.ResourceChange{
			{Address: "action.a.b", Action: string(protocol.Invoke)}, {Address: "a.b", Action: string(protocol.Update)},
		}
		f.end(run, started, problem.Retry(problem.Interrupted, "killed"))
		want := BeNil()
		if started {
			want = And(HaveField("Addresses", []string{"action.a.b"}), HaveField("More", false))
		}
		NewWithT(t).Expect(f.ws.Status.FailedActions).To(want)
	}
}

func TestARequestsSecondApplyDoesNotHideItsFailedAction(t *testing.T) {
	f := applied()
	f.invoke("web-2", v1alpha1.ActionReport{Unfinished: []string{"action.a.one"}})
	f.ws.Status.Hold = &v1alpha1.Hold{}
	run := f.run("web-3", v1alpha1.PhaseSucceeded)
	run.Status.Inputs.HeldBy, run.Status.Inputs.Order = &v1alpha1.RunPullRequest{}, &v1alpha1.ApplyOrder{ID: 2}
	f.end(run, false, nil)
	NewWithT(t).Expect(f.ws.Status.Hold.Result.Failure).To(HaveField("Reason", string(problem.ActionFailed)))
}
