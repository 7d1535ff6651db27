//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestAPullRequestIsAppliedOnlyIfItsCommenterCouldMergeIt(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"), func(s *ForgeSettings) {
			s.ReadsAdministration = true
			s.Protection = control.Protection{Mergers: control.Maintain, Checks: []string{"test", PlanStatus, ApplyStatus}, CodeOwner: Maintainer}
		})
		ws := w.AppliedBeforeMerge("app")
		pr := w.Open("change", ValueFolder("app", "new"))
		pr.SetFlags(control.RequestFlags{Draft: true})
		pr.RunTests(StatusFailure)
		pr.WaitPlanned()
		pr.Review(Colleague, control.Approve)
		expectRefusal := func(login, why string) {
			t.Helper()
			w.Expect(pr.Ask(login, "loam apply")).To(And(ContainSubstring("refused"), ContainSubstring(why)))
		}
		expectRefusal(Author, "right to merge")
		expectRefusal(Maintainer, "draft")
		pr.SetFlags(control.RequestFlags{})
		expectRefusal(Maintainer, "code owner")
		pr.Review(Maintainer, control.Approve)
		expectRefusal(Maintainer, "`test`")

		// On GitLab the new pipeline lacks Loam's statuses, until Loam hears of it.
		pr.RunTests(StatusSuccess)
		w.Eventually(pr.MergeState).Should(BeElementOf("blocked", "ci_still_running"))

		pr.SetFlags(control.RequestFlags{Checking: true})
		w.Expect(pr.Ask(Maintainer, "loam apply")).To(ContainSubstring("accepted"))
		pr.WaitComment("waits for the forge")
		pr.SetFlags(control.RequestFlags{Draft: true})
		pr.WaitComment("called off", "draft")
		w.Expect(ws.Status().Hold).To(BeNil())

		pr.SetFlags(control.RequestFlags{})
		w.Expect(pr.Ask(Maintainer, "loam apply")).To(ContainSubstring("accepted"))
		ws.WaitApplied(pr.Head)
		w.WaitStatus(pr.Head, ApplyStatus, StatusSuccess)

		w.PushMain(Files{"README.md": "moved"})
		merge := pr.End(map[control.ForgeKind]control.Ending{control.GitHub: control.Squash, control.GitLab: control.Rebase}[kind])
		ws.WaitNotHeld()
		w.WaitStatus(merge, MergedStatus, StatusSuccess)
		w.Expect(w.Statuses(merge, ApplyStatus)).To(BeEmpty())
		pr.WaitGone()
	})
}

func TestAPullRequestThatChangesOnlyAPromotedWorkspaceSaysThatItWasNotPlanned(t *testing.T) {
	t.Parallel()
	w := NewForgeWorld(t, control.GitHub, Files{"dev/main.tf": ConstantModule("dev"), "prod/main.tf": ConstantModule("old")})
	dev := w.Workspace("dev")
	prod := w.Workspace("prod", AtRef(v1alpha1.GitRef{PromoteFrom: &v1alpha1.Promotion{WorkspaceReference: dev.Reference()}}))
	prod.WaitReady()

	harmless := w.Open("words", Files{"README.md": "words"})
	w.Expect(w.WaitStatus(harmless.Head, PlanStatus, StatusSuccess)).To(Equal("no workspace changes"))

	pr := w.Open("change", Files{"prod/main.tf": ConstantModule("new")})
	w.Expect(w.WaitStatus(pr.Head, PlanStatus, StatusSuccess)).To(Equal("not planned: " + prod.Key()))
	w.Expect(pr.WaitComment("not planned", prod.Key(), "by promotion").Text).NotTo(MatchRegexp("no (workspace )?changes"))

	merge := pr.End(control.Merge)
	w.Expect(w.WaitStatus(merge, MergedStatus, StatusSuccess)).To(Equal("not followed: " + prod.Key()))
}
