package gateway

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/protocol"
)

// largeState needs the one place for large work.
func largeState() string {
	return fmt.Sprintf(`{"version":4,"lineage":"a","serial":1,"padding":"%s"}`, strings.Repeat("x", memory.MiddleBytes/2))
}

func applyingFixture(t *testing.T) *fixture {
	f := newFixture(t)
	f.edit(func(status *v1alpha1.RunStatus) { status.Phase = v1alpha1.PhaseApplying })
	return f
}

// occupy takes that place until end is called.
func occupy(t *testing.T) (end func()) {
	ctx, end := memory.Blobs.Begin(t.Context(), "busy")
	t.Cleanup(end)
	NewWithT(t).Expect(memory.Use(ctx, memory.MiddleBytes+1)).To(Succeed())
	return end
}

// start makes a call in the background. The channel closes once it is answered.
func (f *fixture) start(ctx context.Context, token, method, route string, body io.Reader, to http.ResponseWriter) <-chan struct{} {
	request := httptest.NewRequestWithContext(ctx, method, protocol.RunPath(f.namespace+"/web-1")+route, body)
	request.Header.Set("Authorization", "Bearer "+token)
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		f.gateway.Handler().ServeHTTP(to, request)
	}()
	return answered
}

func (f *fixture) startWrite(ctx context.Context, state string) <-chan struct{} {
	return f.start(ctx, f.ownToken(), http.MethodPut, protocol.StateRoute, strings.NewReader(state), httptest.NewRecorder())
}

func (f *fixture) expectState(want string) {
	stored, err := f.gateway.State.Read(f.t.Context(), f.status().Inputs.State.Location)
	f.Expect(sha256.Sum256(stored), err).To(Equal(sha256.Sum256([]byte(want))))
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestLargeStatesWaitOnDiskAndAreStoredEvenIfTheirPodsDie(t *testing.T) {
	g, state, free := NewWithT(t), largeState(), occupy(t)
	pods, kill := context.WithCancel(t.Context())
	writes := map[*fixture]<-chan struct{}{}
	before := liveBytes()
	for range 4 {
		f := applyingFixture(t)
		writes[f] = f.startWrite(pods, state)
	}
	g.Eventually(memory.Blobs.Waiting, time.Minute).Should(Equal(len(writes)))
	g.Expect(liveBytes() - before).To(BeNumerically("<", len(state)))

	small := applyingFixture(t)
	g.Expect(small.call(small.ownToken(), http.MethodPut, protocol.StateRoute, `{"version":4,"lineage":"a"}`).Code).To(Equal(http.StatusOK))

	kill()
	free()
	for f, answered := range writes {
		<-answered
		f.expectState(state)
	}
}

func TestAnAbandonedWriteNeverReplacesALaterOne(t *testing.T) {
	f, free := applyingFixture(t), occupy(t)
	connection, cut := context.WithCancel(t.Context())
	answered := f.startWrite(connection, largeState())
	f.Eventually(memory.Blobs.Waiting, time.Minute).Should(Equal(1))
	cut()
	// An encrypted state has no serial to tell which is newer.
	const later = `{"encryption_version":"v0","encrypted_data":"later"}`
	f.Expect(f.gateway.State.Write(t.Context(), f.status().Inputs.State.Location, []byte(later))).To(Succeed())

	free()
	<-answered
	f.expectState(later)
}

func TestAStateIsStoredAndServedWithoutADisk(t *testing.T) {
	f, state := applyingFixture(t), largeState()
	token := f.ownToken()
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	f.Expect(f.call(token, http.MethodPut, protocol.StateRoute, state).Code).To(Equal(http.StatusOK))
	f.Expect(f.call(token, http.MethodGet, protocol.StateRoute, "").Body.String() == state).To(BeTrue())
}

// slowPod takes an answer only as fast as its pipe is read.
type slowPod struct {
	http.ResponseWriter
	pipe io.Writer
}

func (s slowPod) Write(data []byte) (int, error) { return s.pipe.Write(data) }

func TestASlowPodHoldsNoMemory(t *testing.T) {
	f, state := applyingFixture(t), largeState()
	token := f.ownToken()
	sent, send := io.Pipe()
	answered := f.start(t.Context(), token, http.MethodPut, protocol.StateRoute, sent, httptest.NewRecorder())
	f.Expect(io.WriteString(send, state)).To(Equal(len(state)))
	occupy(t)()
	f.Expect(send.Close()).To(Succeed())
	<-answered

	received, answer := io.Pipe()
	answered = f.start(t.Context(), token, http.MethodGet, protocol.StateRoute, nil, slowPod{httptest.NewRecorder(), answer})
	whole := make([]byte, len(state))
	f.Expect(io.ReadFull(received, whole[:1])).To(Equal(1))
	occupy(t)()
	f.Expect(io.ReadFull(received, whole[1:])).To(Equal(len(state) - 1))
	f.Expect(string(whole) == state).To(BeTrue())
	<-answered
}

func TestAReportOfTooManyItemsIsRefusedUnread(t *testing.T) {
	f := newFixture(t)
	answer := f.call(f.ownToken(), http.MethodPost, protocol.PlanRoute, `{"changes":[`+strings.Repeat("{},", maxReportItems)+`{}]}`)
	f.Expect(answer.Body.String()).To(ContainSubstring("TooLarge"))
	f.Expect(f.status().Plan).To(BeNil())
}
