// Package tracing turns the status of runs into OpenTelemetry traces. Pods send none: they have no way to a collector.
package tracing

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const flushTimeout = 3 * time.Second

// Tracer sends spans in the background, and drops them when the collector cannot keep up. Its zero value is off.
type Tracer struct{ provider *sdk.TracerProvider }

// New reads the standard OTEL_* variables. Without an endpoint in them, tracing is off.
func New(ctx context.Context) (Tracer, error) {
	disabled := strings.EqualFold(setting("SDK_DISABLED"), "true") || strings.EqualFold(setting("TRACES_EXPORTER"), "none")
	if otlpSetting("ENDPOINT") == "" || disabled {
		return Tracer{}, nil
	}
	if protocol := otlpSetting("PROTOCOL"); protocol != "" && protocol != "http/protobuf" {
		return Tracer{}, fmt.Errorf("the OTLP protocol is %q, but Loam sends traces only as http/protobuf; "+
			"set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL to that, and name the collector's HTTP port, usually 4318", protocol)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Log.Error(err, "sending traces") }))
	self, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "loam")), resource.WithFromEnv())
	if err != nil {
		return Tracer{}, fmt.Errorf("reading OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return Tracer{}, fmt.Errorf("reading OTEL_EXPORTER_OTLP_*: %w", err)
	}
	return Tracer{sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(self), sdk.WithIDGenerator(runIDs{}))}, nil
}

func setting(name string) string { return strings.TrimSpace(os.Getenv("OTEL_" + name)) }

func otlpSetting(name string) string {
	return cmp.Or(setting("EXPORTER_OTLP_TRACES_"+name), setting("EXPORTER_OTLP_"+name))
}

// Start waits for ctx to end, and then sends what is left.
func (t Tracer) Start(ctx context.Context) error {
	if t.provider == nil {
		return nil
	}
	<-ctx.Done()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
	defer cancel()
	if err := t.provider.Shutdown(ctx); err != nil {
		otel.Handle(err)
	}
	return nil
}

// runIDs makes a run's UID its trace's id, so that a new leader adds to the same trace.
type runIDs struct{}

type uidKey struct{}

func (runIDs) NewIDs(ctx context.Context) (id trace.TraceID, root trace.SpanID) {
	uid, _ := hex.DecodeString(strings.ReplaceAll(string(ctx.Value(uidKey{}).(types.UID)), "-", "")) // The API server makes UUIDs.
	copy(id[:], uid)
	copy(root[:], uid)
	return id, root
}

func (runIDs) NewSpanID(context.Context, trace.TraceID) (id trace.SpanID) {
	_, _ = rand.Read(id[:]) // It never fails.
	return id
}
