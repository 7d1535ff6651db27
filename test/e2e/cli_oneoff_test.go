//go:build cluster

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

func suspendedForOneOffs(s *Spec) { s.Suspend = true }

// backgroundLoam is a call of the command line that goes on beside the test.
type backgroundLoam struct {
	*World
	command *exec.Cmd
	stderr  *gbytes.Buffer
	code    chan int
}

// loamInBackground gives the call an input that stays open.
func loamInBackground(w *World, args ...string) *backgroundLoam {
	w.T.Helper()
	command := exec.CommandContext(w.T.Context(), "loam", append([]string{"--namespace", w.Namespace}, args...)...)
	b := &backgroundLoam{w, command, gbytes.NewBuffer(), make(chan int, 1)}
	b.command.Stderr = b.stderr
	_, err := b.command.StdinPipe()
	w.Must(err)
	w.Must(b.command.Start())
	go func() {
		_ = b.command.Wait() // The test checks the exit code instead.
		b.code <- b.command.ProcessState.ExitCode()
	}()
	return b
}

func (b *backgroundLoam) says(pattern string) {
	b.T.Helper()
	b.Eventually(b.stderr).Should(gbytes.Say(pattern))
}

func (b *backgroundLoam) exits(code int) {
	b.T.Helper()
	b.Eventually(b.code).Should(Receive(Equal(code)), func() string { return string(b.stderr.Contents()) })
}

func failsSaying(text string) OmegaMatcher {
	return And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring(text)))
}

func lastLineOf(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return lines[len(lines)-1] + "\n"
}

func TestOneOffTargetsStandUntilTheWorkspaceIsResumed(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ReplacedResource("a", "1") + ReplacedResource("b", "1")})
	ws := w.Workspace("app", suspendedForOneOffs)

	plan := w.Loam("plan", "app", "--target", "terraform_data.a", "--detailed-exitcode")
	w.Expect(plan).To(HaveField("Code", 2))
	w.Golden("oneoff-plan", plan.Stdout)

	w.Golden("oneoff-apply", w.LoamOK("apply", "app", "--target", "terraform_data.a"))
	w.Repo.Push(Files{"app/outputs.tf": OutputBlock("a", "terraform_data.a.id")})
	w.Expect(w.LoamOK("apply", "app", "--refresh-only")).To(And(ContainSubstring("Changes to Outputs"), ContainSubstring("0 added")))
	partly := ws.WaitReason(v1alpha1.ReasonSuspended)
	w.Expect(partly.LastApplied).To(BeNil())
	w.Expect(partly.State.Resources).To(BeEquivalentTo(1))

	ws.Edit(func(s *Spec) { s.Suspend = false })
	w.Golden("oneoff-wait", w.LoamOK("wait", "app"))
	whole := ws.Status()
	w.Expect(whole.State.Resources).To(BeEquivalentTo(2))

	w.Expect(w.LoamOK("apply", "app", "--refresh-only")).To(Equal("No changes.\n"))
	after := ws.WaitReady()
	w.Expect(after.LastApplied).To(Equal(whole.LastApplied))
	w.Expect(after.LastAttempted).To(Equal(whole.LastAttempted))
}

func TestOneOffPlansThatWaitAreApprovedOrCancelled(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ReplacedResource("a", "1")})
	ws := w.Workspace("app")
	ws.WaitReady()

	asking := loamInBackground(w, "apply", "app", "--replace", "terraform_data.a")
	asking.says(`terraform_data.a would be replaced\.\nApply plan \w+\?`)
	ws.Wait("a plan that waits", func(s Status) bool { return s.PendingPlan != nil })
	w.Expect(w.Loam("destroy", "app")).To(failsSaying("--auto-approve"))
	w.Expect(w.LoamAs(nil, "no\n", "destroy", "app")).To(failsSaying("Loam will re-create everything"))
	w.Expect(ws.Runs()).To(HaveLen(2))

	destroy := loamInBackground(w, "destroy", "app", "--auto-approve")
	destroy.says("holds the workspace with a plan that waits")
	w.Must(asking.command.Process.Signal(os.Interrupt))
	asking.says("ended with Cancelled")
	asking.exits(1)
	destroy.exits(0)
	w.Expect(ws.WaitReady()).To(And(HaveField("LastApplied.Run", "app-2"), HaveField("State.Resources", BeEquivalentTo(1))))
}

