//go:build cluster

package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// inbox is a destination on the testbed. Its address ends in a canary, as Slack's ends in a secret.
type inbox struct {
	*World
	spec        v1alpha1.Notification
	path, token string
}

// notice is the part of a webhook's body and of Slack's that these tests read.
type notice struct {
	ID, Event, Namespace, Workspace, Message, Text string
	Plan                                           struct{ ID string }
}

func newInbox(w *World, name string, kind v1alpha1.NotificationType, events ...v1alpha1.NotificationEvent) *inbox {
	w.T.Helper()
	box := &inbox{World: w, path: Canary(), token: Canary()}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: SystemNamespace, Name: w.Namespace + "-" + name},
		StringData: Data{"url": Testbed.URL + control.InboxPath + "/" + box.path + "\n", "token": box.token},
	}
	w.Create(secret)
	box.spec = v1alpha1.Notification{Name: name, Type: kind, SecretRef: *LocalRef(secret.Name), Events: events}
	return box
}

func notifying(boxes ...*inbox) func(*EnvSpec) {
	return func(env *EnvSpec) {
		for _, box := range boxes {
			env.Notifications = append(env.Notifications, box.spec)
		}
	}
}

func (box *inbox) deliveries(status int) []control.Delivery {
	all, err := Testbed.Deliveries(box.Ctx)
	box.Must(err)
	return slices.DeleteFunc(all, func(d control.Delivery) bool { return d.Inbox != box.path || d.Status != status })
}

// notices checks a webhook's signature as docs/notifications.md tells a receiver to.
func (box *inbox) notices(status int) []notice {
	var notices []notice
	for _, delivery := range box.deliveries(status) {
		if box.spec.Type == v1alpha1.NotifyWebhook {
			mac := hmac.New(sha256.New, []byte(box.token))
			mac.Write([]byte(delivery.Header.Get("X-Loam-Timestamp") + "." + delivery.Body))
			box.Expect(delivery.Header.Get("X-Loam-Signature")).To(Equal(fmt.Sprintf("sha256=%x", mac.Sum(nil))))
		}
		var n notice
		box.Must(json.Unmarshal([]byte(delivery.Body), &n))
		notices = append(notices, n)
	}
	return notices
}

// waitHeard waits until the inbox has accepted exactly these events, or for Slack these headlines.
func (box *inbox) waitHeard(want ...string) []notice {
	box.T.Helper()
	box.Eventually(func() (heard []string) {
		for _, n := range box.notices(http.StatusOK) {
			headline, _, _ := strings.Cut(n.Text, ":")
			heard = append(heard, n.Event+headline)
		}
		return heard
	}).Should(Equal(want), box.spec.Name)
	return box.notices(http.StatusOK)
}

func TestAWaitingPlanANewerReleaseAndDriftAreEachToldOnce(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"wanted"`)})
	w.Repo.Tag("v1.0.0")
	slack, hook := newInbox(w, "slack", v1alpha1.NotifySlack), newInbox(w, "hook", v1alpha1.NotifyWebhook)
	filtered := newInbox(w, "filtered", v1alpha1.NotifyWebhook, v1alpha1.EventDrifted)
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev", notifying(slack, hook, filtered))),
		ApproveAlways, Polled, AtRef(v1alpha1.GitRef{Tag: "v1.0.0"}))

	plan := ws.WaitPending(1, v1alpha1.ReasonAwaitingApproval)
	w.Expect(hook.waitHeard("PlanWaiting")[0]).
		To(And(HaveField("Plan.ID", plan.ID), HaveField("Namespace", w.Namespace), HaveField("Workspace", "app")))
	w.Must(plan.Approve(w.User("approver"), plan.ID))
	applied := ws.WaitReady()
	bucket := w.Account(StateAccount)

	w.Repo.Push(Files{"app/main.tf": ValueModule(`"newer"`)})
	w.Repo.Tag("v1.1.0")
	w.Expect(hook.waitHeard("PlanWaiting", "NewerRelease")[1].Message).To(ContainSubstring("v1.1.0"))

	bucket.RewriteState(applied.State, "wanted", "tampered")
	ws.Edit(DriftChecks(v1alpha1.DriftReport))
	found := ws.WaitDrift(metav1.ConditionTrue, v1alpha1.ReasonDriftDetected)
	ws.Wait("the same drift again", func(s Status) bool { return s.Drift.CheckedAt.After(found.Drift.CheckedAt.Time) })
	bucket.RewriteState(applied.State, "tampered", "wanted")

	w.Expect(hook.waitHeard("PlanWaiting", "NewerRelease", "Drifted", "Recovered")[2].Message).To(ContainSubstring("terraform_data.main"))
	slack.waitHeard("A plan waits", "A newer release", "Drifted", "Recovered")
	filtered.waitHeard("Drifted")
}

func TestARetriedFailureIsToldOnceWithoutItsSecretAndThenItsRecovery(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	secret := Canary()
	w.Repo.Push(Files{"app/main.tf": ScriptResource(
		fmt.Sprintf(`echo "$((6 * 7))-refused $TOKEN"; git ls-remote --exit-code %s refs/tags/go`, w.Repo.URL()))})
	w.Secret("env", Data{"TOKEN": secret})
	slack, hook := newInbox(w, "slack", v1alpha1.NotifySlack), newInbox(w, "hook", v1alpha1.NotifyWebhook)
	ws := w.Workspace("app", InEnvironment(w.Environment("told", "local", notifying(slack, hook))), ApproveNever,
		func(s *Spec) { s.EnvFrom = []v1alpha1.EnvSource{{SecretRef: LocalRef("env")}} })

	ws.Run(2).WaitPhase(v1alpha1.PhaseFailed)
	w.Repo.Unblock()
	ws.Reconcile()
	ws.WaitReady()

	hook.waitHeard("Failed", "Recovered")
	slack.waitHeard("Failed", "Recovered")
	for _, box := range []*inbox{slack, hook} {
		w.Expect(w.JSON(box.deliveries(http.StatusOK))).
			To(And(ContainSubstring("42-refused"), Not(ContainSubstring(secret)), Not(ContainSubstring(box.token))))
	}
}

func TestADestinationThatIsDownHoldsNothingUpAndHearsLater(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	w.Repo.Tag("v1.0.0")
	w.Repo.Push(Files{"app/main.tf": ValueModule("2")})
	w.Repo.Tag("v1.1.0")
	down, up := newInbox(w, "down", v1alpha1.NotifyWebhook), newInbox(w, "up", v1alpha1.NotifyWebhook)
	lift := w.Fault(control.Fault{Service: control.Inbox, PathContains: down.path, Status: http.StatusServiceUnavailable})
	env := w.Environment("told", "local", notifying(down, up))
	w.Workspace("app", InEnvironment(env), AtRef(v1alpha1.GitRef{Tag: "v1.0.0"})).WaitReady()

	up.waitHeard("NewerRelease")
	w.Eventually(func() ([]corev1.Event, error) {
		var events corev1.EventList
		err := Cluster.List(w.Ctx, &events, client.MatchingFields{"involvedObject.name": env, "reason": string(problem.NotificationFailed)})
		return events.Items, err
	}).Should(ContainElement(HaveField("Message", And(ContainSubstring("503"), Not(ContainSubstring(down.path))))))

	lift()
	heard := down.waitHeard("NewerRelease")
	w.Expect(down.notices(http.StatusServiceUnavailable)).To(HaveEach(HaveField("ID", heard[0].ID)), "a repeated message keeps its id")
	up.waitHeard("NewerRelease")
}
