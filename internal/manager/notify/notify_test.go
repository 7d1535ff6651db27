package notify

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

func TestEachChangeOfStateIsSentOnce(t *testing.T) {
	g := NewWithT(t)
	ws, sent := &v1alpha1.TerraformWorkspace{}, Sent{}
	become := func(health conditions.Health, reason, text string) (events []string) {
		conditions.Summarise(&ws.Status.Conditions, 0, conditions.Summary{Health: health, Reason: reason, Message: text})
		for {
			var message *Message
			if message, sent = Next(ws, sent); message == nil {
				return events
			}
			events = append(events, string(message.Event))
		}
	}
	drifted := func(is bool) {
		conditions.Set(&ws.Status.Conditions, 0, v1alpha1.ConditionDrifted, is, v1alpha1.ReasonDriftDetected, "")
	}
	g.Expect(become(conditions.Ready, "Applied", "")).To(BeEmpty())

	ws.Status.PendingPlan = &v1alpha1.PendingPlan{ID: "a"}
	g.Expect(become(conditions.Waiting, "AwaitingApproval", "")).To(ConsistOf("PlanWaiting"))
	g.Expect(become(conditions.Waiting, "AwaitingApproval", "in other words")).To(BeEmpty())
	ws.Status.PendingPlan = nil

	g.Expect(become(conditions.Retrying, "ApplyFailed", "attempt 1")).To(ConsistOf("Failed"))
	g.Expect(become(conditions.Working, "Planning", "")).To(BeEmpty())
	g.Expect(become(conditions.Retrying, "ApplyFailed", "attempt 2")).To(BeEmpty())
	g.Expect(become(conditions.Ready, "Applied", "")).To(ConsistOf("Recovered"))

	drifted(true)
	ws.Status.Source.NewerRelease = "v2.0.0"
	g.Expect(become(conditions.Ready, "Applied", "")).To(ConsistOf("Drifted", "NewerRelease"))
	drifted(false)
	g.Expect(become(conditions.Ready, "Applied", "")).To(ConsistOf("Recovered"))
	g.Expect(become(conditions.Ready, "Applied", "")).To(BeEmpty())
}

func TestDelivery(t *testing.T) {
	g := NewWithT(t)
	var header http.Header
	var body []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header = r.Header
		if body, _ = io.ReadAll(r.Body); r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		}
	}))
	message := &Message{Event: v1alpha1.EventFailed, Namespace: "shop", Workspace: "web", Environment: "dev", Text: "<!channel> *loud*"}
	send := func(kind v1alpha1.NotificationType, path string) error {
		return Destination{kind, server.URL + path, "key"}.Send(t.Context(), message, time.Unix(1700, 0))
	}

	g.Expect(send(v1alpha1.NotifyWebhook, "/")).To(Succeed())
	mac := hmac.New(sha256.New, []byte("key"))
	mac.Write(append([]byte("1700."), body...))
	g.Expect(header.Get("X-Loam-Signature")).To(Equal(fmt.Sprintf("sha256=%x", mac.Sum(nil))))

	g.Expect(send(v1alpha1.NotifySlack, "/")).To(Succeed())
	g.Expect(body).To(MatchJSON(`{"text": "Failed: shop/web in dev", "blocks": [
		{"type": "section", "text": {"type": "mrkdwn", "text": "*Failed: shop/web in dev*"}},
		{"type": "section", "text": {"type": "plain_text", "text": "<!channel> *loud*"}}]}`))

	g.Expect(send(v1alpha1.NotifySlack, "/moved")).To(MatchError(ContainSubstring("307")))
	server.Close()
	g.Expect(send(v1alpha1.NotifySlack, "/canary")).To(MatchError(Not(ContainSubstring("canary"))))
}
