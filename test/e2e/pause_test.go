//go:build cluster

package e2e

import (
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

func suspended(is bool) func(*Spec) { return func(s *Spec) { s.Suspend = is } }

func TestAPlanWaitsForItsWindowAndForASuspendedEnvironment(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	zone, err := time.LoadLocation("Asia/Kathmandu")
	w.Must(err)
	now := time.Now().In(zone).Truncate(time.Minute)
	opens := now.Add(3 * time.Hour)
	env := w.Environment("office", "local", DailyWindow(opens))
	ws := w.Workspace("app", InEnvironment(env), Polled)

	plan := ws.WaitPending(1, v1alpha1.ReasonOutsideApplyWindow)
	stated := regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}(Z|[+-]\d\d:\d\d)`).FindString(plan.Message)
	w.Expect(time.Parse(time.RFC3339, stated)).To(BeTemporally("==", opens), plan.Message)

	w.EditEnvironment(env, func(e *EnvSpec) {
		DailyWindow(now)(e)
		e.Suspend = true
	})
	ws.WaitPending(1, v1alpha1.ReasonSuspended)
	look := ws.OneOff("look", v1alpha1.OperationPlan)
	held := look.Wait("Suspended", func(s v1alpha1.RunStatus) bool {
		return Condition(s.Conditions, v1alpha1.ConditionReady).Reason == v1alpha1.ReasonSuspended
	})
	w.Expect(held.Job).To(BeNil())
	look.Cancel()
	look.WaitPhase(v1alpha1.PhaseCancelled)
	w.Expect(ws.Status().State.Applies).To(BeZero())

	w.EditEnvironment(env, func(e *EnvSpec) { e.Suspend = false })
	w.Expect(ws.WaitReady().LastApplied.Run).To(Equal(plan.Name))
}

func TestASuspendedWorkspaceRunsOnlyWhatPeopleAskFor(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"one"`)})
	ws := w.Workspace("app", Polled)
	ws.WaitReady()
	ws.Edit(suspended(true), DriftChecks(v1alpha1.DriftReport))
	ws.WaitReady()

	commit := w.Repo.Push(Files{"app/main.tf": ValueModule(`"two"`)})
	ws.WaitReason(v1alpha1.ReasonSuspended)
	w.Expect(ws.OneOff("look", v1alpha1.OperationPlan).WaitPhase(v1alpha1.PhaseSucceeded).Plan.Change).To(BeEquivalentTo(1))
	w.Expect(ws.Status()).To(And(HaveField("RunNumber", int64(1)), HaveField("Drift.Checks", BeZero())))

	ws.Edit(suspended(false), DriftChecks(v1alpha1.DriftIgnore))
	ws.WaitApplied(commit)
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "two"}))
}

func TestACancelledRunSavesItsStateAndIsNotRetried(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"kept"`) + ScriptResource("echo ${terraform_data.main.output}-started; sleep 120")})
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")), Polled)
	expectStopped := func(number int) Status {
		ws.Run(number).Cancel()
		ws.Run(number).WaitPhase(v1alpha1.PhaseCancelled)
		ws.WaitReason(problem.Cancelled)
		w.Repo.WaitPolls()
		stopped := ws.WaitReason(problem.Cancelled)
		w.Expect(stopped).To(And(Satisfy(Stalled), HaveField("RunNumber", int64(number)), HaveField("PendingPlan", BeNil()),
			HaveField("LastFailure.RetryAt", BeNil()), HaveField("State.Applies", int64(1))))
		return stopped
	}

	w.Eventually(ws.Run(1).Log).Should(ContainSubstring("kept-started"))
	location := expectStopped(1).State.Location
	bucket := w.Account(StateAccount)
	w.Expect(bucket.Object(location)).To(ContainSubstring("kept"))
	w.Expect(bucket.Object(location + ".tflock")).Error().To(MatchError(ContainSubstring("NoSuchKey")))

	// The interrupted resource is tainted, so the next plan replaces it, and waits.
	ws.Reconcile()
	plan := ws.WaitPending(2, AwaitingApproval)
	expectStopped(2)
	w.Expect(plan.Approve(w.User("approver"), plan.ID)).To(MatchError(ContainSubstring("denied request")))
	w.Expect(plan.Change(Cluster, func(s *v1alpha1.RunSpec) { s.Cancel = false })).To(MatchError(ContainSubstring("cannot go on")))
}
