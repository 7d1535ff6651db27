package inspect

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

func TestAWaitingPlanHidesNoFailureOtherRefOrDeletion(t *testing.T) {
	g := NewWithT(t)
	ws := &workspace{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}, Status: v1alpha1.WorkspaceStatus{
		PendingPlan: &v1alpha1.PendingPlan{ID: "abc"},
		FailedApply: &v1alpha1.FailedApply{Run: "web-2", Message: "the disk is full"},
		LastApplied: &v1alpha1.AppliedRun{Commit: "3f9c2a7", OtherRef: true},
	}}
	conditions.Summarise(&ws.Status.Conditions, 0, conditions.Summary{Health: conditions.Waiting, Reason: v1alpha1.ReasonAwaitingApproval})
	g.Expect(summarise(ws).remark()).To(HaveSuffix("after run web-2: the disk is full"))
	g.Expect(summarise(ws).applied()).To(Equal("3f9c2a7 (other ref)"))

	ws.DeletionTimestamp, ws.Status.Destroy = new(metav1.Now()), &v1alpha1.DestroyStatus{}
	g.Expect(summarise(ws).state()).To(Equal("AwaitingApproval,Deleting"))
	g.Expect(describe(ws).Next).To(ContainElement(HaveField("Command", "loam keep web -n shop")))
}
