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
	"github.com/loam-operator/loam/test/testbed/control"
)

// newSlowWorld has heldOpen in the folder "app", and returns the settings that apply it with state in S3.
func newSlowWorld(t *testing.T, changes ...func(*envSpec)) (*world, func(*spec)) {
	t.Helper()
	w := newWorld(t, nil)
	w.repo.push(files{"app/main.tf": w.repo.heldOpen()})
	env := w.environment("dev", "dev", changes...)
	w.waitEnvironment(env, v1alpha1.ReasonAvailable)
	return w, func(s *spec) { s.Environment, s.Source.Path, s.RequireApproval = env, "app", v1alpha1.ApproveNever }
}

// expectCleanStop checks that the first run of heldOpen got one interrupt, saved its state and freed its lock.
// It suspends the workspace, so that no retry takes the lock again.
func (ws *workspace) expectCleanStop(reason problem.Reason) {
	ws.t.Helper()
	ws.edit(suspended(true))
	ended := ws.run(1).waitPhase(v1alpha1.PhaseFailed, v1alpha1.PhaseCancelled)
	ws.Expect(ended.Failure).To(And(HaveField("Reason", string(reason)), HaveField("Message", Not(ContainSubstring(mayBeIncomplete)))))
	ws.Expect(strings.Count(ws.run(1).log(), "Interrupt received")).To(Equal(1))
	ws.Expect(ws.run(1).log()).NotTo(ContainSubstring("Two interrupts"))
	ws.Expect(ws.account(stateAccount).object(ended.Inputs.State.Location)).To(ContainSubstring("kept"))
	ws.Expect(ws.lockFile()).To(BeEmpty())
	ws.Expect(ws.wait("the run's result", func(s status) bool { return s.ActiveRun == nil }).Unaccounted).To(BeNil())
}

// kill ends the first run of heldOpen once its first resource is on record, and returns its pod.
func (ws *workspace) kill() *corev1.Pod {
	ws.t.Helper()
	pod, location := ws.waitHeldOpen(), ws.status().State.Location
	ws.Eventually(func() (state.Creates, error) {
		return state.Embedded{Store: store.NewSecrets(cluster, "loam-data")}.Creates(ws.ctx, location)
	}).Should(HaveField("Listed", HaveExactElements(HaveField("Stage", protocol.StageCreated), HaveField("Stage", protocol.StageStarted))))
	ws.exec(projectRoot, clusterScript, "kill-container", pod.Namespace, pod.Name)
	return pod
}

// waitAccounted waits until the workspace is as wanted, and approves each plan that asks about unaccounted resources.
// It is for a pod that was deleted by force, which may just have had the time to save its state.
func (ws *workspace) waitAccounted(wanted func(status) bool) status {
	ws.t.Helper()
	approver := ws.user("approver")
	return ws.wait("its creates to be accounted for", func(s status) bool {
		ws.approveUnaccounted(approver, ws.runs())
		return wanted(s)
	})
}

// approveUnaccounted lets the plans go on that wait because of an earlier apply's creates.
func (w *world) approveUnaccounted(as user, runs []v1alpha1.TerraformRun) {
	w.t.Helper()
	for _, run := range runs {
		if plan := run.Status.Plan; run.Status.Phase == v1alpha1.PhaseAwaitingApproval && plan.Unaccounted != nil && run.Spec.Approval == nil {
			approved := run.DeepCopy()
			approved.Spec.Approval = &v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.ID), By: as.name}
			if err := as.Patch(w.ctx, approved, client.MergeFrom(&run)); err != nil {
				w.t.Logf("approving %s, which may have ended meanwhile: %v", run.Name, err)
			}
		}
	}
}

