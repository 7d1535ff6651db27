package run_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/controllertest"
	"github.com/loam-operator/loam/test/gitrepo"
)

func TestMain(m *testing.M) { controllertest.Main(m) }

func inPhase(phase v1alpha1.RunPhase) OmegaMatcher { return HaveField("Status.Phase", phase) }

func guarded(spec *v1alpha1.WorkspaceSpec) { spec.RequireApproval = v1alpha1.ApproveDestructive }

// waiting is the workspace's next run, once its plan to delete a resource waits for approval.
func waiting(w *controllertest.World, ws *v1alpha1.TerraformWorkspace) *v1alpha1.TerraformRun {
	pod := w.NextPod(ws)
	w.Expect(pod.Plan(protocol.Delete)).To(Equal(runjob.VerdictStore))
	pod.Finish()
	w.Await(pod.Run, inPhase(v1alpha1.PhaseAwaitingApproval))
	return pod.Run
}

func TestAHarmlessPlanIsAppliedByTheJobThatMadeIt(t *testing.T) {
	w := controllertest.New(t)
	ws := w.Workspace("app", guarded)
	pod := w.NextPod(ws)
	w.Expect(pod.Assignment.Task).To(Equal(runjob.TaskPlan))
	w.Expect(pod.Run.Status.Inputs.Commit).To(Equal(w.Repo.Tip("main")))

	w.Expect(pod.Plan(protocol.Create)).To(Equal(runjob.VerdictApply))
	w.Expect(w.Refresh(pod.Run)).To(Succeed())
	w.Expect(pod.Run).To(inPhase(v1alpha1.PhaseApplying), "the phase is stored before the pod hears the verdict")
	w.Expect(w.Jobs(ws)).To(ConsistOf(HaveField("UID", pod.Job.UID)))

	pod.Apply()
	w.Await(pod.Run, And(inPhase(v1alpha1.PhaseSucceeded), HaveField("Finalizers", BeEmpty())))
	w.Expect(pod.Run.Status.Plan.ChangeCounts).To(Equal(v1alpha1.ChangeCounts{Add: 1}))
	w.AwaitGone(pod.Job)
}

func TestADestructivePlanWaitsAndItsApprovalStartsOneApplyJob(t *testing.T) {
	w := controllertest.New(t)
	ws := w.Workspace("app", guarded)
	run := waiting(w, ws)
	w.Eventually(w.Jobs).WithArguments(ws).Should(BeEmpty())

	w.Approve(run, "ada")
	pod := w.NextPod(ws)
	w.Expect(pod.Run.UID).To(Equal(run.UID))
	w.Expect(pod.Assignment.Task).To(Equal(runjob.TaskApply))
	w.Expect(pod.HeldPlan()).To(Equal("the plan of " + run.Name))

	// The edit makes the run reconcile again while its Job is under way.
	w.Edit(run, func() { metav1.SetMetaDataLabel(&run.ObjectMeta, "edited", "true") })
	w.AwaitSeen(ws, w.Repo.Tip("main"))
	w.Expect(w.Jobs(ws)).To(ConsistOf(HaveField("UID", pod.Job.UID)))

	pod.Apply()
	w.Await(run, And(inPhase(v1alpha1.PhaseSucceeded), HaveField("Finalizers", BeEmpty())))
	w.Expect(run.Status.Approval.By).To(Equal("ada"))
	w.Expect(run.Status.Job.Name).To(Equal(pod.Job.Name))
	w.Eventually(w.Jobs).WithArguments(ws).Should(BeEmpty())
}

func TestANewCommitSupersedesAWaitingPlan(t *testing.T) {
	w := controllertest.New(t)
	ws := w.Workspace("app", guarded)
	old := waiting(w, ws)

	commit := w.Repo.Push("main", gitrepo.Files{"app/main.tf": controllertest.Module("second")})
	w.Await(old, inPhase(v1alpha1.PhaseSuperseded))
	w.Expect(w.NextPod(ws).Run.Status.Inputs.Commit).To(Equal(commit))
}

func TestCancellingAWaitingRunAppliesNothing(t *testing.T) {
	w := controllertest.New(t)
	run := waiting(w, w.Workspace("app", guarded))

	w.Edit(run, func() { run.Spec.Cancel = true })
	w.Await(run, inPhase(v1alpha1.PhaseCancelled))
	w.Expect(run.Status.ApplyStartedAt).To(BeNil())
}

func TestCancellingAWorkingRunTellsItsPodToStop(t *testing.T) {
	w := controllertest.New(t)
	run := w.NextPod(w.Workspace("app")).Run

	w.Edit(run, func() { run.Spec.Cancel = true })
	w.Await(run, HaveField("Status.Failure", HaveValue(HaveField("Reason", BeEquivalentTo(problem.Cancelled)))))
}

func TestAPolicyDeniesAPlan(t *testing.T) {
	w := controllertest.New(t)
	w.Edit(w.Environment, func() {
		w.Environment.Spec.Policies = []v1alpha1.Policy{{Name: "frozen", Action: v1alpha1.PolicyDeny, When: "true", Message: "not today"}}
	})
	w.Await(w.Environment, controllertest.BeReady(v1alpha1.ReasonAvailable))
	pod := w.NextPod(w.Workspace("app"))
	w.Expect(pod.Plan(protocol.Create)).To(Equal(runjob.VerdictFinish))
	pod.Finish()
	w.Await(pod.Run, inPhase(v1alpha1.PhaseFailed))
	w.Expect(pod.Run.Status.Failure.Message).To(ContainSubstring("not today"))
}

func TestAPodThatIsKilledWhileApplyingFailsItsRun(t *testing.T) {
	w := controllertest.New(t)
	pod := w.NextPod(w.Workspace("app"))
	w.Expect(pod.Plan(protocol.Create)).To(Equal(runjob.VerdictApply))

	pod.Exit(137, "OOMKilled")
	w.Await(pod.Run, inPhase(v1alpha1.PhaseFailed))
	w.Expect(pod.Run.Status.Failure.Reason).To(BeEquivalentTo(problem.Interrupted))
	w.Expect(pod.Run.Status.Failure.Message).To(And(ContainSubstring("out of memory"), ContainSubstring(protocol.MayBeIncomplete)))
}
