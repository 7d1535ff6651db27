package dashboard

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/chunked"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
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
	first, _ := f.waitingRun("+ a harmless plan")
	tab := f.look()
	tab.Await("#approve", "Approve")

	first.Status.Phase = v1alpha1.PhaseSuperseded
	f.Expect(cluster.Client.Status().Update(t.Context(), first)).To(Succeed())
	second, _ := f.waitingRunOf("app-2", "- a delete", v1alpha1.Plan{ID: "0123456789ab", ChangeCounts: v1alpha1.ChangeCounts{Destroy: 1}})
	tab.Await("#newer", "This plan is out of date, and will not be applied. Run app-2 is newer. +0~0−1")
	f.Expect(tab.Texts("#text")).To(ConsistOf("+ a harmless plan\n"))
	f.Expect(tab.Texts("#approve")).To(BeEmpty())
	tab.Click("#show-newer")
	tab.Await("#text", "- a delete")
	tab.Await("#approve", "Approve")

	// A workspace that is made anew uses its runs' names again.
	f.Expect(cluster.Client.Delete(t.Context(), second)).To(Succeed())
	third, _ := f.waitingRunOf("app-2", "- another delete", v1alpha1.Plan{ID: "ba9876543210"})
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

func TestACutPlanIsApprovedOnlyWholeOrWithAWarning(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.create(f.manifest("app", "app", "dev"))
	filler := strings.Repeat(strings.Repeat("x", 999)+"\n", 500)
	text := filler + "- the delete in the middle\n" + filler
	run, log := f.waitingRunOf("app-1", redact.Clip(text, protocol.MaxTextBytes), v1alpha1.Plan{
		ID: planID, ChangeCounts: v1alpha1.ChangeCounts{Forget: 1},
		Changes: []v1alpha1.ResourceChange{{Address: "aws_vpc.main", Action: "forget"}},
	})
	tab := f.look()
	tab.Await("#cut", "its middle is cut, and was not kept")
	tab.Await("#actions .counts", "1 to forget")
	tab.Click("#approve")
	tab.Await("#confirm[open] .note", "You have not seen the whole plan")
	tab.Await("#confirm[open] #changes", "forget aws_vpc.main")
	tab.Click("#confirm [autofocus]")

	packed, err := chunked.Pack([]byte(text))
	f.Expect(err).To(Succeed())
	whole, err := chunked.Split(run.Name, packed, func(name string, part []byte) error {
		meta := metav1.ObjectMeta{Namespace: f.namespace, Name: name, OwnerReferences: log.OwnerReferences}
		return cluster.Client.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: meta, BinaryData: map[string][]byte{chunked.Key: part}})
	})
	f.Expect(err).To(Succeed())
	run.Status.PlanCut = &v1alpha1.PlanCut{Bytes: int64(len(text)), Whole: whole}
	f.Expect(cluster.Client.Status().Update(t.Context(), run)).To(Succeed())
	tab.Await("#show-whole", "Show all 1.0 MiB")
	f.Expect(tab.Texts("#approve, #text .destroy")).To(BeEmpty())
	tab.Click("#show-whole")
	tab.Await("#text .destroy", "the delete in the middle")
	f.Expect(tab.Texts("#cut")).To(BeEmpty())
	tab.Click("#approve")
	tab.Click("#agree")
	f.Eventually(f.approvalOf(run), patience).ShouldNot(BeNil())
}
