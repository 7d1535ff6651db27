package e2e

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestAWorkspaceHeldByAPullRequestIsCheckedAtItsCommitAndPromotesNothing(t *testing.T) {
	t.Parallel()
	w := newForgeWorld(t, control.GitHub, holding("app", "old"))
	dev := w.appliedBeforeMerge("app")
	prod := w.workspace("prod", atPath("app"), atRef(v1alpha1.GitRef{PromoteFrom: &v1alpha1.Promotion{WorkspaceReference: dev.reference()}}))
	promoted := prod.waitReady()
	w.workspace("broken", fromURL(w.repo.urlAt("GIT_HTTPS_URL"), "")).waitReason(problem.HostKeyRejected)

	pr := w.open("change", holding("app", "new"))
	w.Expect(pr.waitPlanned()).To(HaveLen(1))
	pr.waitComment("1 workspace could not be checked")
	pr.apply()
	dev.waitApplied(pr.head)
	check := dev.oneOff("check", v1alpha1.OperationDriftCheck).succeeded()
	w.Expect(check).To(And(HaveField("Inputs.Commit", pr.head), HaveField("Plan.HasChanges", false)))

	// An unlock by mistake is taken back before the way back is applied.
	dev.edit(attended)
	w.Expect(pr.ask(author, "loam unlock")).To(ContainSubstring("freed"))
	back := dev.waitPending(3, awaitingApproval)
	pr.waitComment("no changes", "Once this is approved")
	pr.apply()
	back.waitPhase(v1alpha1.PhaseSuperseded)
	w.waitStatus(pr.head, applyStatus, statusSuccess)
	pr.expectHolds(dev)
	w.Expect(prod.status()).To(And(HaveField("Source.Promoted", promoted.Source.Promoted), HaveField("RunNumber", promoted.RunNumber)))

	squashed := pr.end(control.Squash)
	prod.waitApplied(squashed)
	prod.expectValue("new")

	unplannable := w.open("unplannable", holding("broken", "new"))
	w.waitStatus(unplannable.head, planStatus, statusFailure)
	unplannable.waitComment("plan failed", "certificate")
}

func TestAPullRequestsDownstreamIsShownAgainWithTheNewOutputAndWaitsBehindAHold(t *testing.T) {
	t.Parallel()
	const passing = "variable \"from\" {}\n"
	content := holding("network", "old")
	content["app/main.tf"] = passing + storing(`"old-${var.from}"`)
	w := newForgeWorld(t, control.GitLab, content)
	network := w.appliedBeforeMerge("network")
	app := w.appliedBeforeMerge("app", variablesFrom(v1alpha1.VariableSource{
		Name: "from", WorkspaceOutput: &v1alpha1.OutputReference{WorkspaceReference: network.reference(), Output: "value"},
	}))

	change := holding("network", "new")
	change["app/main.tf"] = passing + storing(`"new-${var.from}"`)
	pr := w.open("change", change)
	pr.apply()
	network.waitApplied(pr.head)
	pr.waitComment("called off", `"old-old" -> "new-new"`)
	app.waitReason(v1alpha1.ReasonHeld)
	app.expectValue("old-old")
	pr.apply()
	app.waitApplied(pr.head)
	app.expectValue("new-new")

	// Freed without the forge, app goes back to main, but not ahead of what main has for network.
	both := files{"network/more.tf": output("more", "1"), "app/more.tf": output("more", "1")}
	w.pushMain(both)
	app.edit(func(s *spec) { s.PullRequests.ApplyBeforeMerge = false })
	app.waitFree()
	w.Expect(ready(app.waitReason(problem.DependencyNotReady)).Message).To(ContainSubstring("no longer holds it"))
	pr.end(control.Close)
	app.waitApplied(w.repo.git("rev-parse", "main"))
	app.expectValue("old-old")
}

func TestAPullRequestShowsNoListedOutputAndPicksNoStateOfItsOwn(t *testing.T) {
	t.Parallel()
	secret := canary()
	w := newForgeWorld(t, control.GitHub, holding("app", secret))
	w.workspace("app", func(s *spec) { s.Outputs.Sensitive = []string{"value"} }).waitReady()
	dev := w.environment("dev", "dev", w.namingTheForge)
	added := w.workspace("added", inEnvironment(dev))
	added.waitReason(problem.InvalidPath)

	change, key := holding("app", "new"), w.namespace+"/theirs.tfstate"
	change["added/main.tf"] = storing("1") + fmt.Sprintf("terraform {\n  backend \"s3\" {\n    key = %q\n  }\n}\n", key)
	pr := w.open("change", change)
	w.waitStatus(pr.head, planStatus, statusFailure)
	w.Expect(pr.waitComment("may not choose", `-> "new"`).Text).NotTo(ContainSubstring(secret))

	added.edit(func(s *spec) { s.State.Key = key })
	w.waitStatus(pr.head, planStatus, statusSuccess)
}
