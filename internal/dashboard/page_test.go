package dashboard

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/conditions"
	"github.com/loam-operator/loam/test/browser"
)

// look opens the dashboard in a browser, at the fixture's one workspace.
func (f *fixture) look() *browser.Tab {
	f.serve()
	tab := browser.Start(f.t)
	tab.Open(f.server.Link())
	tab.Click(".card")
	return tab
}

func (f *fixture) approvalOf(run *v1alpha1.TerraformRun) func() (*v1alpha1.Approval, error) {
	return func() (*v1alpha1.Approval, error) {
		err := cluster.Client.Get(f.t.Context(), client.ObjectKeyFromObject(run), run)
		return run.Spec.Approval, err
	}
}

func TestThePlanOnScreenStaysUntilTheReaderAsksForAnother(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.create(f.manifest("app", "app", "dev"))
	first, _ := f.waitingRun("app", "+ a harmless plan")
	tab := f.look()
	tab.Await("#approve", "Approve")

	first.Status.Phase = v1alpha1.PhaseSuperseded
	f.Expect(cluster.Client.Status().Update(t.Context(), first)).To(Succeed())
	second, _ := f.waitingRunOf("app", "app-2", "- a delete", v1alpha1.Plan{ID: "0123456789ab", ChangeCounts: v1alpha1.ChangeCounts{Destroy: 1}})
	tab.Await("#newer", "This plan is out of date, and will not be applied. Run app-2 is newer. +0~0−1")
	f.Expect(tab.Texts("#text")).To(ConsistOf("+ a harmless plan\n"))
	f.Expect(tab.Texts("#approve")).To(BeEmpty())
	tab.Click("#show-newer")
	tab.Await("#text", "- a delete")
	tab.Await("#approve", "Approve")

	// A workspace that is made anew uses its runs' names again.
	f.Expect(cluster.Client.Delete(t.Context(), second)).To(Succeed())
	third, _ := f.waitingRunOf("app", "app-2", "- another delete", v1alpha1.Plan{ID: "ba9876543210"})
	tab.Await("#newer", "The plan that you were reading is gone")
	f.Expect(tab.Texts("#approve, #text:not([hidden])")).To(BeEmpty())
	tab.Click("#show-newer")
	tab.Await("#text", "- another delete")
	tab.Click("#approve")
	tab.Click("#agree")
	f.Eventually(f.approvalOf(third), patience).Should(HaveValue(HaveField("Plan", BeEquivalentTo("ba9876543210"))))
}

func TestAnAppliedWorkspaceInTroubleIsNotGreen(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ws := f.manifest("app", "app", "dev")
	f.create(ws)
	ws.Status = appliedAt("3f9c2a7", ws.CreationTimestamp.Time)
	f.Expect(cluster.Client.Status().Update(t.Context(), ws)).To(Succeed())
	tab := f.look()
	tab.Await(".card.ready", "Ready")

	conditions.Set(&ws.Status.Conditions, 1, v1alpha1.ConditionSourceReady, false, "GitUnreachable", "git does not answer")
	f.Expect(cluster.Client.Status().Update(t.Context(), ws)).To(Succeed())
	tab.Await(".card.degraded", "Git unreachable")
	tab.Await("#workspace .note.degraded", "git does not answer")
	tab.Await("#states button", "Degraded1")

	ws.Spec.Source.Path = "edited"
	f.Expect(cluster.Client.Update(t.Context(), ws)).To(Succeed())
	tab.Await(".card.working", "Unseen")
}
