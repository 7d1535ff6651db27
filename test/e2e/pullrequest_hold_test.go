//go:build cluster

package e2e

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestAWorkspaceHeldByAPullRequestIsCheckedAtItsCommitAndPromotesNothing(t *testing.T) {
	t.Parallel()
	w := NewForgeWorld(t, control.GitHub, ValueFolder("app", "old"))
	dev := w.AppliedBeforeMerge("app")
	prod := w.Workspace("prod", AtPath("app"), AtRef(v1alpha1.GitRef{PromoteFrom: &v1alpha1.Promotion{WorkspaceReference: dev.Reference()}}))
	promoted := prod.WaitReady()
	w.Workspace("broken", FromURL(w.Repo.URLAt("GIT_HTTPS_URL"), "")).WaitReason(problem.HostKeyRejected)

	pr := w.Open("change", ValueFolder("app", "new"))
	w.Expect(pr.WaitPlanned()).To(HaveLen(1))
	pr.WaitComment("1 workspace could not be checked")
	pr.Apply()
	dev.WaitApplied(pr.Head)
	check := dev.OneOff("check", v1alpha1.OperationDriftCheck).Succeeded()
	w.Expect(check).To(And(HaveField("Inputs.Commit", pr.Head), HaveField("Plan.HasChanges", false)))

	// After an unlock by mistake, the request holds the workspace again before main's code is applied.
	dev.Edit(ApproveAlways)
	w.Expect(pr.Ask(Author, "loam unlock")).To(ContainSubstring("freed"))
	back := dev.WaitPending(3, AwaitingApproval)
	pr.WaitComment("no changes", "Once this is approved")
	pr.Apply()
	back.WaitPhase(v1alpha1.PhaseSuperseded)
	w.WaitStatus(pr.Head, ApplyStatus, StatusSuccess)
	pr.ExpectHolds(dev)
	w.Expect(prod.Status()).To(And(HaveField("Source.Promoted", promoted.Source.Promoted), HaveField("RunNumber", promoted.RunNumber)))

	squashed := pr.End(control.Squash)
	prod.WaitApplied(squashed)
	prod.ExpectValue("new")

	unplannable := w.Open("unplannable", ValueFolder("broken", "new"))
	w.WaitStatus(unplannable.Head, PlanStatus, StatusFailure)
	unplannable.WaitComment("plan failed", "certificate")
}

func TestAPullRequestsDownstreamIsShownAgainWithTheNewOutputAndWaitsBehindAHold(t *testing.T) {
	t.Parallel()
	const passing = "variable \"from\" {}\n"
	content := ValueFolder("network", "old")
	content["app/main.tf"] = passing + ValueModule(`"old-${var.from}"`)
	w := NewForgeWorld(t, control.GitLab, content)
	network := w.AppliedBeforeMerge("network")
	app := w.AppliedBeforeMerge("app", VariablesFrom(v1alpha1.VariableSource{
		Name: "from", WorkspaceOutput: &v1alpha1.OutputReference{WorkspaceReference: network.Reference(), Output: "value"},
	}))

	change := ValueFolder("network", "new")
	change["app/main.tf"] = passing + ValueModule(`"new-${var.from}"`)
	pr := w.Open("change", change)
	pr.Apply()
	network.WaitApplied(pr.Head)
	pr.WaitComment("called off", `"old-old" -> "new-new"`)
	app.WaitReason(v1alpha1.ReasonHeld)
	app.ExpectValue("old-old")
	pr.Apply()
	app.WaitApplied(pr.Head)
	app.ExpectValue("new-new")

	// With applyBeforeMerge turned off, the hold on app ends. It returns to main's code, but waits for network to apply main.
	both := Files{"network/more.tf": OutputBlock("more", "1"), "app/more.tf": OutputBlock("more", "1")}
	w.PushMain(both)
	app.Edit(func(s *Spec) { s.PullRequests.ApplyBeforeMerge = false })
	app.WaitNotHeld()
	w.Expect(Ready(app.WaitReason(problem.DependencyNotReady)).Message).To(ContainSubstring("no longer holds it"))
	pr.End(control.Close)
	app.WaitApplied(w.Repo.Git("rev-parse", "main"))
	app.ExpectValue("old-old")
}

func TestAPullRequestShowsNoListedOutputAndPicksNoStateOfItsOwn(t *testing.T) {
	t.Parallel()
	secret := Canary()
	w := NewForgeWorld(t, control.GitHub, ValueFolder("app", secret))
	w.Workspace("app", func(s *Spec) { s.Outputs.Sensitive = []string{"value"} }).WaitReady()
	dev := w.Environment("dev", "dev", w.UseForge)
	added := w.Workspace("added", InEnvironment(dev))
	added.WaitReason(problem.InvalidPath)

	change := ValueFolder("app", "new")
	key := w.Namespace + "/theirs.tfstate"
	change["added/main.tf"] = ValueModule("1") + fmt.Sprintf("terraform {\n  backend \"s3\" {\n    key = %q\n  }\n}\n", key)
	pr := w.Open("change", change)
	w.WaitStatus(pr.Head, PlanStatus, StatusFailure)
	w.Expect(pr.WaitComment("may not choose", `-> "new"`).Text).NotTo(ContainSubstring(secret))

	added.Edit(func(s *Spec) { s.State.Key = key })
	w.WaitStatus(pr.Head, PlanStatus, StatusSuccess)
}
