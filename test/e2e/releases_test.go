package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

func TestARangeFollowsItsOwnTagsAndANewerReleaseIsShown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	release := func(tag string) string {
		commit := w.repo.push(files{"vpc/main.tf": constant(tag)})
		w.repo.tag(tag)
		return commit
	}
	waitSource := func(ws *workspace, tag, newer string) {
		t.Helper()
		w.Eventually(ws.status).Should(HaveField("Source", v1alpha1.SourceStatus{Tag: tag, NewerRelease: newer}))
	}
	first := release("vpc/v1.2.9")
	for _, foreign := range []string{"v1.2.50", "dns/v3.0.0", "vpc/v1.2.11-rc.1"} {
		release(foreign)
	}
	ws := w.workspace("vpc", polled, atRef(v1alpha1.GitRef{Semver: "~1.2", TagPrefix: "vpc/"}))
	ws.waitApplied(first)
	waitSource(ws, "vpc/v1.2.9", "")

	ws.waitApplied(release("vpc/v1.2.10"))
	release("vpc/v2.0.0")
	waitSource(ws, "vpc/v1.2.10", "vpc/v2.0.0")

	ws.edit(atRef(v1alpha1.GitRef{Tag: "vpc/v1.2.10"}))
	release("vpc/v2.1.0")
	waitSource(ws, "vpc/v1.2.10", "vpc/v2.1.0")
	w.Expect(ws.outputs()).To(Equal(data{"value": "vpc/v1.2.10"}))
	w.expectRuns(2, ws)
}

func TestProdGetsOnlyWhatDevHasProvenAndThroughItsOwnGate(t *testing.T) {
	t.Parallel()
	soaking := func(soak time.Duration) func(*spec) {
		return atRef(v1alpha1.GitRef{PromoteFrom: &v1alpha1.Promotion{
			WorkspaceReference: v1alpha1.WorkspaceReference{Name: "dev"}, Soak: &metav1.Duration{Duration: soak},
		}})
	}
	const soak = 3 * time.Second
	w := newWorld(t, files{"app/main.tf": storing(`"one"`)})
	first := w.repo.head()
	gated := w.environment("prod", "local", func(env *envSpec) { env.RequireApproval = v1alpha1.ApproveAlways })
	dev, prod := w.workspace("dev", atPath("app"), polled), w.workspace("prod", atPath("app"), inEnvironment(gated), soaking(time.Hour))
	dev.waitReady()
	w.Eventually(func() string { return ready(prod.waitReason(problem.AwaitingPromotion)).Message }).Should(ContainSubstring("soaks in workspace " + dev.key()))
	w.expectRuns(0, prod)

	prod.edit(soaking(soak))
	plan := prod.waitPending(1, v1alpha1.ReasonAwaitingApproval)
	w.repo.push(files{"app/main.tf": storing("var.undeclared")})
	dev.run(2).waitPhase(v1alpha1.PhaseFailed)
	w.must(plan.approve(w.user("approver"), plan.id))
	w.Expect(prod.waitApplied(first).Source.Promoted).To(Equal(first))

	mended := w.repo.push(files{"app/main.tf": storing(`"two"`)})
	proven := dev.waitApplied(mended).LastApplied.Time.Add(soak)
	promoted := prod.run(2).waitPhase(v1alpha1.PhaseAwaitingApproval)
	w.Expect(promoted.Inputs.Commit).To(Equal(mended))
	w.Expect(promoted.StartedAt.Time).To(BeTemporally(">=", proven))
	w.Expect(prod.outputs()).To(Equal(data{"value": "one"}))

	// The plan that waits outlives its source, but the workspace does not turn Ready.
	plan = prod.waitPending(2, v1alpha1.ReasonAwaitingApproval)
	kept := dev.object().Spec
	dev.delete()
	w.loamOK("approve", "prod", "--plan", plan.id)
	orphaned := prod.waitReason(problem.PromotionSourceGone)
	w.Expect(stalled(orphaned)).To(BeTrue())
	w.Expect(orphaned.LastApplied.Commit).To(Equal(mended))

	w.workspace("dev", func(s *spec) { *s = kept })
	prod.waitApplied(mended)
}