func TestAfterAHardKillNothingIsCreatedAgainUntilItIsImported(t *testing.T) {
	t.Parallel()
	w, slow := newSlowWorld(t)
	ws := w.workspace("app", slow, polled)
	pod := ws.kill()
	interrupted := ws.waitReason(problem.Interrupted)
	w.Expect(ready(interrupted).Message).To(And(ContainSubstring(mayBeIncomplete), ContainSubstring("137")))
	w.Expect(ws.lockFile()).To(ContainSubstring(pod.Spec.Hostname))
	w.Expect(interrupted.Unaccounted).To(HaveField("Resources", HaveExactElements(
		And(HaveField("Address", "terraform_data.main"), HaveField("ID", Not(BeEmpty()))),
		And(HaveField("Address", "terraform_data.script"), HaveField("ID", BeEmpty())),
	)))
	created := interrupted.Unaccounted.Resources[0]
	w.Expect(ws.run(1).log()).To(ContainSubstring("[id=" + created.ID + "]"))

	w.repo.letGo()
	retry := ws.waitPending(2, v1alpha1.ReasonAwaitingApproval)
	w.Expect(retry.message).To(And(ContainSubstring(created.Address), ContainSubstring(created.ID)))
	w.Expect(retry.plan()).To(ContainSubstring(created.Import))
	w.Expect(ws.lockFile()).To(BeEmpty())

	w.repo.push(files{"app/imports.tf": created.Import})
	w.Expect(ws.waitPending(3, v1alpha1.ReasonAwaitingApproval).message).To(ContainSubstring("terraform_data.script"))
	w.Expect(ws.status().Unaccounted).To(HaveField("Resources", HaveExactElements(HaveField("Address", "terraform_data.script"))))

	settled := ws.waitApplied(w.repo.push(files{"app/found.tf": "import {\n  to = terraform_data.script\n  id = \"found\"\n}\n"}))
	w.Expect(settled.Unaccounted).To(BeNil())
	w.Expect(w.account(stateAccount).object(settled.State.Location)).To(ContainSubstring(created.ID))
	w.Eventually(ws.pods).Should(BeEmpty())
}

func TestAForceDeletedPodsLockIsFreedAndItsPlanIsMadeAfresh(t *testing.T) {
	t.Parallel()
	w, slow := newSlowWorld(t)
	ws := w.workspace("app", slow)
	w.must(cluster.Delete(w.ctx, ws.waitHeldOpen(), client.GracePeriodSeconds(0)))
	w.Expect(ws.run(1).waitPhase(v1alpha1.PhaseFailed).Failure.Reason).To(BeEquivalentTo(problem.Interrupted))

	w.repo.letGo()
	w.Expect(ws.waitAccounted(isReady)).To(And(HaveField("LastApplied.Run", ws.run(2).name), HaveField("State.Lock", BeNil())))
	w.Expect(ws.lockFile()).To(BeEmpty())
	w.Eventually(ws.pods).Should(BeEmpty())
}

func TestAForeignLockIsNamedAndOnlyAnUnlockRunFreesIt(t *testing.T) {
	t.Parallel()
	const (
		id   = "7d3f0c1e-5b2a-4c69-8e47-90a1b2c3d4e5"
		lock = `{"ID": "` + id + `", "Operation": "OperationTypeApply", "Who": "someone@laptop", "Version": "1.15.5", "Created": "2020-01-01T00:00:00Z"}`
	)
	w := newWorld(t, files{"app/main.tf": storing("1")})
	bucket, key := splitLocation("s3://loam-demo-state/dev/" + w.namespace + "/app.tfstate.tflock")
	w.Expect(w.account(stateAccount).s3().PutObject(w.ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(lock)})).NotTo(BeNil())
	ws := w.workspace("app", inEnvironment(w.environment("dev", "dev")))
	unlock := func(name, id string) v1alpha1.RunPhase {
		w.create(&v1alpha1.TerraformRun{ObjectMeta: w.meta(name), Spec: v1alpha1.RunSpec{Workspace: ws.name, Operation: v1alpha1.OperationUnlock, LockID: id}})
		return (&run{w, name}).waitPhase(v1alpha1.PhaseSucceeded, v1alpha1.PhaseFailed).Phase
	}

	locked := ws.waitReason(problem.StateLocked)
	w.Expect(locked.State.Lock).To(Equal(&v1alpha1.StateLock{ID: id, Holder: "someone@laptop"}))
	w.Expect(ready(locked).Message).To(And(ContainSubstring("someone@laptop"), ContainSubstring(id)))
	w.Expect(locked.LastFailure.RetryAt).NotTo(BeNil())

	w.Expect(unlock("wrong", "another-id")).To(Equal(v1alpha1.PhaseFailed))
	w.Expect(ws.lockFile()).To(Equal(lock))

	w.Expect(unlock("right", id)).To(Equal(v1alpha1.PhaseSucceeded))
	w.Expect(ws.waitReady().State.Lock).To(BeNil())
	w.Expect(ws.lockFile()).To(BeEmpty())
}

