//go:build cluster

package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/storage/state"
	"github.com/loam-operator/loam/internal/storage/store"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// newSlowWorld has BlockingModule in the folder "app", and returns the settings that apply it with state in S3.
func newSlowWorld(t *testing.T, changes ...func(*EnvSpec)) (*World, func(*Spec)) {
	t.Helper()
	w := NewWorld(t, nil)
	w.Repo.Push(Files{"app/main.tf": w.Repo.BlockingModule()})
	env := w.Environment("dev", "dev", changes...)
	w.WaitEnvironment(env, v1alpha1.ReasonAvailable)
	return w, func(s *Spec) {
		s.Environment = env
		s.Source.Path = "app"
		s.RequireApproval = v1alpha1.ApproveNever
	}
}

// expectCleanStop checks that the first run of BlockingModule got one interrupt, saved its state and freed its lock.
// It suspends the workspace, so that no retry takes the lock again.
func expectCleanStop(ws *Workspace, reason problem.Reason) {
	ws.T.Helper()
	ws.Edit(suspended(true))
	ended := ws.Run(1).WaitPhase(v1alpha1.PhaseFailed, v1alpha1.PhaseCancelled)
	ws.Expect(ended.Failure).To(And(HaveField("Reason", string(reason)), HaveField("Message", Not(ContainSubstring(MayBeIncomplete)))))
	ws.Expect(strings.Count(ws.Run(1).Log(), "Interrupt received")).To(Equal(1))
	ws.Expect(ws.Run(1).Log()).NotTo(ContainSubstring("Two interrupts"))
	ws.Expect(ws.Account(StateAccount).Object(ended.Inputs.State.Location)).To(ContainSubstring("kept"))
	ws.Expect(ws.LockFile()).To(BeEmpty())
	ws.Expect(ws.Wait("the run's result", func(s Status) bool { return s.ActiveRun == nil }).Unaccounted).To(BeNil())
}

// killRunner ends the first run of BlockingModule once its first resource is on record, and returns its pod.
func killRunner(ws *Workspace) *corev1.Pod {
	ws.T.Helper()
	pod := ws.WaitBlocked()
	location := ws.Status().State.Location
	ws.Eventually(func() (state.Creates, error) {
		return state.Embedded{Store: store.NewSecrets(Cluster, "loam-data")}.Creates(ws.Ctx, location)
	}).Should(HaveField("Listed", HaveExactElements(HaveField("Stage", protocol.StageCreated), HaveField("Stage", protocol.StageStarted))))
	ws.Exec(ProjectRoot, ClusterScript, "kill-container", pod.Namespace, pod.Name)
	return pod
}

// waitAccounted waits until the workspace is as wanted, and approves each plan that asks about unaccounted resources.
// It is for a pod that was deleted by force, which may just have had the time to save its state.
func waitAccounted(ws *Workspace, wanted func(Status) bool) Status {
	ws.T.Helper()
	approver := ws.User("approver")
	return ws.Wait("its creates to be accounted for", func(s Status) bool {
		ws.ApproveUnaccounted(approver, ws.Runs())
		return wanted(s)
	})
}

