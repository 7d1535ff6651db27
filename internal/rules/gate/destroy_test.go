package gate

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestADeletionsDestroyWaitsAsAnyDeleteDoes(t *testing.T) {
	g := NewWithT(t)
	f := planOf(protocol.Change{Address: "a.b", Action: protocol.Delete})
	f.Workspace.Name, f.Workspace.Spec.DeletionPolicy = "web", v1alpha1.Destroy
	f.Run.Spec.Operation, f.Run.Annotations = v1alpha1.OperationDestroy, map[string]string{v1alpha1.CauseAnnotation: "deleted"}
	g.Expect(Decide(f)).To(And(HaveField("Outcome", Wait), HaveField("Message", ContainSubstring("`loam keep web`"))))

	f.Workspace.Spec.RequireApproval = v1alpha1.ApproveNever
	g.Expect(Decide(f).Outcome).To(Equal(Open))

	f.Environment.Spec.RequireApproval = v1alpha1.ApproveDestructive
	f.Run.Name, f.Run.Namespace, f.Run.Spec.WorkspaceNamespace = "shop-web-2", v1alpha1.RunsNamespace, "shop"
	g.Expect(Decide(f)).To(And(HaveField("Outcome", Wait), HaveField("Message", ContainSubstring("run shop-web-2 in namespace loam-runs"))))

	approve(&f)
	g.Expect(Decide(f).Outcome).To(Equal(Open))
}