func TestEvictionIsRefusedAndDeletionCancelAndTimeoutStopCleanly(t *testing.T) {
	t.Parallel()
	w, slow := newSlowWorld(t)
	late := w.workspace("late", slow, func(s *spec) { s.Timeout = &metav1.Duration{Duration: 30 * time.Second} })
	late.waitHeldOpen()
	deleted, cancelled := w.workspace("deleted", slow), w.workspace("cancelled", slow)

	pod := deleted.waitHeldOpen()
	w.Expect(cluster.SubResource("eviction").Create(w.ctx, pod, &policyv1.Eviction{})).To(MatchError(ContainSubstring("disruption budget")))
	w.must(cluster.Delete(w.ctx, pod))
	deleted.expectCleanStop(problem.Interrupted)

	cancelled.waitHeldOpen()
	cancelled.run(1).cancel()
	cancelled.expectCleanStop(problem.Cancelled)
	late.expectCleanStop(problem.TimedOut)
}

func TestThrottlingIsOutwaitedUntilASessionWouldExpire(t *testing.T) {
	t.Parallel()
	role := roleARN(devAccount, "short-"+canary())
	w, slow := newSlowWorld(t, func(env *envSpec) { env.AWS.RoleARN = role })
	throttle := control.Fault{Service: control.STS, RoleContains: string(role), Status: http.StatusTooManyRequests}

	lift := w.fault(throttle)
	ws := w.workspace("app", slow)
	// The SDK itself gives up after three attempts.
	w.Eventually(func() int { return len(w.sessions(role)) }).Should(BeNumerically(">", 3))
	lift()
	ws.waitHeldOpen()

	w.fault(throttle)
	ws.expectCleanStop(problem.AssumeRoleFailed)
	w.Expect(w.awsCalls(func(call control.AWSCall) bool { return call.Refusal == "ExpiredToken" })).To(BeEmpty())
}

func TestAnOutOfMemoryKillIsNamed(t *testing.T) {
	t.Parallel()
	// The id is unknown to the plan, so only the apply builds this text of 2 GB.
	w := newWorld(t, files{"app/main.tf": storing("1") + replacing("huge", `sha1(format("%2000000000s", terraform_data.main.id))`)})
	ws := w.workspace("app", inEnvironment(w.environment("small", "local", func(env *envSpec) {
		env.Runner.Resources = &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("300Mi")}}
	})))

	failure := ws.wait("a failure", func(s status) bool { return s.LastFailure != nil }).LastFailure
	w.Expect(failure.Message).To(And(ContainSubstring("memory"), ContainSubstring(mayBeIncomplete)))
	w.Expect(failure.RetryAt).NotTo(BeNil())
	w.Expect(ws.status().Unaccounted).To(HaveField("Count", BeEquivalentTo(2)))
}

func TestASidecarHoldsNoRunOpen(t *testing.T) {
	t.Parallel()
	w, slow := newSlowWorld(t)
	w.create(&admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: w.namespace},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "sidecar.loam.test", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			ClientConfig:   admissionv1.WebhookClientConfig{URL: new(w.demo("GIT_OTHER_URL") + control.SidecarPath), CABundle: []byte(w.demoFile("GIT_CA_FILE"))},
			ObjectSelector: &metav1.LabelSelector{MatchLabels: data{v1alpha1.NamespaceLabel: w.namespace}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
			}},
		}},
	})
	ws := w.workspace("app", slow)

	// Neither a runner that dies without a result, nor one that delivers it, waits for the sidecar.
	pod := ws.kill()
	w.Expect(pod.Status.ContainerStatuses).To(ContainElement(And(HaveField("Name", "sidecar"), HaveField("State.Running", Not(BeNil())))))
	ws.waitReason(problem.Interrupted)
	w.repo.letGo()
	ws.reconcile()
	w.Expect(ws.waitAccounted(isReady).Unaccounted).To(BeNil())
	w.Eventually(ws.pods).Should(BeEmpty())
}