func TestAfterAHardKillNothingIsCreatedAgainUntilItIsImported(t *testing.T) {
	t.Parallel()
	w, slow := newSlowWorld(t)
	ws := w.Workspace("app", slow, Polled)
	pod := killRunner(ws)
	interrupted := ws.WaitReason(problem.Interrupted)
	w.Expect(Ready(interrupted).Message).To(And(ContainSubstring(MayBeIncomplete), ContainSubstring("137")))
	w.Expect(ws.LockFile()).To(ContainSubstring(pod.Spec.Hostname))
	w.Expect(interrupted.Unaccounted).To(HaveField("Resources", HaveExactElements(
		And(HaveField("Address", "terraform_data.main"), HaveField("ID", Not(BeEmpty()))),
		And(HaveField("Address", "terraform_data.script"), HaveField("ID", BeEmpty())),
	)))
	created := interrupted.Unaccounted.Resources[0]
	w.Expect(ws.Run(1).Log()).To(ContainSubstring("[id=" + created.ID + "]"))

	w.Repo.Unblock()
	retry := ws.WaitPending(2, v1alpha1.ReasonAwaitingApproval)
	w.Expect(retry.Message).To(And(ContainSubstring(created.Address), ContainSubstring(created.ID)))
	w.Expect(retry.Plan()).To(ContainSubstring(created.Import))
	w.Expect(ws.LockFile()).To(BeEmpty())

	w.Repo.Push(Files{"app/imports.tf": created.Import})
	w.Expect(ws.WaitPending(3, v1alpha1.ReasonAwaitingApproval).Message).To(ContainSubstring("terraform_data.script"))
	w.Expect(ws.Status().Unaccounted).To(HaveField("Resources", HaveExactElements(HaveField("Address", "terraform_data.script"))))

	settled := ws.WaitApplied(w.Repo.Push(Files{"app/found.tf": "import {\n  to = terraform_data.script\n  id = \"found\"\n}\n"}))
	w.Expect(settled.Unaccounted).To(BeNil())
	w.Expect(w.Account(StateAccount).Object(settled.State.Location)).To(ContainSubstring(created.ID))
	w.Eventually(ws.Pods).Should(BeEmpty())
}

func TestAForceDeletedPodsLockIsFreedAndItsPlanIsMadeAfresh(t *testing.T) {
	t.Parallel()
	w, slow := newSlowWorld(t)
	ws := w.Workspace("app", slow)
	w.Must(Cluster.Delete(w.Ctx, ws.WaitBlocked(), client.GracePeriodSeconds(0)))
	w.Expect(ws.Run(1).WaitPhase(v1alpha1.PhaseFailed).Failure.Reason).To(BeEquivalentTo(problem.Interrupted))

	w.Repo.Unblock()
	w.Expect(waitAccounted(ws, IsReady)).To(And(HaveField("LastApplied.Run", ws.Run(2).Name), HaveField("State.Lock", BeNil())))
	w.Expect(ws.LockFile()).To(BeEmpty())
	w.Eventually(ws.Pods).Should(BeEmpty())
}

func TestAForeignLockIsNamedAndOnlyAnUnlockRunFreesIt(t *testing.T) {
	t.Parallel()
	const (
		id   = "7d3f0c1e-5b2a-4c69-8e47-90a1b2c3d4e5"
		lock = `{"ID": "` + id + `", "Operation": "OperationTypeApply", "Who": "someone@laptop", ` +
			`"Version": "1.15.5", "Created": "2020-01-01T00:00:00Z"}`
	)
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	bucket, key := SplitLocation("s3://loam-demo-state/dev/" + w.Namespace + "/app.tfstate.tflock")
	w.Expect(w.Account(StateAccount).S3().PutObject(w.Ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(lock)})).
		NotTo(BeNil())
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")))
	unlock := func(name, id string) v1alpha1.RunPhase {
		w.Create(&v1alpha1.TerraformRun{
			ObjectMeta: w.Meta(name),
			Spec:       v1alpha1.RunSpec{Workspace: ws.Name, Operation: v1alpha1.OperationUnlock, LockID: id},
		})
		return (&Run{World: w, Name: name}).WaitPhase(v1alpha1.PhaseSucceeded, v1alpha1.PhaseFailed).Phase
	}

	locked := ws.WaitReason(problem.StateLocked)
	w.Expect(locked.State.Lock).To(Equal(&v1alpha1.StateLock{ID: id, Holder: "someone@laptop"}))
	w.Expect(Ready(locked).Message).To(And(ContainSubstring("someone@laptop"), ContainSubstring(id)))
	w.Expect(locked.LastFailure.RetryAt).NotTo(BeNil())

	w.Expect(unlock("wrong", "another-id")).To(Equal(v1alpha1.PhaseFailed))
	w.Expect(ws.LockFile()).To(Equal(lock))

	w.Expect(unlock("right", id)).To(Equal(v1alpha1.PhaseSucceeded))
	w.Expect(ws.WaitReady().State.Lock).To(BeNil())
	w.Expect(ws.LockFile()).To(BeEmpty())
}

