package argocd

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestOnlyADeletedWorkspaceCanBeKept(t *testing.T) {
	g := NewWithT(t)
	s, ws := settings(g), captured(g, "workspace-applied")
	g.Expect(unstructured.SetNestedField(ws.Object, string(v1alpha1.Destroy), "spec", "deletionPolicy")).To(Succeed())
	g.Expect(s.Patch(ws, "keep", nil)).Error().To(MatchError(ContainSubstring("is not being deleted")))

	ws.SetDeletionTimestamp(new(metav1.Now()))
	g.Expect(s.Menu(ws)).To(HaveKeyWithValue("keep", HaveField("Disabled", false)))
	g.Expect(s.Patch(ws, "keep", nil)).To(MatchJSON(`{"metadata": {"annotations": {"` + v1alpha1.KeepAnnotation + `": "true"}}}`))
}
