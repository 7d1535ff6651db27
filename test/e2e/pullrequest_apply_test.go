package e2e

import (
	"maps"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/testbed/control"
)

type requestRules = v1alpha1.PullRequestRules

func TestAPullRequestIsAppliedOnlyWhereAllowedOnceApprovedAndUpToDate(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"))
		w.editEnvironment(w.local, func(e *envSpec) { e.Allow.Refs, e.PullRequests.BeyondRefs = []string{"main"}, v1alpha1.BeyondRefsPlan })
		ws := w.workspace("app", beforeMerge)
		before := ws.waitReady()
		pr := w.open("change", holding("app", "new"))
		expectRefusal := func(login, command, why string) {
			t.Helper()
			pr.waitPlanned()
			w.Expect(pr.ask(login, command)).To(And(ContainSubstring("refused"), ContainSubstring(why)))
		}
		expectRefusal(author, "loam apply", "applyBeforeMerge")
		pr.waitComment("refused", "applyBeforeMerge")

		w.editRules(func(r *requestRules) { r.ApplyBeforeMerge, r.Appliers = true, []string{author, reader} })
		pr.waitComment("Once this is approved")
		expectRefusal(reader, "loam apply", "write access")
		expectRefusal(colleague, "loam apply", "appliers")
		expectRefusal(author, "loam apply elsewhere", "elsewhere")

		pr.review(author, control.Approve)
		pr.review(reader, control.Approve)
		expectRefusal(author, "loam apply", "not approved")

		pr.review(maintainer, control.Approve)
		pr.review(colleague, control.RequestChanges)
		expectRefusal(author, "loam apply", colleague)
		pr.review(colleague, control.Dismiss)

		w.pushMain(files{"README.md": "moved"})
		expectRefusal(author, "loam apply", "up to date")
		pr.catchUp()
		expectRefusal(author, "loam apply", "not approved")

		pr.review(maintainer, control.Approve)
		expectRefusal(author, "loam apply", "beyondRefs")
		w.Expect(ws.status()).To(And(HaveField("Hold", BeNil()), HaveField("State", before.State), HaveField("RunNumber", before.RunNumber)))

		shown := pr.waitPlanned()
		w.editRules(func(r *requestRules) { r.BeyondRefs = v1alpha1.BeyondRefsApply })
		pr.waitPlannedAgain(ws, shown)
		pr.apply()
		ws.waitApplied(pr.head)
		ws.expectValue("new")

		w.Expect(pr.ask(reader, "loam unlock")).To(ContainSubstring("refused"))
		pr.expectHolds(ws)

		// At its next poll Loam starts afresh on the request, and does not obey the old commands again.
		comment, record := pr.waitComment(), pr.record()
		w.must(cluster.Delete(w.ctx, &record))
		ws.waitApplied(w.repo.git("rev-parse", "main"))
		pr.push(nil)
		pr.waitComment(`"old" -> "new"`, "Once this is approved")
		w.Expect(pr.ask(author, "loam unlock")).To(ContainSubstring("holds no workspace"))
		w.Expect(pr.waitComment().ID).To(Equal(comment.ID))
		ws.expectValue("old")
	})
}

func TestAPullRequestIsNotApprovedOnAGitLabThatDoesNotSayWhen(t *testing.T) {
	t.Parallel()
	w := newForgeWorld(t, control.GitLab, holding("app", "old"), func(s *forgeSettings) { s.NoApprovalTimes = true })
	ws := w.appliedBeforeMerge("app")
	pr := w.open("change", holding("app", "new"))
	pr.waitPlanned()
	pr.review(maintainer, control.Approve)
	w.Expect(pr.ask(author, "loam apply")).To(ContainSubstring("refused"))
	w.Expect(ws.status().Hold).To(BeNil())
}