func TestOneOffOnAnotherRefIsAppliedThenUndone(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"main"`)})
	own := w.Repo.Head()
	ws := w.Workspace("app")
	w.Repo.Git("switch", "--quiet", "--create", "topic")
	other := w.Repo.Push(Files{"app/main.tf": ValueModule(`"topic"`) + ReplacedResource("extra", "1")})
	w.Repo.Git("push", "--quiet", "origin", "HEAD:refs/tags/try")
	ws.WaitReady()

	w.Expect(w.Loam("plan", "app", "--ref", "topik")).To(failsSaying(`Did you mean the branch "topic"?`))
	ws.Edit(ApproveAlways)
	applied := w.LoamAs(nil, "yes\n", "apply", "app", "--ref", "try")
	w.Expect(applied).To(And(HaveField("Code", 0), HaveField("Stderr", ContainSubstring("own inputs again"))))
	w.Golden("oneoff-apply-ref", lastLineOf(applied.Stdout))
	back := ws.WaitPending(2, v1alpha1.ReasonAwaitingApproval)
	w.Expect(back.Message).To(ContainSubstring("terraform_data.extra would be deleted"))
	w.Expect(ws.Status().LastApplied).To(And(HaveField("Commit", other), HaveField("OtherRef", true)))
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "topic"}))

	w.Must(back.Approve(w.User("approver"), back.ID))
	w.Expect(ws.WaitApplied(own).LastApplied.OtherRef).To(BeFalse())
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "main"}))

	w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.Allow.Refs = []string{"main"} })
	w.Expect(w.Loam("plan", "app", "--ref", "topic")).To(failsSaying("allows only commits in the history of main"))
}

func TestOneOffTargetDoesNotDecideWhatADeletionDestroys(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	pushMarked(w, Files{"app": ""})
	ws := w.Workspace("app", DestroyedOnDeletion)
	ws.WaitReady()
	ws.Edit(suspendedForOneOffs)
	// This code lacks the marked resource's destroy-time provisioner, so a destroy from it would leave no mark.
	w.Repo.Git("switch", "--quiet", "--create", "topic")
	w.Repo.Push(Files{"app/main.tf": ReplacedResource("extra", "1")})
	w.LoamOK("apply", "app", "--ref", "topic", "--target", "terraform_data.extra")

	ws.BeginDeletion()
	ws.Edit(func(s *Spec) { s.Suspend = false })
	ws.WaitDeleted()
	ws.ExpectResourceDestroyed()
}

func TestOneOffWaitKnowsCommitsThatNeededNoRun(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	ws := w.Workspace("app")
	ws.WaitReady()

	unrelated := w.Repo.Push(Files{"README.md": "one"})
	later := w.Repo.Push(Files{"README.md": "two"})
	other := loamInBackground(w, "wait", "app", "--commit", later)
	w.Golden("oneoff-wait-commit", w.LoamOK("wait", "app", "--commit", unrelated[:12]))
	other.exits(0)
	w.Expect(ws.Runs()).To(HaveLen(1))

	broken := w.Repo.Push(Files{"app/main.tf": "resource {"})
	w.Expect(w.Loam("wait", "app", "--commit", broken)).To(failsSaying("has failed with"))
	mended := w.Repo.Push(Files{"app/main.tf": ValueModule("2")})
	w.LoamOK("wait", "app", "--commit", mended[:7])
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "2"}))

	w.Expect(w.Loam("wait", "app", "--commit", "0000000", "--timeout", "1s")).To(failsSaying("gave up on workspace app after 1s"))
	ws.Edit(suspendedForOneOffs)
	w.Repo.Push(Files{"app/main.tf": ValueModule("3")})
	w.Expect(w.LoamOK("wait", "app", "--commit", mended)).To(ContainSubstring("A later change waits"))
	w.Expect(ws.Object().Annotations).To(BeEmpty())
}
