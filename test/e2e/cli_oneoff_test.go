package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func suspendedForOneOffs(s *spec) { s.Suspend = true }

// backgroundLoam is a call of the command line that goes on beside the test.
type backgroundLoam struct {
	*world
	command *exec.Cmd
	stderr  *gbytes.Buffer
	code    chan int
}

// loamInBackground gives the call an input that stays open.
func (w *world) loamInBackground(args ...string) *backgroundLoam {
	w.t.Helper()
	b := &backgroundLoam{w, exec.CommandContext(w.t.Context(), "loam", append([]string{"--namespace", w.namespace}, args...)...), gbytes.NewBuffer(), make(chan int, 1)}
	b.command.Stderr = b.stderr
	_, err := b.command.StdinPipe()
	w.must(err)
	w.must(b.command.Start())
	go func() {
		_ = b.command.Wait() // The exit code tells.
		b.code <- b.command.ProcessState.ExitCode()
	}()
	return b
}

func (b *backgroundLoam) says(pattern string) {
	b.t.Helper()
	b.Eventually(b.stderr).Should(gbytes.Say(pattern))
}

func (b *backgroundLoam) exits(code int) {
	b.t.Helper()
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
	w := newWorld(t, files{"app/main.tf": replacing("a", "1") + replacing("b", "1")})
	ws := w.workspace("app", suspendedForOneOffs)

	plan := w.loam("plan", "app", "--target", "terraform_data.a", "--detailed-exitcode")
	w.Expect(plan).To(HaveField("Code", 2))
	w.golden("oneoff-plan", plan.Stdout)

	w.golden("oneoff-apply", w.loamOK("apply", "app", "--target", "terraform_data.a"))
	w.repo.push(files{"app/outputs.tf": output("a", "terraform_data.a.id")})
	w.Expect(w.loamOK("apply", "app", "--refresh-only")).To(And(ContainSubstring("Changes to Outputs"), ContainSubstring("0 added")))
	partly := ws.waitReason(v1alpha1.ReasonSuspended)
	w.Expect(partly.LastApplied).To(BeNil())
	w.Expect(partly.State.Resources).To(BeEquivalentTo(1))

	ws.edit(func(s *spec) { s.Suspend = false })
	w.golden("oneoff-wait", w.loamOK("wait", "app"))
	whole := ws.status()
	w.Expect(whole.State.Resources).To(BeEquivalentTo(2))

	w.Expect(w.loamOK("apply", "app", "--refresh-only")).To(Equal("No changes.\n"))
	after := ws.waitReady()
	w.Expect(after.LastApplied).To(Equal(whole.LastApplied))
	w.Expect(after.LastAttempted).To(Equal(whole.LastAttempted))
}

func TestOneOffPlansThatWaitAreApprovedOrCancelled(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": replacing("a", "1")})
	ws := w.workspace("app")
	ws.waitReady()

	asking := w.loamInBackground("apply", "app", "--replace", "terraform_data.a")
	asking.says(`terraform_data.a would be replaced\.\nApply plan \w+\?`)
	ws.wait("a plan that waits", func(s status) bool { return s.PendingPlan != nil })
	w.Expect(w.loam("destroy", "app")).To(failsSaying("--auto-approve"))
	w.Expect(w.loamAs(nil, "no\n", "destroy", "app")).To(failsSaying("Loam will re-create everything"))
	w.Expect(ws.runs()).To(HaveLen(2))

	destroy := w.loamInBackground("destroy", "app", "--auto-approve")
	destroy.says("holds the workspace with a plan that waits")
	w.must(asking.command.Process.Signal(os.Interrupt))
	asking.says("ended with Cancelled")
	asking.exits(1)
	destroy.exits(0)
	w.Expect(ws.waitReady()).To(And(HaveField("LastApplied.Run", "app-2"), HaveField("State.Resources", BeEquivalentTo(1))))
}

