package run_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/controllertest"
)

func TestAPolicyDeniesThePlanOfARunThatLostItsFinalizer(t *testing.T) {
	w := controllertest.New(t)
	w.Edit(w.Environment, func() {
		w.Environment.Spec.Policies = []v1alpha1.Policy{{Name: "frozen", Action: v1alpha1.PolicyDeny, When: "true", Message: "not today"}}
	})
	w.Await(w.Environment, controllertest.BeReady(v1alpha1.ReasonAvailable))
	ws := w.Workspace("app")
	pod := w.NextPod(ws)
	run := pod.Run.DeepCopy()

	// No manager has this shard. Once the label is gone, one reconcile finds both the new plan and the missing finalizer.
	w.Edit(ws, func() { metav1.SetMetaDataLabel(&ws.ObjectMeta, v1alpha1.ShardLabel, "paused") })
	verdict := make(chan runjob.Verdict, 1)
	go func() {
		defer close(verdict)
		verdict <- pod.Plan(protocol.Create)
	}()
	w.Await(run, HaveField("Status.Plan", Not(BeNil())))
	w.Edit(run, func() { run.Finalizers = nil })
	w.Edit(ws, func() { delete(ws.Labels, v1alpha1.ShardLabel) })

	w.Expect(<-verdict).To(Equal(runjob.VerdictFinish))
}