func TestAPullRequestIsAppliedInOrderAndHoldsItsWorkspacesUntilTheMerge(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		release := func(version string) files {
			both := holding("network", version)
			maps.Copy(both, holding("app", version))
			return both
		}
		w := newForgeWorld(t, kind, release("old"))
		network := w.appliedBeforeMerge("network")
		app := w.appliedBeforeMerge("app", after(network))
		pr := w.open("change", release("new"))
		pr.waitPlanned()
		pr.review(maintainer, control.Approve)
		w.Expect(pr.ask(author, "loam apply app")).To(And(ContainSubstring("refused"), ContainSubstring(network.key())))

		pr.apply()
		w.waitStatus(pr.head, applyStatus, statusSuccess)
		w.expectOneAfterAnother(network.run(2), app.run(2))
		for _, ws := range []*workspace{network, app} {
			w.Expect(ws.waitApplied(pr.head).LastApplied.Unmerged).To(BeTrue())
			ws.expectValue("new")
			pr.expectHolds(ws)
		}
		pr.waitComment("applied", "loam unlock")

		// Applied from main, this commit would undo the request's change.
		w.pushMain(files{"app/more.tf": output("more", `"from main"`)})
		pr.waitComment("from main")
		w.Expect(app.status().RunNumber).To(BeEquivalentTo(2))
		w.Expect(app.outputs()).To(Equal(data{"value": "new"}))

		merge := pr.end(control.Merge)
		w.Expect(network.waitApplied(merge)).To(And(HaveField("RunNumber", int64(2)), HaveField("LastApplied.Unmerged", false)))
		w.Expect(app.waitApplied(merge).RunNumber).To(BeEquivalentTo(3))
		w.Expect(app.outputs()).To(Equal(data{"value": "new", "more": "from main"}))
		network.waitFree()
		app.waitFree()
		w.waitStatus(merge, mergedStatus, statusSuccess)
		pr.waitGone()
		pr.waitComment("Merged", merge[:12])
	})
}

func TestAPullRequestMendsAChangedPlanAndAFailedApplyAndIsSquashedWithNoSecondApply(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"))
		ws := w.appliedBeforeMerge("app", unattended)

		// No two plans of this are the same, once the clock has moved on.
		pr := w.open("change", files{"app/main.tf": storing("plantimestamp()")})
		shown := pr.waitPlanned()
		w.Eventually(time.Now).Should(BeTemporally(">", time.Now().Add(time.Second)))
		pr.apply()
		w.Expect(ws.run(2).waitPhase(v1alpha1.PhaseFailed).Failure.Reason).To(BeEquivalentTo(problem.PlanChanged))
		pr.waitPlannedAgain(ws, shown)
		w.waitStatus(pr.head, applyStatus, statusFailure)
		w.Expect(ws.status().State.Applies).To(BeEquivalentTo(1))

		pr.push(files{"app/main.tf": storing(`"new"`) + running("echo quota-$((6 * 7))-exceeded; false")})
		pr.apply()
		ws.waitReason(problem.ApplyFailed)
		w.waitStatus(pr.head, applyStatus, statusFailure)
		pr.waitComment("apply failed", "quota-42-exceeded")
		pr.expectHolds(ws)

		pr.push(files{"app/main.tf": storing(`"new"`) + running("true")})
		pr.apply()
		w.waitStatus(pr.head, applyStatus, statusSuccess)
		applied := ws.waitApplied(pr.head)
		w.Expect(applied.RunNumber).To(BeEquivalentTo(4), "one run for each command")
		ws.expectValue("new")

		squashed := pr.end(control.Squash)
		w.waitStatus(squashed, mergedStatus, statusSuccess)
		pr.waitGone()
		ws.waitFree()
		w.Expect(ws.waitApplied(squashed)).To(And(HaveField("RunNumber", applied.RunNumber), HaveField("State", applied.State)))
	})
}

