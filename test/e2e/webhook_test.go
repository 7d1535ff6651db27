//go:build cluster

package e2e

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "github.com/loam-operator/loam/test/harness"
)

func TestASignedWebhookFetchesAtOnceWhicheverReplicaGetsIt(t *testing.T) {
	w := NewWorld(t, Files{"app/main.tf": ConstantModule("one")})
	ws := w.Workspace("app", func(s *Spec) { s.Source.Interval = &metav1.Duration{Duration: time.Hour} })
	t.Cleanup(func() { w.ScaleManager(1) })
	w.ScaleManager(2)
	ws.WaitReady()
	token := w.DemoEnv("WEBHOOK_TOKEN")

	commit := w.Repo.Push(Files{"app/main.tf": ConstantModule("two")})
	w.Expect(w.Repo.SendWebhook("not " + token)).To(Equal(http.StatusUnauthorized))
	w.ExpectRuns(1, ws)
	w.Expect(w.Repo.SendWebhook(token)).To(Equal(http.StatusAccepted))
	ws.WaitApplied(commit)

	for range 6 {
		seen := w.Repo.Lookups()
		w.Expect(w.Repo.SendWebhook(token)).To(Equal(http.StatusAccepted))
		w.Eventually(w.Repo.Lookups).Should(BeNumerically(">", seen))
	}
	w.ExpectRuns(2, ws)
}
