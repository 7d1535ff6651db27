package tracing

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

const (
	uid    = "0b7e1c52-4a6f-4d0e-9c3b-5f2a8d1e7c44"
	secret = "canary"
	epoch  = 1_000_000
)

// collector stands in for an OTLP/HTTP receiver.
type collector struct {
	mutex  sync.Mutex
	spans  []*otlp.Span
	bodies string
}

func listen(t *testing.T) *collector {
	c := &collector{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		data := &otlp.TracesData{}
		if err != nil || proto.Unmarshal(body, data) != nil || r.URL.Path != "/v1/traces" {
			t.Errorf("an unreadable request to %s", r.URL.Path)
			return
		}
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.bodies += string(body)
		c.spans = append(c.spans, data.GetResourceSpans()[0].GetScopeSpans()[0].GetSpans()...)
	}))
	t.Cleanup(server.Close)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL)
	return c
}

// outline has a line "parent > name start-end" for each span.
func (c *collector) outline() (lines []string) {
	names := map[string]string{}
	for _, span := range c.spans {
		names[string(span.SpanId)] = span.Name
	}
	for _, span := range c.spans {
		start, end := span.StartTimeUnixNano/1e9-epoch, span.EndTimeUnixNano/1e9-epoch
		lines = append(lines, fmt.Sprintf("%s > %s %d-%d", names[string(span.ParentSpanId)], span.Name, start, end))
	}
	return lines
}

func at(second int64) metav1.Time { return metav1.Unix(epoch+second, 0) }

func step(name string, seconds time.Duration) v1alpha1.Step {
	return v1alpha1.Step{Name: name, Duration: metav1.Duration{Duration: seconds * time.Second}}
}

// failAfterApproval has another leader record each change.
func failAfterApproval(g Gomega) {
	job := func(task runjob.Task, requested int64, steps ...v1alpha1.Step) *v1alpha1.RunJob {
		return &v1alpha1.RunJob{Name: string(task), Task: task, RequestedAt: at(requested), Report: &v1alpha1.JobReport{Steps: steps}}
	}
	plan, apply := job(runjob.TaskPlan, 2, step("init", 1), step("plan", 4)), job(runjob.TaskApply, 60, step(secret, 9999), step("apply", 7))
	run := &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "orders-1", UID: uid, CreationTimestamp: at(0)},
		Spec:       v1alpha1.RunSpec{Workspace: "orders", Operation: v1alpha1.OperationApply},
	}
	move := func(second int64, phase v1alpha1.RunPhase, job *v1alpha1.RunJob) {
		before := run.Status
		run.Status = v1alpha1.RunStatus{Phase: phase, Job: job, StartedAt: new(at(2)), Plan: &v1alpha1.Plan{Time: at(10)}}
		conditions.Summarise(&run.Status.Conditions, 1, conditions.Summary{Reason: "ApplyFailed", Message: secret})
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		tracer, err := New(ctx)
		g.Expect(err).NotTo(HaveOccurred())
		tracer.RunMoved(&before, run, at(second).Time)
		stop()
		g.Expect(tracer.Start(ctx)).To(Succeed())
	}
	move(2, v1alpha1.PhasePlanning, plan)
	move(10, v1alpha1.PhaseAwaitingApproval, plan)
	move(60, v1alpha1.PhaseApplying, apply)
	move(70, v1alpha1.PhaseFailed, apply)
	move(80, v1alpha1.PhaseFailed, apply)
}

func TestARunIsOneTraceAcrossLeaders(t *testing.T) {
	g, c := NewWithT(t), listen(t)
	t.Setenv("OTEL_SERVICE_NAME", "loam-in-frankfurt")
	failAfterApproval(g)
	g.Expect(c.outline()).To(ConsistOf(
		" > run Apply 0-70", "run Apply > queue 0-2",
		"run Apply > job Plan 2-10", "job Plan > pod start 2-5", "job Plan > init 5-6", "job Plan > plan 6-10",
		"run Apply > waiting 10-60",
		"run Apply > job Apply 60-70", "job Apply > pod start 60-60", "job Apply > Other 60-63", "job Apply > apply 63-70",
	))
	for _, span := range c.spans {
		g.Expect(hex.EncodeToString(span.TraceId)).To(Equal(strings.ReplaceAll(uid, "-", "")))
	}
	g.Expect(c.spans).To(ContainElement(And(HaveField("Name", "run Apply"), HaveField("Status.Code", otlp.Status_STATUS_CODE_ERROR))))
	g.Expect(c.bodies).To(And(ContainSubstring("orders-1"), ContainSubstring("loam-in-frankfurt"), Not(ContainSubstring(secret))))
}

func TestTheStandardVariablesTurnTracesOff(t *testing.T) {
	for name, value := range map[string]string{
		"OTEL_SDK_DISABLED": "TRUE", "OTEL_TRACES_EXPORTER": "none", "OTEL_TRACES_SAMPLER": "parentbased_always_off",
	} {
		t.Run(name, func(t *testing.T) {
			g, c := NewWithT(t), listen(t)
			t.Setenv(name, value)
			failAfterApproval(g)
			g.Expect(c.spans).To(BeEmpty())
		})
	}
}

func TestTracingIsOffWithoutAnEndpoint(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "")
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "")
	NewWithT(t).Expect(New(t.Context())).To(BeZero())
}

func TestGRPCIsRefusedByName(t *testing.T) {
	listen(t)
	t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
	_, err := New(t.Context())
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("only as http/protobuf")))
}
