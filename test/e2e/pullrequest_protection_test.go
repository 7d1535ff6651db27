package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/testbed/control"
)

func (pr *pullRequest) flag(flags control.RequestFlags) {
	pr.t.Helper()
	flags.Request = pr.number
	pr.must(pr.forge.SetFlags(pr.ctx, flags))
}

func (pr *pullRequest) runTests(state string) {
	pr.t.Helper()
	pr.must(pr.forge.RunCI(pr.ctx, control.CIRun{Request: pr.number, Jobs: map[string]string{"test": state}}))
}

func (pr *pullRequest) mergeState() (string, error) { return pr.forge.MergeState(pr.ctx, pr.number) }

func TestAPullRequestIsAppliedOnlyIfItsCommenterCouldMergeIt(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"), func(s *forgeSettings) {
			s.ReadsAdministration = true
			s.Protection = control.Protection{Mergers: control.Maintain, Checks: []string{"test", planStatus, applyStatus}, CodeOwner: maintainer}
		})
		ws := w.appliedBeforeMerge("app")
		pr := w.open("change", holding("app", "new"))
		pr.flag(control.RequestFlags{Draft: true})
		pr.runTests(statusFailure)
		pr.waitPlanned()
		pr.review(colleague, control.Approve)
		expectRefusal := func(login, why string) {
			t.Helper()
			w.Expect(pr.ask(login, "loam apply")).To(And(ContainSubstring("refused"), ContainSubstring(why)))
		}
		expectRefusal(author, "right to merge")
		expectRefusal(maintainer, "draft")
		pr.flag(control.RequestFlags{})
		expectRefusal(maintainer, "code owner")
		pr.review(maintainer, control.Approve)
		expectRefusal(maintainer, "`test`")

		// On GitLab the new pipeline lacks Loam's statuses, until Loam hears of it.
		pr.runTests(statusSuccess)
		w.Eventually(pr.mergeState).Should(BeElementOf("blocked", "ci_still_running"))

		pr.flag(control.RequestFlags{Checking: true})
		w.Expect(pr.ask(maintainer, "loam apply")).To(ContainSubstring("accepted"))
		pr.waitComment("waits for the forge")
		pr.flag(control.RequestFlags{Draft: true})
		pr.waitComment("called off", "draft")
		w.Expect(ws.status().Hold).To(BeNil())

		pr.flag(control.RequestFlags{})
		w.Expect(pr.ask(maintainer, "loam apply")).To(ContainSubstring("accepted"))
		ws.waitApplied(pr.head)
		w.waitStatus(pr.head, applyStatus, statusSuccess)

		w.pushMain(files{"README.md": "moved"})
		merge := pr.end(map[control.ForgeKind]control.Ending{control.GitHub: control.Squash, control.GitLab: control.Rebase}[kind])
		ws.waitFree()
		w.waitStatus(merge, mergedStatus, statusSuccess)
		w.Expect(w.statuses(merge, applyStatus)).To(BeEmpty())
		pr.waitGone()
	})
}

func TestAPullRequestThatChangesOnlyAPromotedWorkspaceSaysThatItWasNotPlanned(t *testing.T) {
	t.Parallel()
	w := newForgeWorld(t, control.GitHub, files{"dev/main.tf": constant("dev"), "prod/main.tf": constant("old")})
	dev := w.workspace("dev")
	prod := w.workspace("prod", atRef(v1alpha1.GitRef{PromoteFrom: &v1alpha1.Promotion{WorkspaceReference: dev.reference()}}))
	prod.waitReady()

	harmless := w.open("words", files{"README.md": "words"})
	w.Expect(w.waitStatus(harmless.head, planStatus, statusSuccess)).To(Equal("no workspace changes"))

	pr := w.open("change", files{"prod/main.tf": constant("new")})
	w.Expect(w.waitStatus(pr.head, planStatus, statusSuccess)).To(Equal("not planned: " + prod.key()))
	w.Expect(pr.waitComment("not planned", prod.key(), "by promotion").Text).NotTo(MatchRegexp("no (workspace )?changes"))

	merge := pr.end(control.Merge)
	w.Expect(w.waitStatus(merge, mergedStatus, statusSuccess)).To(Equal("not followed: " + prod.key()))
}