func TestAPullRequestPassesTheGateAndSoDoesTheWayBack(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"))
		ws, approver := w.appliedBeforeMerge("app"), w.user("approver")
		w.editEnvironment(w.local, func(e *envSpec) { e.RequireApproval = v1alpha1.ApproveAlways })

		pr := w.open("change", holding("app", "new"))
		pr.apply()
		plan := ws.waitPending(2, awaitingApproval)
		pr.waitComment(string(awaitingApproval), plan.id)
		w.waitStatus(pr.head, applyStatus, statusPending)
		w.must(plan.approve(approver, plan.id))
		ws.waitApplied(pr.head)

		w.editRules(func(r *requestRules) { r.ApproveInForge = true })
		w.Expect(pr.ask(colleague, "loam unlock")).To(ContainSubstring("freed"))
		ws.waitFree()
		back := ws.waitPending(3, awaitingApproval)
		ws.expectValue("new")
		w.must(back.approve(approver, back.id))
		ws.waitReady()
		ws.expectValue("old")

		w.editEnvironment(w.local, dailyWindow(time.Now().UTC().Add(6*time.Hour)))
		pr.waitComment(`"old" -> "new"`, "Once this is approved")
		pr.apply()
		calledOff := ws.waitPending(4, v1alpha1.ReasonOutsideApplyWindow)
		pr.waitComment(v1alpha1.ReasonOutsideApplyWindow)
		pr.push(holding("app", "newer"))
		calledOff.waitPhase(v1alpha1.PhaseSuperseded)
		pr.waitComment("called off")

		pr.apply()
		waiting := ws.waitPending(5, v1alpha1.ReasonOutsideApplyWindow)
		ws.expectValue("old")
		w.editEnvironment(w.local, func(e *envSpec) { e.ApplyWindows = nil })
		ws.waitApplied(pr.head)
		w.Expect(waiting.succeeded().Approval).To(HaveField("By", ContainSubstring(author)))

		pr.end(control.Close)
		pr.waitGone()
		ws.waitFree()
		w.Expect(ws.waitPending(6, awaitingApproval).plan()).To(ContainSubstring(`"newer" -> "old"`))
		ws.expectValue("newer")
	})
}

func TestPullRequestsTakeTurnsAtAWorkspace(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"))
		ws := w.appliedBeforeMerge("app")
		first, second := w.open("first", holding("app", "first")), w.open("second", holding("app", "second"))
		second.waitPlanned()
		first.apply()
		ws.waitApplied(first.head)

		second.apply()
		second.waitComment("queued", first.record().Spec.URL)
		w.Expect(second.record().Status.Workspaces).To(ConsistOf(HaveField("Apply.Stage", v1alpha1.ApplyQueued)))
		w.waitStatus(second.head, applyStatus, statusPending)
		first.expectHolds(ws)

		first.end(control.Close)
		w.waitStatus(second.head, applyStatus, statusSuccess)
		ws.waitApplied(second.head)
		second.expectHolds(ws)
		w.Expect(ws.run(3).plan()).To(ContainSubstring(`"first" -> "old"`))
		w.Expect(ws.run(4).plan()).To(ContainSubstring(`"old" -> "second"`))

		// A merge leaves the next in line behind its base.
		third := w.open("third", files{"app/more.tf": output("more", "1")})
		third.apply()
		third.waitComment("queued")
		merge := second.end(control.Merge)
		third.waitComment("called off")
		w.Expect(ws.waitApplied(merge)).To(And(HaveField("Hold", BeNil()), HaveField("RunNumber", int64(4))))
	})
}

func TestAMergedPullRequestsCommitGetsTheResultOfItsApply(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"), func(s *forgeSettings) { s.App = kind == control.GitHub })
		ws := w.workspace("app")
		ws.waitReady()

		good := w.open("good", holding("app", "new"))
		good.waitPlanned()
		merge := good.end(map[control.ForgeKind]control.Ending{control.GitHub: control.Squash, control.GitLab: control.FastForward}[kind])
		w.waitStatus(merge, mergedStatus, statusSuccess)
		w.Expect(ws.status().LastApplied.Commit).To(Equal(merge))
		w.Expect(w.statuses(merge, mergedStatus)[0].State).To(Equal(statusPending))
		good.waitComment("Merged", "applied")
		good.waitGone()

		bad := w.open("bad", files{"app/script.tf": running("false")})
		bad.waitPlanned()
		merge = bad.end(control.Merge)
		w.waitStatus(merge, mergedStatus, statusFailure)
		w.Expect(w.statuses(merge, mergedStatus)).NotTo(ContainElement(HaveField("State", statusSuccess)))
		bad.waitComment("Merged", "apply failed")
	})
}
