//go:build cluster

package e2e

import (
	"maps"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

type requestRules = v1alpha1.PullRequestRules

func TestAPullRequestIsAppliedOnlyWhereAllowedOnceApprovedAndUpToDate(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"))
		w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) {
			e.Allow.Refs = []string{"main"}
			e.PullRequests.BeyondRefs = v1alpha1.BeyondRefsPlan
		})
		ws := w.Workspace("app", BeforeMerge)
		before := ws.WaitReady()
		pr := w.Open("change", ValueFolder("app", "new"))
		expectRefusal := func(login, command, why string) {
			t.Helper()
			pr.WaitPlanned()
			w.Expect(pr.Ask(login, command)).To(And(ContainSubstring("refused"), ContainSubstring(why)))
		}
		expectRefusal(Author, "loam apply", "applyBeforeMerge")
		pr.WaitComment("refused", "applyBeforeMerge")

		w.EditRules(func(r *requestRules) {
			r.ApplyBeforeMerge = true
			r.Appliers = []string{Author, Reader}
		})
		pr.WaitComment("Once this is approved")
		expectRefusal(Reader, "loam apply", "write access")
		expectRefusal(Colleague, "loam apply", "appliers")
		expectRefusal(Author, "loam apply elsewhere", "elsewhere")

		pr.Review(Author, control.Approve)
		pr.Review(Reader, control.Approve)
		expectRefusal(Author, "loam apply", "not approved")

		pr.Review(Maintainer, control.Approve)
		pr.Review(Colleague, control.RequestChanges)
		expectRefusal(Author, "loam apply", Colleague)
		pr.Review(Colleague, control.Dismiss)

		w.PushMain(Files{"README.md": "moved"})
		expectRefusal(Author, "loam apply", "up to date")
		pr.MergeMain()
		expectRefusal(Author, "loam apply", "not approved")

		pr.Review(Maintainer, control.Approve)
		expectRefusal(Author, "loam apply", "beyondRefs")
		w.Expect(ws.Status()).To(And(HaveField("Hold", BeNil()), HaveField("State", before.State), HaveField("RunNumber", before.RunNumber)))

		shown := pr.WaitPlanned()
		w.EditRules(func(r *requestRules) { r.BeyondRefs = v1alpha1.BeyondRefsApply })
		pr.WaitPlannedAgain(ws, shown)
		pr.Apply()
		ws.WaitApplied(pr.Head)
		ws.ExpectValue("new")

		w.Expect(pr.Ask(Reader, "loam unlock")).To(ContainSubstring("refused"))
		pr.ExpectHolds(ws)

		// At its next poll Loam starts afresh on the request, and does not obey the old commands again.
		comment := pr.WaitComment()
		record := pr.Record()
		w.Must(Cluster.Delete(w.Ctx, &record))
		ws.WaitApplied(w.Repo.Git("rev-parse", "main"))
		pr.Push(nil)
		pr.WaitComment(`"old" -> "new"`, "Once this is approved")
		w.Expect(pr.Ask(Author, "loam unlock")).To(ContainSubstring("holds no workspace"))
		w.Expect(pr.WaitComment().ID).To(Equal(comment.ID))
		ws.ExpectValue("old")
	})
}

func TestAPullRequestIsNotApprovedOnAGitLabThatDoesNotSayWhen(t *testing.T) {
	t.Parallel()
	w := NewForgeWorld(t, control.GitLab, ValueFolder("app", "old"), func(s *ForgeSettings) { s.NoApprovalTimes = true })
	ws := w.AppliedBeforeMerge("app")
	pr := w.Open("change", ValueFolder("app", "new"))
	pr.WaitPlanned()
	pr.Review(Maintainer, control.Approve)
	w.Expect(pr.Ask(Author, "loam apply")).To(ContainSubstring("refused"))
	w.Expect(ws.Status().Hold).To(BeNil())
}

