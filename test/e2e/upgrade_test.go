//go:build upgrade

package e2e

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/testbed/control"
)

// The cluster runs the last release when the test begins: see `make test-upgrade`.
func TestUpgrade(t *testing.T) {
	w := newWorld(t, nil)
	w.exec(projectRoot, "hack/cluster.sh", "image") // Now, so that no apply has to wait for a compiler.
	const plain = "variable \"password\" {}\n"
	w.repo.push(files{
		"embedded/main.tf": plain + w.marked("embedded", `"<größe & more>"`) + storing("length(var.password)"),
		"s3/main.tf":       w.marked("s3", `"first"`) + storing("12345678901234567890.5"),
		"waiting/main.tf":  w.marked("waiting", `"first"`),
		"adding/main.tf":   storing(`"added"`),
		"drifted/main.tf":  storing(`"wanted"`),
		"failed/main.tf":   storing(`file("absent")`),
		"applying/main.tf": w.marked("applying", `"first"`) + storing(`"done"`) +
			running(fmt.Sprintf("until git ls-remote --exit-code %s upgraded; do sleep 1; done", w.repo.url())),
	})
	w.secret("login", data{"password": "<an \u2028 example & more>"})
	onS3 := inEnvironment(w.environment("dev", "dev"))

	embedded := w.workspace("embedded", polled, variablesFrom(v1alpha1.VariableSource{Name: "password", SecretKeyRef: keyOf("login", "password")}))
	s3 := w.workspace("s3", polled, onS3, func(s *spec) { s.Engine.Name = "opentofu" })
	waiting := w.workspace("waiting", polled)
	adding := w.workspace("adding", polled, attended)
	drifting := w.workspace("drifted", polled, onS3)
	failed := w.workspace("failed", polled)
	embedded.waitReady()
	s3.waitReady()

	waiting.waitReady()
	w.repo.push(files{"waiting/main.tf": w.marked("waiting", `"second"`)})
	replacement, addition := waiting.waitPending(2, awaitingApproval), adding.waitPending(1, awaitingApproval)

	w.account(stateAccount).rewriteState(drifting.waitReady().State, "wanted", "tampered")
	drifting.edit(checked(v1alpha1.DriftReport))
	drifting.waitDrift(metav1.ConditionTrue, v1alpha1.ReasonDriftDetected)
	drifting.edit(func(s *spec) { s.Drift.Interval.Duration = time.Hour })
	drifting.wait("its last check", func(s status) bool { return s.ActiveRun == nil })

	forge := newForgeWorld(t, control.GitHub, holding("held", "old"))
	held := forge.appliedBeforeMerge("held")
	request := forge.open("change", holding("held", "new"))
	request.waitPlanned()
	request.review(maintainer, control.Approve)
	request.say(maintainer, "loam apply")
	held.waitApplied(request.head)

	failure := failed.waitReason(problem.PlanFailed).LastFailure
	applying := w.workspace("applying", polled)
	w.Eventually(applying.marks).ShouldNot(BeEmpty())
	w.saveSamples()

	resting := []*workspace{embedded, s3, waiting, adding, drifting, held}
	before := map[*workspace]kept{}
	for _, ws := range resting {
		before[ws] = ws.kept()
	}
	released := w.manager().Spec.Template.Spec.Containers[0].Image

	w.exec(projectRoot, "hack/demo.sh", "deploy")
	w.Eventually(w.managerPods).Should(HaveExactElements(HaveField("Spec.Containers", HaveEach(HaveField("Image", Not(Equal(released)))))))

	for _, ws := range resting {
		// The new manager has judged a workspace once it has seen this edit, which changes no input.
		ws.edit(func(s *spec) { s.Source.Interval = &metav1.Duration{Duration: 2 * time.Second} })
		ws.wait("the edit to be seen", func(status) bool { return true })
		w.Expect(ws.kept()).To(Equal(before[ws]), ws.name)
	}
	request.expectHolds(held)
	failed.wait("only the retries that were due", func(s status) bool {
		return s.LastFailure.Fingerprint == failure.Fingerprint && s.RunNumber == int64(s.LastFailure.Attempts)
	})

	w.repo.git("push", "--quiet", "origin", "HEAD:refs/heads/upgraded")
	w.Expect(applying.waitReady().RunNumber).To(BeEquivalentTo(1))
	applying.expectValue("done")
	applying.expectThingKept()

	approver := w.user("approver")
	w.must(replacement.approve(approver, replacement.id))
	w.must(addition.approve(approver, addition.id))
	w.Expect(waiting.waitReady().LastApplied.Run).To(Equal(replacement.name))
	w.Expect(existing(waiting.marks())).To(HaveLen(1))
	w.Expect(adding.waitReady().LastApplied.Run).To(Equal(addition.name))

	for _, ws := range []*workspace{embedded, s3} {
		w.Expect(ws.oneOff("check-"+ws.name, v1alpha1.OperationDriftCheck).succeeded().Plan.HasChanges).To(BeFalse(), ws.name)
		ws.expectThingKept()
	}
	request.end(control.Squash)
	held.waitFree()
	held.expectValue("new")
}

// kept is what an upgrade must leave as it is.
type kept struct {
	Fingerprint    string
	RunNumber      int64
	LastApplied    *v1alpha1.AppliedRun
	State          v1alpha1.StateStatus
	PendingPlan    string
	Ready, Drifted string
	Outputs        data
}

func (ws *workspace) kept() kept {
	s := ws.status()
	found := kept{
		Fingerprint: s.Fingerprint, RunNumber: s.RunNumber, LastApplied: s.LastApplied, State: s.State,
		Ready: ready(s).Reason, Drifted: drifted(s).Reason, Outputs: ws.outputs(),
	}
	if s.PendingPlan != nil {
		found.PendingPlan = s.PendingPlan.ID
	}
	return found
}
