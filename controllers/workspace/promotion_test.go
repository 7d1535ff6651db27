package workspace

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
)

func TestAPromotionIsReadyOnlyWhileItsSourceIsThere(t *testing.T) {
	type workspace = v1alpha1.TerraformWorkspace
	for _, tc := range []struct {
		name      string
		change    func(source *workspace)
		successor *workspace
		promoted  string
		health    conditions.Health
		message   string
	}{
		{name: "a healthy source", promoted: "new", health: conditions.Ready},
		{name: "a source that runs another ref", change: func(s *workspace) {
			s.Status.LastApplied.OtherRef = true
		}, promoted: "old", health: conditions.Ready},
		{name: "a deleted source", change: func(s *workspace) { s.DeletionTimestamp = new(metav1.NewTime(noon)) },
			promoted: "old", health: conditions.Stalled, message: "is being deleted"},
		{name: "a renamed source", successor: &workspace{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "test"}},
			promoted: "old", health: conditions.Stalled, message: "renamed to shop/test"},
		{name: "a source that moved out of sight", successor: &workspace{ObjectMeta: metav1.ObjectMeta{Namespace: "private", Name: "test"}},
			promoted: "old", health: conditions.Stalled, message: "was renamed, so"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			g := NewWithT(t)
			f, source := applied(), applied().ws
			f.ws.Spec.Source.Ref.PromoteFrom, f.ws.Status.Source.Promoted = &v1alpha1.Promotion{}, "old"
			f.ws.Namespace, source.Status.LastApplied.Commit = "shop", "new"
			source.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue}}
			if tc.change != nil {
				tc.change(source)
			}
			g.Expect(followSource(&f, source, tc.successor)).To(Succeed())
			g.Expect(f.ws.Status.Source.Promoted).To(Equal(tc.promoted))
			g.Expect(f.says()).To(And(HaveField("Health", tc.health), HaveField("Message", ContainSubstring(tc.message))))

			if tc.health == conditions.Stalled {
				f.ws.Status.Source.Promoted = ""
				g.Expect(problem.Is(followSource(&f, source, tc.successor), problem.PromotionSourceGone)).To(BeTrue())
			}
		})
	}
}