func TestOneOffOnAnotherRefIsAppliedThenUndone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": storing(`"main"`)})
	own := w.repo.head()
	ws := w.workspace("app")
	w.repo.git("switch", "--quiet", "--create", "topic")
	other := w.repo.push(files{"app/main.tf": storing(`"topic"`) + replacing("extra", "1")})
	w.repo.git("push", "--quiet", "origin", "HEAD:refs/tags/try")
	ws.waitReady()

	w.Expect(w.loam("plan", "app", "--ref", "topik")).To(failsSaying(`Did you mean the branch "topic"?`))
	ws.edit(attended)
	applied := w.loamAs(nil, "yes\n", "apply", "app", "--ref", "try")
	w.Expect(applied).To(And(HaveField("Code", 0), HaveField("Stderr", ContainSubstring("own inputs again"))))
	w.golden("oneoff-apply-ref", lastLineOf(applied.Stdout))
	back := ws.waitPending(2, v1alpha1.ReasonAwaitingApproval)
	w.Expect(back.message).To(ContainSubstring("terraform_data.extra would be deleted"))
	w.Expect(ws.status().LastApplied).To(And(HaveField("Commit", other), HaveField("OtherRef", true)))
	w.Expect(ws.outputs()).To(Equal(data{"value": "topic"}))

	w.must(back.approve(w.user("approver"), back.id))
	w.Expect(ws.waitApplied(own).LastApplied.OtherRef).To(BeFalse())
	w.Expect(ws.outputs()).To(Equal(data{"value": "main"}))

	w.editEnvironment(w.local, func(e *envSpec) { e.Allow.Refs = []string{"main"} })
	w.Expect(w.loam("plan", "app", "--ref", "topic")).To(failsSaying("allows only commits in the history of main"))
}

func TestOneOffTargetDoesNotDecideWhatADeletionDestroys(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.pushMarked(files{"app": ""})
	ws := w.workspace("app", destroyedOnDeletion)
	ws.waitReady()
	ws.edit(suspendedForOneOffs)
	// This code lacks the thing's destroy-time provisioner, so a destroy from it would leave the thing behind.
	w.repo.git("switch", "--quiet", "--create", "topic")
	w.repo.push(files{"app/main.tf": replacing("extra", "1")})
	w.loamOK("apply", "app", "--ref", "topic", "--target", "terraform_data.extra")

	ws.beginDeletion()
	ws.edit(func(s *spec) { s.Suspend = false })
	ws.waitDeleted()
	ws.expectThingDestroyed()
}

func TestOneOffWaitKnowsCommitsThatNeededNoRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": storing("1")})
	ws := w.workspace("app")
	ws.waitReady()

	unrelated := w.repo.push(files{"README.md": "one"})
	later := w.repo.push(files{"README.md": "two"})
	other := w.loamInBackground("wait", "app", "--commit", later)
	w.golden("oneoff-wait-commit", w.loamOK("wait", "app", "--commit", unrelated[:12]))
	other.exits(0)
	w.Expect(ws.runs()).To(HaveLen(1))

	broken := w.repo.push(files{"app/main.tf": "resource {"})
	w.Expect(w.loam("wait", "app", "--commit", broken)).To(failsSaying("has failed with"))
	mended := w.repo.push(files{"app/main.tf": storing("2")})
	w.loamOK("wait", "app", "--commit", mended[:7])
	w.Expect(ws.outputs()).To(Equal(data{"value": "2"}))

	w.Expect(w.loam("wait", "app", "--commit", "0000000", "--timeout", "1s")).To(failsSaying("gave up on workspace app after 1s"))
	ws.edit(suspendedForOneOffs)
	w.repo.push(files{"app/main.tf": storing("3")})
	w.Expect(w.loamOK("wait", "app", "--commit", mended)).To(ContainSubstring("A later change waits"))
	w.Expect(ws.object().Annotations).To(BeEmpty())
}
