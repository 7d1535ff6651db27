//go:build cluster

package upgrade

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// The cluster runs the last release when the test begins: see `make test-upgrade`.
func TestUpgrade(t *testing.T) {
	w := NewWorld(t, nil)
	w.Exec(ProjectRoot, "hack/cluster.sh", "image") // Build first, so that no apply waits for the compiler.
	const plain = "variable \"password\" {}\n"
	w.Repo.Push(Files{
		"embedded/main.tf": plain + w.MarkedResource("embedded", `"<größe & more>"`) + ValueModule("length(var.password)"),
		"s3/main.tf":       w.MarkedResource("s3", `"first"`) + ValueModule("12345678901234567890.5"),
		"waiting/main.tf":  w.MarkedResource("waiting", `"first"`),
		"adding/main.tf":   ValueModule(`"added"`),
		"drifted/main.tf":  ValueModule(`"wanted"`),
		"failed/main.tf":   ValueModule(`file("absent")`),
		"applying/main.tf": w.MarkedResource("applying", `"first"`) + ValueModule(`"done"`) +
			ScriptResource(fmt.Sprintf("until git ls-remote --exit-code %s upgraded; do sleep 1; done", w.Repo.URL())),
	})
	w.Secret("login", Data{"password": "<an \u2028 example & more>"})
	onS3 := InEnvironment(w.Environment("dev", "dev"))

	embedded := w.Workspace("embedded", Polled,
		VariablesFrom(v1alpha1.VariableSource{Name: "password", SecretKeyRef: KeyRef("login", "password")}))
	s3 := w.Workspace("s3", Polled, onS3, func(s *Spec) { s.Engine.Name = "opentofu" })
	waiting := w.Workspace("waiting", Polled)
	adding := w.Workspace("adding", Polled, ApproveAlways)
	drifting := w.Workspace("drifted", Polled, onS3)
	failed := w.Workspace("failed", Polled)
	embedded.WaitReady()
	s3.WaitReady()

	waiting.WaitReady()
	w.Repo.Push(Files{"waiting/main.tf": w.MarkedResource("waiting", `"second"`)})
	replacement := waiting.WaitPending(2, AwaitingApproval)
	addition := adding.WaitPending(1, AwaitingApproval)

	w.Account(StateAccount).RewriteState(drifting.WaitReady().State, "wanted", "tampered")
	drifting.Edit(DriftChecks(v1alpha1.DriftReport))
	drifting.WaitDrift(metav1.ConditionTrue, v1alpha1.ReasonDriftDetected)
	drifting.Edit(func(s *Spec) { s.Drift.Interval.Duration = time.Hour })
	drifting.Wait("its last check", func(s Status) bool { return s.ActiveRun == nil })

	forge := NewForgeWorld(t, control.GitHub, ValueFolder("held", "old"))
	held := forge.AppliedBeforeMerge("held")
	request := forge.Open("change", ValueFolder("held", "new"))
	request.WaitPlanned()
	request.Review(Maintainer, control.Approve)
	request.Comment(Maintainer, "loam apply")
	held.WaitApplied(request.Head)

	failure := failed.WaitReason(problem.PlanFailed).LastFailure
	applying := w.Workspace("applying", Polled)
	w.Eventually(applying.Marks).ShouldNot(BeEmpty())
	saveSamples(w)

	resting := []*Workspace{embedded, s3, waiting, adding, drifting, held}
	before := map[*Workspace]kept{}
	for _, ws := range resting {
		before[ws] = keptOf(ws)
	}
	released := w.Manager().Spec.Template.Spec.Containers[0].Image

	w.Exec(ProjectRoot, "hack/demo.sh", "deploy")
	w.Eventually(w.ManagerPods).Should(HaveExactElements(HaveField("Spec.Containers", HaveEach(HaveField("Image", Not(Equal(released)))))))

	for _, ws := range resting {
		// The new manager has judged a workspace once it has seen this edit, which changes no input.
		ws.Edit(func(s *Spec) { s.Source.Interval = &metav1.Duration{Duration: 2 * time.Second} })
		ws.Wait("the edit to be seen", func(Status) bool { return true })
		w.Expect(keptOf(ws)).To(Equal(before[ws]), ws.Name)
	}
	request.ExpectHolds(held)
	failed.Wait("only the retries that were due", func(s Status) bool {
		return s.LastFailure.Fingerprint == failure.Fingerprint && s.RunNumber == int64(s.LastFailure.Attempts)
	})

	w.Repo.Git("push", "--quiet", "origin", "HEAD:refs/heads/upgraded")
	w.Expect(applying.WaitReady().RunNumber).To(BeEquivalentTo(1))
	applying.ExpectValue("done")
	applying.ExpectResourceKept()

	approver := w.User("approver")
	w.Must(replacement.Approve(approver, replacement.ID))
	w.Must(addition.Approve(approver, addition.ID))
	w.Expect(waiting.WaitReady().LastApplied.Run).To(Equal(replacement.Name))
	w.Expect(ExistingResources(waiting.Marks())).To(HaveLen(1))
	w.Expect(adding.WaitReady().LastApplied.Run).To(Equal(addition.Name))

	for _, ws := range []*Workspace{embedded, s3} {
		w.Expect(ws.OneOff("check-"+ws.Name, v1alpha1.OperationDriftCheck).Succeeded().Plan.HasChanges).To(BeFalse(), ws.Name)
		ws.ExpectResourceKept()
	}
	request.End(control.Squash)
	held.WaitNotHeld()
	held.ExpectValue("new")
}

// kept is what an upgrade must leave as it is.
type kept struct {
	Fingerprint    string
	RunNumber      int64
	LastApplied    *v1alpha1.AppliedRun
	State          v1alpha1.StateStatus
	PendingPlan    string
	Ready, Drifted string
	Outputs        Data
}

func keptOf(ws *Workspace) kept {
	s := ws.Status()
	found := kept{
		Fingerprint: s.Fingerprint, RunNumber: s.RunNumber, LastApplied: s.LastApplied, State: s.State,
		Ready: Ready(s).Reason, Drifted: Drifted(s).Reason, Outputs: ws.Outputs(),
	}
	if s.PendingPlan != nil {
		found.PendingPlan = s.PendingPlan.ID
	}
	return found
}