func TestAPullRequestIsAppliedInOrderAndHoldsItsWorkspacesUntilTheMerge(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		release := func(version string) Files {
			both := ValueFolder("network", version)
			maps.Copy(both, ValueFolder("app", version))
			return both
		}
		w := NewForgeWorld(t, kind, release("old"))
		network := w.AppliedBeforeMerge("network")
		app := w.AppliedBeforeMerge("app", DependsOn(network))
		pr := w.Open("change", release("new"))
		pr.WaitPlanned()
		pr.Review(Maintainer, control.Approve)
		w.Expect(pr.Ask(Author, "loam apply app")).To(And(ContainSubstring("refused"), ContainSubstring(network.Key())))

		pr.Apply()
		w.WaitStatus(pr.Head, ApplyStatus, StatusSuccess)
		w.ExpectOneAfterAnother(network.Run(2), app.Run(2))
		for _, ws := range []*Workspace{network, app} {
			w.Expect(ws.WaitApplied(pr.Head).LastApplied.Unmerged).To(BeTrue())
			ws.ExpectValue("new")
			pr.ExpectHolds(ws)
		}
		pr.WaitComment("applied", "loam unlock")

		// Applied from main, this commit would undo the request's change.
		w.PushMain(Files{"app/more.tf": OutputBlock("more", `"from main"`)})
		pr.WaitComment("from main")
		w.Expect(app.Status().RunNumber).To(BeEquivalentTo(2))
		w.Expect(app.Outputs()).To(Equal(Data{"value": "new"}))

		merge := pr.End(control.Merge)
		w.Expect(network.WaitApplied(merge)).To(And(HaveField("RunNumber", int64(2)), HaveField("LastApplied.Unmerged", false)))
		w.Expect(app.WaitApplied(merge).RunNumber).To(BeEquivalentTo(3))
		w.Expect(app.Outputs()).To(Equal(Data{"value": "new", "more": "from main"}))
		network.WaitNotHeld()
		app.WaitNotHeld()
		w.WaitStatus(merge, MergedStatus, StatusSuccess)
		pr.WaitGone()
		pr.WaitComment("Merged", merge[:12])
	})
}

func TestAPullRequestMendsAChangedPlanAndAFailedApplyAndIsSquashedWithNoSecondApply(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"))
		ws := w.AppliedBeforeMerge("app", ApproveNever)

		// No two plans of this are the same, once the clock has moved on.
		pr := w.Open("change", Files{"app/main.tf": ValueModule("plantimestamp()")})
		shown := pr.WaitPlanned()
		w.Eventually(time.Now).Should(BeTemporally(">", time.Now().Add(time.Second)))
		pr.Apply()
		w.Expect(ws.Run(2).WaitPhase(v1alpha1.PhaseFailed).Failure.Reason).To(BeEquivalentTo(problem.PlanChanged))
		pr.WaitPlannedAgain(ws, shown)
		w.WaitStatus(pr.Head, ApplyStatus, StatusFailure)
		w.Expect(ws.Status().State.Applies).To(BeEquivalentTo(1))

		pr.Push(Files{"app/main.tf": ValueModule(`"new"`) + ScriptResource("echo quota-$((6 * 7))-exceeded; false")})
		pr.Apply()
		ws.WaitReason(problem.ApplyFailed)
		w.WaitStatus(pr.Head, ApplyStatus, StatusFailure)
		pr.WaitComment("apply failed", "quota-42-exceeded")
		pr.ExpectHolds(ws)

		pr.Push(Files{"app/main.tf": ValueModule(`"new"`) + ScriptResource("true")})
		pr.Apply()
		w.WaitStatus(pr.Head, ApplyStatus, StatusSuccess)
		applied := ws.WaitApplied(pr.Head)
		w.Expect(applied.RunNumber).To(BeEquivalentTo(4), "one run for each command")
		ws.ExpectValue("new")

		squashed := pr.End(control.Squash)
		w.WaitStatus(squashed, MergedStatus, StatusSuccess)
		pr.WaitGone()
		ws.WaitNotHeld()
		w.Expect(ws.WaitApplied(squashed)).To(And(HaveField("RunNumber", applied.RunNumber), HaveField("State", applied.State)))
	})
}

