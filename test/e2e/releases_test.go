//go:build cluster

package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

func TestARangeFollowsItsOwnTagsAndANewerReleaseIsShown(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	release := func(tag string) string {
		commit := w.Repo.Push(Files{"vpc/main.tf": ConstantModule(tag)})
		w.Repo.Tag(tag)
		return commit
	}
	waitSource := func(ws *Workspace, tag, newer string) {
		t.Helper()
		w.Eventually(ws.Status).Should(HaveField("Source", v1alpha1.SourceStatus{Tag: tag, NewerRelease: newer}))
	}
	first := release("vpc/v1.2.9")
	for _, foreign := range []string{"v1.2.50", "dns/v3.0.0", "vpc/v1.2.11-rc.1"} {
		release(foreign)
	}
	ws := w.Workspace("vpc", Polled, AtRef(v1alpha1.GitRef{Semver: "~1.2", TagPrefix: "vpc/"}))
	ws.WaitApplied(first)
	waitSource(ws, "vpc/v1.2.9", "")

	ws.WaitApplied(release("vpc/v1.2.10"))
	release("vpc/v2.0.0")
	waitSource(ws, "vpc/v1.2.10", "vpc/v2.0.0")

	ws.Edit(AtRef(v1alpha1.GitRef{Tag: "vpc/v1.2.10"}))
	release("vpc/v2.1.0")
	waitSource(ws, "vpc/v1.2.10", "vpc/v2.1.0")
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "vpc/v1.2.10"}))
	w.ExpectRuns(2, ws)
}

func TestProdGetsOnlyWhatDevHasProvenAndThroughItsOwnGate(t *testing.T) {
	t.Parallel()
	soaking := func(soak time.Duration) func(*Spec) {
		return AtRef(v1alpha1.GitRef{PromoteFrom: &v1alpha1.Promotion{
			WorkspaceReference: v1alpha1.WorkspaceReference{Name: "dev"}, Soak: &metav1.Duration{Duration: soak},
		}})
	}
	const soak = 3 * time.Second
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"one"`)})
	first := w.Repo.Head()
	gated := w.Environment("prod", "local", func(env *EnvSpec) { env.RequireApproval = v1alpha1.ApproveAlways })
	dev, prod := w.Workspace("dev", AtPath("app"), Polled), w.Workspace("prod", AtPath("app"), InEnvironment(gated), soaking(time.Hour))
	dev.WaitReady()
	w.Eventually(func() string { return Ready(prod.WaitReason(problem.AwaitingPromotion)).Message }).
		Should(ContainSubstring("soaks in workspace " + dev.Key()))
	w.ExpectRuns(0, prod)

	prod.Edit(soaking(soak))
	plan := prod.WaitPending(1, v1alpha1.ReasonAwaitingApproval)
	w.Repo.Push(Files{"app/main.tf": ValueModule("var.undeclared")})
	dev.Run(2).WaitPhase(v1alpha1.PhaseFailed)
	w.Must(plan.Approve(w.User("approver"), plan.ID))
	w.Expect(prod.WaitApplied(first).Source.Promoted).To(Equal(first))

	mended := w.Repo.Push(Files{"app/main.tf": ValueModule(`"two"`)})
	proven := dev.WaitApplied(mended).LastApplied.Time.Add(soak)
	promoted := prod.Run(2).WaitPhase(v1alpha1.PhaseAwaitingApproval)
	w.Expect(promoted.Inputs.Commit).To(Equal(mended))
	w.Expect(promoted.StartedAt.Time).To(BeTemporally(">=", proven))
	w.Expect(prod.Outputs()).To(Equal(Data{"value": "one"}))

	// The plan that waits outlives its source, but the workspace does not turn Ready.
	plan = prod.WaitPending(2, v1alpha1.ReasonAwaitingApproval)
	kept := dev.Object().Spec
	dev.Delete()
	w.LoamOK("approve", "prod", "--plan", plan.ID)
	orphaned := prod.WaitReason(problem.PromotionSourceGone)
	w.Expect(Stalled(orphaned)).To(BeTrue())
	w.Expect(orphaned.LastApplied.Commit).To(Equal(mended))

	w.Workspace("dev", func(s *Spec) { *s = kept })
	prod.WaitApplied(mended)
}
