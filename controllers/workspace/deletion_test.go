package workspace

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

func TestWhatADeletionDoes(t *testing.T) {
	const (
		releases = "release"
		waits    = "wait"
	)
	for _, tc := range []struct {
		name   string
		change func(*facts)
		want   v1alpha1.Operation
	}{
		{"Destroy destroys", func(*facts) {}, v1alpha1.OperationDestroy},
		{"Retain is the default", func(f *facts) { f.ws.Spec.DeletionPolicy = "" }, releases},
		{"somebody keeps the resources", func(f *facts) { f.ws.Annotations = map[string]string{v1alpha1.KeepAnnotation: "true"} }, releases},
		{"nothing was ever applied", func(f *facts) { f.ws.Status.LastAttempted = nil }, releases},
		{"the CRD is being removed", func(f *facts) { f.uninstalling = true }, releases},
		{"it was renamed", func(f *facts) { f.successor = &v1alpha1.TerraformWorkspace{} }, releases},
		{"a rename may be on its way", func(f *facts) { f.now = noon }, waits},
		{"its children are still being deleted", func(f *facts) { f.ws.Finalizers = []string{metav1.FinalizerDeleteDependents} }, waits},
		{"an apply ends first", func(f *facts) { f.active = f.run("web-2", v1alpha1.PhaseApplying) }, waits},
		{"the environment is suspended", func(f *facts) { f.env.Spec.Suspend = true }, waits},
		{"an unsaved state comes first", func(f *facts) { f.ws.Status.State.Unsaved = &v1alpha1.UnsavedState{} }, v1alpha1.OperationRecoverState},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := applied()
			f.ws.DeletionTimestamp, f.ws.Spec.DeletionPolicy, f.now = new(metav1.NewTime(noon)), v1alpha1.Destroy, noon.Add(time.Minute)
			if tc.change(&f); wantsDestroy(f) {
				f.ws.Status.Destroy = &v1alpha1.DestroyStatus{}
			}
			got := v1alpha1.Operation(waits)
			if next := decide(f); next.release {
				got = releases
			} else if next.start != nil {
				got = next.start.operation
			}
			NewWithT(t).Expect(got).To(Equal(tc.want))
		})
	}
}

func TestADeletionAwaitsDependants(t *testing.T) {
	inUse := v1alpha1.TerraformWorkspace{Status: v1alpha1.WorkspaceStatus{LastAttempted: &v1alpha1.RunReference{}}}
	deleted := inUse
	deleted.DeletionTimestamp = new(metav1.NewTime(noon))
	destroy := &v1alpha1.DestroyStatus{}
	cycle := problem.New(problem.DependencyCycle, "a cycle")
	for _, tc := range []struct {
		name      string
		destroy   *v1alpha1.DestroyStatus
		dependant v1alpha1.TerraformWorkspace
		cycleErr  error
		since     time.Duration
		want      string
	}{
		{"a destroy waits for one in use", destroy, inUse, nil, time.Minute, "so nothing is destroyed"},
		{"a destroy follows a deleted one", destroy, deleted, nil, time.Minute, "to go first"},
		{"a destroy ignores one that never ran", destroy, v1alpha1.TerraformWorkspace{}, nil, 0, ""},
		{"a cycle stalls a destroy", destroy, deleted, cycle, time.Minute, "a cycle"},
		{"a retained workspace gives them time to be deleted", nil, inUse, nil, 0, "deleted too"},
		{"a retained workspace then goes", nil, inUse, nil, deletionGrace, ""},
		{"a retained workspace follows a deleted one", nil, deleted, nil, time.Minute, "to go first"},
		{"a retained workspace breaks a cycle", nil, deleted, cycle, time.Minute, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := applied()
			f.ws.DeletionTimestamp = new(metav1.NewTime(noon.Add(-tc.since)))
			f.ws.Status.Destroy = tc.destroy
			f.dependants = []v1alpha1.TerraformWorkspace{tc.dependant}
			f.cycleErr = tc.cycleErr
			g := NewWithT(t)
			if tc.want == "" {
				g.Expect(awaitDependants(f)).To(BeNil())
			} else {
				g.Expect(decide(f).summary.Message).To(ContainSubstring(tc.want))
			}
		})
	}
}

func TestADestroyThatWaitsKeepsLookingForAnUninstall(t *testing.T) {
	f := applied()
	f.ws.DeletionTimestamp, f.ws.Status.Destroy = new(metav1.NewTime(noon)), &v1alpha1.DestroyStatus{}
	f.active = f.run("web-2", v1alpha1.PhaseAwaitingApproval)
	NewWithT(t).Expect(decide(f).requeueAfter(f.now)).To(Equal(uninstallPoll))
}

func TestAnApprovedDestroyIsSeenToSucceed(t *testing.T) {
	g := NewWithT(t)
	f := applied()
	f.ws.DeletionTimestamp = new(metav1.NewTime(noon))
	run := f.run("web-2", v1alpha1.PhaseSucceeded)
	run.Spec.Operation, run.Status.Approval = v1alpha1.OperationDestroy, &v1alpha1.Approval{}
	f.end(run, true, nil)
	f.runs = append(f.runs, *run)

	next := decide(f)
	g.Expect(next.release).To(BeFalse())
	f.now = next.wake
	g.Expect(decide(f).release).To(BeTrue())
}
