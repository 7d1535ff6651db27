package workspace_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/controllertest"
	"github.com/loam-operator/loam/test/gitrepo"
)

func TestMain(m *testing.M) { controllertest.Main(m) }

func TestNewInputsGetOneRunAndAnUnrelatedCommitNone(t *testing.T) {
	w := controllertest.New(t)
	ws := w.Workspace("app")
	w.Apply(ws)
	w.Expect(ws.Status.LastApplied.Commit).To(Equal(w.Repo.Tip("main")))

	w.AwaitSeen(ws, w.Repo.Push("main", gitrepo.Files{"README.md": "words", "db/main.tf": controllertest.Module("second")}))
	w.Expect(ws).To(controllertest.BeReady(v1alpha1.ReasonApplied))
	w.Expect(w.Runs(ws)).To(HaveLen(1))

	commit := w.Repo.Push("main", gitrepo.Files{"app/main.tf": controllertest.Module("second")})
	pod := w.Apply(ws)
	w.Expect(pod.Run.Status.Inputs.Changed).To(ConsistOf("file app/main.tf"))
	w.AwaitSeen(ws, commit)
	w.Expect(ws.Status.LastApplied.Commit).To(Equal(commit))
	w.Expect(w.Runs(ws)).To(HaveLen(2))
}

func TestAWorkspaceWaitsForItsSecretAndRunsWhenThatChanges(t *testing.T) {
	w := controllertest.New(t)
	ws := w.Workspace("app", func(spec *v1alpha1.WorkspaceSpec) {
		spec.Source.Interval = &metav1.Duration{Duration: time.Hour} // Only the watch of Secrets can start a run.
		spec.VariablesFrom = []v1alpha1.VariableSource{{SecretRef: &v1alpha1.LocalReference{Name: "values"}}}
	})
	w.Await(ws, controllertest.BeNotReady(problem.ValueNotFound, "values"))
	w.Expect(w.Runs(ws)).To(BeEmpty())

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "values"}}
	secret.StringData = map[string]string{"size": "medium"}
	w.Create(secret)
	w.Expect(w.Apply(ws).Assignment.Module.Variables["size"]).To(MatchJSON(`"medium"`))

	w.Edit(secret, func() { secret.Data["size"] = []byte("large") })
	w.Expect(w.Apply(ws).Assignment.Module.Variables["size"]).To(MatchJSON(`"large"`))
}

func TestOutputsArePublishedAndReachADependant(t *testing.T) {
	w := controllertest.New(t)
	db := w.Workspace("db")
	app := w.Workspace("app", func(spec *v1alpha1.WorkspaceSpec) {
		from := &v1alpha1.OutputReference{WorkspaceReference: v1alpha1.WorkspaceReference{Name: "db"}, Output: "size"}
		spec.VariablesFrom = []v1alpha1.VariableSource{{Name: "size", WorkspaceOutput: from}}
	})
	w.Await(app, HaveField("Status.Conditions", ContainElement(HaveField("Reason", string(problem.DependencyNotReady)))))
	w.Expect(w.Runs(app)).To(BeEmpty())

	w.Apply(db, protocol.Output{Name: "size", Value: []byte(`"huge"`)},
		protocol.Output{Name: "password", Value: []byte(`"s3cret"`), Sensitive: true})
	w.Await(db, HaveField("Status.Outputs", And(HaveKey("size"), Not(HaveKey("password")))))
	published := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "db-outputs"}}
	w.Await(published, HaveField("Data", HaveKeyWithValue("password", []byte("s3cret"))))
	w.Expect(w.Apply(app).Assignment.Module.Variables["size"]).To(MatchJSON(`"huge"`))
}

func TestAFailedPlanIsReportedAndANewCommitMendsIt(t *testing.T) {
	w := controllertest.New(t)
	ws := w.Workspace("app")
	w.NextPod(ws).Fail(problem.New(problem.PlanFailed, "no such argument"))
	w.Await(ws, controllertest.BeNotReady(problem.PlanFailed, "no such argument"))
	w.AwaitSeen(ws, w.Repo.Tip("main"))
	w.Expect(w.Runs(ws)).To(HaveLen(1))

	w.Repo.Push("main", gitrepo.Files{"app/main.tf": controllertest.Module("mended")})
	w.Apply(ws)
	w.Expect(ws.Status.LastFailure).To(BeNil())
}

func TestASuspendedWorkspaceRunsOnlyOnceItIsResumed(t *testing.T) {
	w := controllertest.New(t)
	ws := w.Workspace("app", func(spec *v1alpha1.WorkspaceSpec) { spec.Suspend = true })
	w.Await(ws, HaveField("Status.Conditions", ContainElement(HaveField("Reason", v1alpha1.ReasonSuspended))))
	w.Expect(w.Runs(ws)).To(BeEmpty())

	w.Edit(ws, func() { ws.Spec.Suspend = false })
	w.Apply(ws)
}

func TestAWorkspaceWhoseStateWasTakenOverRunsNoMore(t *testing.T) {
	w := controllertest.New(t)
	old := w.Workspace("db")
	w.Apply(old)

	renamed := w.Workspace("app", func(spec *v1alpha1.WorkspaceSpec) { spec.State.MovedFrom = &v1alpha1.WorkspaceReference{Name: "db"} })
	w.Expect(w.NextPod(renamed).Run.Status.Inputs.State.Location).To(Equal(old.Status.State.Location))

	w.Repo.Push("main", gitrepo.Files{"db/main.tf": controllertest.Module("second")})
	w.Await(old, controllertest.HaveCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, problem.StateClaimed, "app"))
	w.Expect(w.Runs(old)).To(HaveLen(1))
}

func TestDeletionDestroysOnlyWhenThePolicySaysSo(t *testing.T) {
	w := controllertest.New(t)
	retained := w.Workspace("db")
	destroyed := w.Workspace("app", func(spec *v1alpha1.WorkspaceSpec) { spec.DeletionPolicy = v1alpha1.Destroy })
	w.Apply(retained)
	w.Apply(destroyed)

	w.Delete(retained)
	w.AwaitGone(retained)

	w.Delete(destroyed)
	pod := w.NextPod(destroyed)
	w.Expect(pod.Assignment.Destroy).To(BeTrue())
	w.Expect(pod.Plan(protocol.Delete)).To(Equal(runjob.VerdictStore))
	pod.Finish()
	w.Await(pod.Run, HaveField("Status.Phase", v1alpha1.PhaseAwaitingApproval))
	w.Approve(pod.Run, "ada")
	pod = w.NextPod(destroyed)
	w.Expect(w.Refresh(destroyed)).To(Succeed(), "the workspace stays until its resources are gone")
	pod.Apply()
	w.AwaitGone(destroyed)
}
