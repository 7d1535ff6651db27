package notification_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/notify"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/controllertest"
	"github.com/loam-operator/loam/test/gitrepo"
)

func TestMain(m *testing.M) { controllertest.Main(m) }

// inbox is a webhook destination.
type inbox struct {
	mutex    sync.Mutex
	refusals int
	received []notify.Message
}

func (i *inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var message notify.Message
	if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.received = append(i.received, message)
	if len(i.received) <= i.refusals {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}

func (i *inbox) messages() []notify.Message {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return slices.Clone(i.received)
}

// notifying is a world whose environment sends those events to the inbox, or all events if none is given.
func notifying(t *testing.T, to *inbox, events ...v1alpha1.NotificationEvent) *controllertest.World {
	w := controllertest.New(t)
	server := httptest.NewServer(to)
	t.Cleanup(server.Close)
	secret := w.SystemSecret(map[string]string{"url": server.URL, "token": "a-signing-key"})
	w.Create(secret)
	w.Edit(w.Environment, func() {
		w.Environment.Spec.Notifications = []v1alpha1.Notification{
			{Name: "team", Type: v1alpha1.NotifyWebhook, SecretRef: v1alpha1.LocalReference{Name: secret.Name}, Events: events},
		}
	})
	w.Await(w.Environment, controllertest.BeReady(v1alpha1.ReasonAvailable))
	return w
}

func about(event v1alpha1.NotificationEvent) OmegaMatcher {
	return And(HaveField("Event", event), HaveField("Workspace", "app"))
}

func fail(w *controllertest.World, ws *v1alpha1.TerraformWorkspace) {
	w.NextPod(ws).Fail(problem.New(problem.PlanFailed, "no such argument"))
	w.Await(ws, controllertest.BeNotReady(problem.PlanFailed))
}

func TestAFailureIsNotifiedOnceAndSoIsTheRecovery(t *testing.T) {
	team := &inbox{}
	w := notifying(t, team)
	ws := w.Workspace("app")
	fail(w, ws)
	w.Eventually(team.messages).Should(ConsistOf(And(about(v1alpha1.EventFailed), HaveField("Text", ContainSubstring("no such argument")))))

	w.AwaitSeen(ws, w.Repo.Tip("main")) // This changes the status, and not the failure.
	w.Repo.Push("main", gitrepo.Files{"app/main.tf": controllertest.Module("mended")})
	w.Apply(ws)
	w.Eventually(team.messages).Should(HaveExactElements(about(v1alpha1.EventFailed), about(v1alpha1.EventRecovered)))
}

func TestARefusedMessageIsSentAgainUnderTheSameID(t *testing.T) {
	team := &inbox{refusals: 1}
	w := notifying(t, team)
	fail(w, w.Workspace("app"))
	w.Eventually(team.messages).Should(HaveExactElements(about(v1alpha1.EventFailed), about(v1alpha1.EventFailed)))
	w.Expect(team.messages()[1].ID).To(Equal(team.messages()[0].ID))
}

func TestADestinationGetsOnlyTheEventsThatItNames(t *testing.T) {
	team := &inbox{}
	w := notifying(t, team, v1alpha1.EventPlanWaiting)
	ws := w.Workspace("app", func(spec *v1alpha1.WorkspaceSpec) { spec.RequireApproval = v1alpha1.ApproveAlways })
	fail(w, ws)

	w.Repo.Push("main", gitrepo.Files{"app/main.tf": controllertest.Module("mended")})
	pod := w.NextPod(ws)
	w.Expect(pod.Plan(protocol.Create)).To(Equal(runjob.VerdictStore))
	pod.Finish()
	w.Eventually(team.messages).Should(ConsistOf(And(about(v1alpha1.EventPlanWaiting), HaveField("Plan.Run", pod.Run.Name))))
}
