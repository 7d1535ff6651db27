package steer

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

func TestKeepPromisesOnlyWhatIsLeft(t *testing.T) {
	g := NewWithT(t)
	applied := v1alpha1.RunReference{Run: "web-1", UID: "1"}
	ws := &workspace{Status: v1alpha1.WorkspaceStatus{LastAttempted: &applied, LastApplied: &v1alpha1.AppliedRun{RunReference: applied}}}
	g.Expect(checkKeepable(ws)).To(MatchError(ContainSubstring("is not being deleted")))

	ws.DeletionTimestamp, ws.Status.Destroy = new(metav1.Now()), &v1alpha1.DestroyStatus{}
	g.Expect(checkKeepable(ws)).To(Succeed())
	g.Expect(destroyMayHaveBegun(ws)).To(BeFalse())

	applying := ws.DeepCopy()
	conditions.Summarise(&applying.Status.Conditions, 0, conditions.Summary{Reason: v1alpha1.ReasonApplying})
	g.Expect(destroyMayHaveBegun(applying)).To(BeTrue())

	ws.Status.LastAttempted = &v1alpha1.RunReference{Run: "web-2", UID: "2"}
	g.Expect(destroyMayHaveBegun(ws)).To(BeTrue())

	ws.Status.Destroy.Done = true
	g.Expect(checkKeepable(ws)).To(MatchError(ContainSubstring("destroyed already")))
}