func TestAPullRequestPassesTheGateAndSoDoesTheWayBack(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"))
		ws := w.AppliedBeforeMerge("app")
		approver := w.User("approver")
		w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.RequireApproval = v1alpha1.ApproveAlways })

		pr := w.Open("change", ValueFolder("app", "new"))
		pr.Apply()
		plan := ws.WaitPending(2, AwaitingApproval)
		pr.WaitComment(string(AwaitingApproval), plan.ID)
		w.WaitStatus(pr.Head, ApplyStatus, StatusPending)
		w.Must(plan.Approve(approver, plan.ID))
		ws.WaitApplied(pr.Head)

		w.EditRules(func(r *requestRules) { r.ApproveInForge = true })
		w.Expect(pr.Ask(Colleague, "loam unlock")).To(ContainSubstring("freed"))
		ws.WaitNotHeld()
		back := ws.WaitPending(3, AwaitingApproval)
		ws.ExpectValue("new")
		w.Must(back.Approve(approver, back.ID))
		ws.WaitReady()
		ws.ExpectValue("old")

		w.EditEnvironment(w.LocalEnv, DailyWindow(time.Now().UTC().Add(6*time.Hour)))
		pr.WaitComment(`"old" -> "new"`, "Once this is approved")
		pr.Apply()
		calledOff := ws.WaitPending(4, v1alpha1.ReasonOutsideApplyWindow)
		pr.WaitComment(v1alpha1.ReasonOutsideApplyWindow)
		pr.Push(ValueFolder("app", "newer"))
		calledOff.WaitPhase(v1alpha1.PhaseSuperseded)
		pr.WaitComment("called off")

		pr.Apply()
		waiting := ws.WaitPending(5, v1alpha1.ReasonOutsideApplyWindow)
		ws.ExpectValue("old")
		w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.ApplyWindows = nil })
		ws.WaitApplied(pr.Head)
		w.Expect(waiting.Succeeded().Approval).To(HaveField("By", ContainSubstring(Author)))

		pr.End(control.Close)
		pr.WaitGone()
		ws.WaitNotHeld()
		w.Expect(ws.WaitPending(6, AwaitingApproval).Plan()).To(ContainSubstring(`"newer" -> "old"`))
		ws.ExpectValue("newer")
	})
}

func TestPullRequestsTakeTurnsAtAWorkspace(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"))
		ws := w.AppliedBeforeMerge("app")
		first, second := w.Open("first", ValueFolder("app", "first")), w.Open("second", ValueFolder("app", "second"))
		second.WaitPlanned()
		first.Apply()
		ws.WaitApplied(first.Head)

		second.Apply()
		second.WaitComment("queued", first.Record().Spec.URL)
		w.Expect(second.Record().Status.Workspaces).To(ConsistOf(HaveField("Apply.Stage", v1alpha1.ApplyQueued)))
		w.WaitStatus(second.Head, ApplyStatus, StatusPending)
		first.ExpectHolds(ws)

		first.End(control.Close)
		w.WaitStatus(second.Head, ApplyStatus, StatusSuccess)
		ws.WaitApplied(second.Head)
		second.ExpectHolds(ws)
		w.Expect(ws.Run(3).Plan()).To(ContainSubstring(`"first" -> "old"`))
		w.Expect(ws.Run(4).Plan()).To(ContainSubstring(`"old" -> "second"`))

		// A merge leaves the next in line behind its base.
		third := w.Open("third", Files{"app/more.tf": OutputBlock("more", "1")})
		third.Apply()
		third.WaitComment("queued")
		merge := second.End(control.Merge)
		third.WaitComment("called off")
		w.Expect(ws.WaitApplied(merge)).To(And(HaveField("Hold", BeNil()), HaveField("RunNumber", int64(4))))
	})
}

func TestAMergedPullRequestsCommitGetsTheResultOfItsApply(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"), func(s *ForgeSettings) { s.App = kind == control.GitHub })
		ws := w.Workspace("app")
		ws.WaitReady()

		good := w.Open("good", ValueFolder("app", "new"))
		good.WaitPlanned()
		merge := good.End(map[control.ForgeKind]control.Ending{control.GitHub: control.Squash, control.GitLab: control.FastForward}[kind])
		w.WaitStatus(merge, MergedStatus, StatusSuccess)
		w.Expect(ws.Status().LastApplied.Commit).To(Equal(merge))
		w.Expect(w.Statuses(merge, MergedStatus)[0].State).To(Equal(StatusPending))
		good.WaitComment("Merged", "applied")
		good.WaitGone()

		bad := w.Open("bad", Files{"app/script.tf": ScriptResource("false")})
		bad.WaitPlanned()
		merge = bad.End(control.Merge)
		w.WaitStatus(merge, MergedStatus, StatusFailure)
		w.Expect(w.Statuses(merge, MergedStatus)).NotTo(ContainElement(HaveField("State", StatusSuccess)))
		bad.WaitComment("Merged", "apply failed")
	})
}
