package gateway

import (
	"encoding/hex"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/protocol"
)

// noise compresses to half its size.
func noise(bytes int) string {
	raw := make([]byte, bytes/2)
	_, _ = rand.NewChaCha8([32]byte{}).Read(raw)
	return hex.EncodeToString(raw)
}

func (f *fixture) hold(texts ...string) *client.Caller {
	f.edit(func(status *v1alpha1.RunStatus) {
		status.Plan = &v1alpha1.Plan{ID: "3f9c2a71d0b4", Verdict: runjob.VerdictStore, Time: metav1.Now()}
	})
	token := f.ownToken()
	for _, text := range texts {
		f.Expect(f.call(token, http.MethodPut, protocol.ArtifactRoute+string(protocol.PlanText), text)).To(HaveHTTPStatus(http.StatusOK))
	}
	f.status()
	return &client.Caller{Cluster: server.Config}
}

func TestALongPlanSaysThatItIsCutAndCanBeReadWhole(t *testing.T) {
	f := newFixture(t)
	const middle = "\n  # aws_db_instance.größe will be destroyed\n"
	text := "start" + noise(1<<20) + middle + noise(1<<20) + "end"
	reader := f.hold(text, "a second text changes nothing")

	excerpt, err := reader.PlanExcerpt(t.Context(), f.run)
	f.Expect(err).To(Succeed())
	f.Expect(excerpt.Cut).To(Equal("its middle is cut; `loam show web -n " + f.namespace + " --run web-1` prints all 2.0 MiB"))
	heading, rest, _ := strings.Cut(excerpt.Text, "\n\n")
	f.Expect(heading).To(ContainSubstring(excerpt.Cut))
	f.Expect(rest[:5] + rest[len(rest)-3:]).To(Equal("startend"))

	whole, err := reader.PlanText(t.Context(), f.run)
	f.Expect(err).To(Succeed())
	f.Expect(whole == text).To(BeTrue(), "the whole text differs")

	parts := f.run.Status.PlanCut.Whole.Parts
	f.Expect(parts).To(HaveLen(2))
	f.Expect(server.Client.Delete(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: parts[1]}})).
		To(Succeed())
	f.Expect(reader.PlanText(t.Context(), f.run)).Error().To(MatchError(ContainSubstring("is gone")))
}

func TestAPlanThatCannotBeReadWholeEndsBySayingSo(t *testing.T) {
	ending := func(text string) string {
		f := newFixture(t)
		shown, err := f.hold(text).PlanText(t.Context(), f.run)
		f.Expect(err).To(Succeed())
		return shown[len(shown)-200:]
	}
	g := NewWithT(t)
	g.Expect(ending(noise(17 << 20))).
		To(ContainSubstring("not the whole plan: its middle is cut, and at 17.0 MiB the whole was too long to keep"))
	// Stored plans exist that were cut to this size before they reached the gateway.
	g.Expect(ending(noise(393208) + "\n[... cut ...]\n" + noise(393208))).
		To(ContainSubstring("not the whole plan: its middle is cut, and was not kept"))
	g.Expect(ending(noise(protocol.MaxTextBytes))).NotTo(ContainSubstring("Warning"))
}
