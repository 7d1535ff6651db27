package harness

import (
	"fmt"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

func (r *Run) Approve(as User, id string) error {
	return r.Change(as, func(s *v1alpha1.RunSpec) { s.Approval = &v1alpha1.Approval{Plan: v1alpha1.PlanID(id), By: as.Name} })
}

// PendingPlan is a plan that waits, with its run and the workspace's message.
type PendingPlan struct {
	*Run
	ID, Message string
}

// WaitPending waits until the plan of the number-th run waits for that reason.
func (ws *Workspace) WaitPending(number int, reason problem.Reason) PendingPlan {
	ws.T.Helper()
	r := ws.Run(number)
	s := ws.Wait(fmt.Sprintf("%s to wait with %s", r.Name, reason), func(s Status) bool {
		return s.PendingPlan != nil && s.PendingPlan.Run == r.Name && Ready(s).Reason == string(reason)
	})
	ws.Expect(Ready(s).Status).To(Equal(metav1.ConditionFalse))
	r.WaitPhase(v1alpha1.PhaseAwaitingApproval)
	return PendingPlan{r, s.PendingPlan.ID, Ready(s).Message}
}

const AwaitingApproval problem.Reason = v1alpha1.ReasonAwaitingApproval

// ApproveUnaccounted approves each plan that waits because a killed apply may have left resources out of the state.
func (w *World) ApproveUnaccounted(as User, runs []v1alpha1.TerraformRun) {
	w.T.Helper()
	for _, run := range runs {
		plan := run.Status.Plan
		waiting := run.Status.Phase == v1alpha1.PhaseAwaitingApproval && run.Spec.Approval == nil
		if waiting && plan.Unaccounted != nil {
			approved := run.DeepCopy()
			approved.Spec.Approval = &v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.ID), By: as.Name}
			if err := as.Patch(w.Ctx, approved, client.MergeFrom(&run)); err != nil {
				w.T.Logf("approving %s, which may have ended meanwhile: %v", run.Name, err)
			}
		}
	}
}

// WaitPendingBecause waits for a plan that needs approval for that cause.
func (ws *Workspace) WaitPendingBecause(cause string) PendingPlan {
	ws.T.Helper()
	s := ws.Wait("a plan that waits", func(s Status) bool {
		return s.PendingPlan != nil && Ready(s).Reason == v1alpha1.ReasonAwaitingApproval
	})
	ws.Expect(Ready(s).Message).To(ContainSubstring(cause))
	return PendingPlan{&Run{ws.World, s.PendingPlan.Run}, s.PendingPlan.ID, Ready(s).Message}
}
