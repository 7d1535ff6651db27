package harness

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// DriftChecks makes a workspace look for drift every two seconds.
func DriftChecks(action v1alpha1.DriftAction, ignore ...string) func(*Spec) {
	return func(s *Spec) {
		s.Drift = v1alpha1.DriftSpec{Interval: &metav1.Duration{Duration: 2 * time.Second}, Action: action, Ignore: ignore}
	}
}

func (ws *Workspace) WaitDrift(is metav1.ConditionStatus, reason string) Status {
	ws.T.Helper()
	return ws.Wait("Drifted="+string(is)+" "+reason, func(s Status) bool {
		return Drifted(s).Status == is && Drifted(s).Reason == reason
	})
}

func (ws *Workspace) FinishedChecks() []v1alpha1.TerraformRun {
	return slices.DeleteFunc(ws.Runs(), func(r v1alpha1.TerraformRun) bool {
		return r.Spec.Operation != v1alpha1.OperationDriftCheck || !r.Status.Phase.Finished()
	})
}
