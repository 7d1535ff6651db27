package gateway

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestOnlyTheRunsOwnPodIsServed(t *testing.T) {
	f := newFixture(t)
	read := func(token string) int { return f.call(token, http.MethodGet, protocol.StateRoute, "").Code }
	f.Expect(read("nonsense")).To(Equal(http.StatusUnauthorized))
	f.Expect(read(f.token(f.namespace, "own", "sts.amazonaws.com"))).To(Equal(http.StatusUnauthorized))
	f.Expect(read(f.token(server.Namespace(t), "own", protocol.Audience))).To(Equal(http.StatusUnauthorized))
	f.Expect(read(f.token(f.namespace, "other", protocol.Audience))).To(Equal(http.StatusGone))
	f.Expect(f.status().Job.PodUID).To(BeEmpty())

	own := f.ownToken()
	f.Expect(read(own)).To(Equal(http.StatusNoContent))
	f.Expect(f.call(own, http.MethodPost, protocol.ResultRoute, "{}").Code).To(Equal(http.StatusOK))
	f.Expect(read(own)).To(Equal(http.StatusGone), "after its result")
}

func TestOneOfSeveralPodsOfAJobIsBound(t *testing.T) {
	f := newFixture(t)
	tokens := []string{f.ownToken(), f.ownToken(), f.ownToken()}
	codes := make([]int, len(tokens))
	var calls sync.WaitGroup
	for i, token := range tokens {
		calls.Go(func() { codes[i] = f.call(token, http.MethodGet, protocol.StateRoute, "").Code })
	}
	calls.Wait()
	f.Expect(codes).To(ConsistOf(http.StatusNoContent, http.StatusGone, http.StatusGone))
}

func TestStateIsWrittenOnlyAfterTheGateOpens(t *testing.T) {
	const state = `{"version":4,"lineage":"l","serial":1}`
	f := newFixture(t)
	token := f.ownToken()
	f.Expect(f.call(token, http.MethodPut, protocol.StateRoute, state).Code).To(Equal(http.StatusForbidden))
	f.edit(func(status *v1alpha1.RunStatus) { status.Phase = v1alpha1.PhaseApplying })
	f.Expect(f.call(token, http.MethodPut, protocol.StateRoute, state).Code).To(Equal(http.StatusOK))
	f.Expect(f.call(token, http.MethodGet, protocol.StateRoute, "").Body.String()).To(Equal(state))
}

func TestAJudgedPlanCannotBeSwapped(t *testing.T) {
	f := newFixture(t)
	token := f.ownToken()
	f.edit(func(status *v1alpha1.RunStatus) {
		status.Plan = &v1alpha1.Plan{ID: "judged", Format: "1.2", Verdict: runjob.VerdictStore, Time: metav1.Now()}
	})
	reply := f.call(token, http.MethodPost, protocol.PlanRoute, encoded(f, protocol.PlanReport{Format: "1.2", Digest: "other"}))
	f.Expect(reply.Body.String()).To(MatchJSON(`{"verdict":"Hold"}`))
	f.Expect(f.status().Plan.ID).To(Equal("judged"))
	for _, artifact := range []protocol.Artifact{protocol.PlanJSON, protocol.Dependencies, "inputs", "outputs"} {
		f.Expect(f.call(token, http.MethodPut, protocol.ArtifactRoute+string(artifact), "x").Code).
			To(Equal(http.StatusForbidden), string(artifact))
	}
}

func TestWhatAPodSaysIsBounded(t *testing.T) {
	f := newFixture(t)
	long := strings.Repeat("x", 2<<20)
	result := protocol.Result{Problem: problem.New("not a reason", "%s", long), EngineVersion: long, Steps: make([]protocol.Step, 1000),
		Log: long}
	f.Expect(f.call(f.ownToken(), http.MethodPost, protocol.ResultRoute, encoded(f, result)).Code).To(Equal(http.StatusOK))
	f.Expect(len(encoded(f, f.status()))).To(BeNumerically("<", 8<<10))
	f.Expect(f.status().Job.Report.Failure.Reason).To(BeEquivalentTo(problem.InternalError))
	f.Expect(f.status().LogConfigMap).To(Equal("web-1-log"))
}

func TestSomebodyElsesConfigMapIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	theirs := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "web-1-log"},
		Data: map[string]string{"log": "theirs"}}
	f.Expect(server.Client.Create(t.Context(), theirs)).To(Succeed())
	f.Expect(f.call(f.ownToken(), http.MethodPost, protocol.ProgressRoute, encoded(f, protocol.Progress{Log: "ours"})).Code).
		To(Equal(http.StatusOK))

	for name, text := range map[string]string{theirs.Name: "theirs", f.status().LogConfigMap: "ours"} {
		found := &corev1.ConfigMap{}
		f.Expect(server.Client.Get(t.Context(), client.ObjectKey{Namespace: f.namespace, Name: name}, found)).To(Succeed())
		f.Expect(found.Data["log"]).To(Equal(text))
	}
	f.Expect(f.status().LogConfigMap).NotTo(Equal(theirs.Name))
}