func TestEvictionIsRefusedAndDeletionCancelAndTimeoutStopCleanly(t *testing.T) {
	t.Parallel()
	w, slow := newSlowWorld(t)
	late := w.Workspace("late", slow, func(s *Spec) { s.Timeout = &metav1.Duration{Duration: 30 * time.Second} })
	late.WaitBlocked()
	deleted, cancelled := w.Workspace("deleted", slow), w.Workspace("cancelled", slow)

	pod := deleted.WaitBlocked()
	w.Expect(Cluster.SubResource("eviction").Create(w.Ctx, pod, &policyv1.Eviction{})).To(MatchError(ContainSubstring("disruption budget")))
	w.Must(Cluster.Delete(w.Ctx, pod))
	expectCleanStop(deleted, problem.Interrupted)

	cancelled.WaitBlocked()
	cancelled.Run(1).Cancel()
	expectCleanStop(cancelled, problem.Cancelled)
	expectCleanStop(late, problem.TimedOut)
}

func TestThrottlingIsOutwaitedUntilASessionWouldExpire(t *testing.T) {
	t.Parallel()
	role := RoleARN(DevAccount, "short-"+Canary())
	w, slow := newSlowWorld(t, func(env *EnvSpec) { env.AWS.RoleARN = role })
	throttle := control.Fault{Service: control.STS, RoleContains: string(role), Status: http.StatusTooManyRequests}

	lift := w.Fault(throttle)
	ws := w.Workspace("app", slow)
	// The SDK itself gives up after three attempts.
	w.Eventually(func() int { return len(w.Sessions(role)) }).Should(BeNumerically(">", 3))
	lift()
	ws.WaitBlocked()

	w.Fault(throttle)
	expectCleanStop(ws, problem.AssumeRoleFailed)
	w.Expect(w.AWSCalls(func(call control.AWSCall) bool { return call.Refusal == "ExpiredToken" })).To(BeEmpty())
}

func TestAnOutOfMemoryKillIsNamed(t *testing.T) {
	t.Parallel()
	// The id is unknown to the plan, so only the apply builds this text of 2 GB.
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1") + ReplacedResource("huge", `sha1(format("%2000000000s", terraform_data.main.id))`)})
	ws := w.Workspace("app", InEnvironment(w.Environment("small", "local", func(env *EnvSpec) {
		env.Runner.Resources = &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("300Mi")}}
	})))

	failure := ws.Wait("a failure", func(s Status) bool { return s.LastFailure != nil }).LastFailure
	w.Expect(failure.Message).To(And(ContainSubstring("memory"), ContainSubstring(MayBeIncomplete)))
	w.Expect(failure.RetryAt).NotTo(BeNil())
	w.Expect(ws.Status().Unaccounted).To(HaveField("Count", BeEquivalentTo(2)))
}

func TestASidecarHoldsNoRunOpen(t *testing.T) {
	t.Parallel()
	w, slow := newSlowWorld(t)
	w.Create(&admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: w.Namespace},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "sidecar.loam.test", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			ClientConfig: admissionv1.WebhookClientConfig{
				URL:      new(w.DemoEnv("GIT_OTHER_URL") + control.SidecarPath),
				CABundle: []byte(w.DemoFile("GIT_CA_FILE")),
			},
			ObjectSelector: &metav1.LabelSelector{MatchLabels: Data{v1alpha1.NamespaceLabel: w.Namespace}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
			}},
		}},
	})
	ws := w.Workspace("app", slow)

	// Neither a runner that dies without a result, nor one that delivers it, waits for the sidecar.
	pod := killRunner(ws)
	w.Expect(pod.Status.ContainerStatuses).To(ContainElement(And(HaveField("Name", "sidecar"), HaveField("State.Running", Not(BeNil())))))
	ws.WaitReason(problem.Interrupted)
	w.Repo.Unblock()
	ws.Reconcile()
	w.Expect(waitAccounted(ws, IsReady).Unaccounted).To(BeNil())
	w.Eventually(ws.Pods).Should(BeEmpty())
}
