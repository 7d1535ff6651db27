package tracing

import (
	"context"
	"slices"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/telemetry/metrics"
)

// RunMoved sends the spans that a stored change of the run's status has ended.
// They cannot all wait for the run's end: by then the apply's Job has replaced the plan's in status.
func (t Tracer) RunMoved(before *v1alpha1.RunStatus, run *v1alpha1.TerraformRun, now time.Time) {
	if t.provider == nil || before.Phase.Finished() {
		return
	}
	status := &run.Status
	created := run.CreationTimestamp.Time
	out := spans{t.provider.Tracer("loam")}
	// The root gets the same ids each time, and is exported only when the run finishes.
	ctx, root := out.Start(context.WithValue(context.Background(), uidKey{}, run.UID),
		"run "+string(run.Spec.Operation), trace.WithTimestamp(created))
	if before.StartedAt == nil && status.StartedAt != nil {
		out.add(ctx, "queue", created, status.StartedAt.Time)
	} else if status.StartedAt == nil && status.Phase.Finished() {
		out.add(ctx, "queue", created, now)
	}
	if job := metrics.EndedJob(before, status); job != nil {
		out.addJob(ctx, job, now)
	}
	if before.Phase == v1alpha1.PhaseAwaitingApproval && status.Phase != before.Phase {
		out.add(ctx, "waiting", before.Plan.Time.Time, now)
	}
	if status.Phase.Finished() {
		describe(root, run)
		root.End(trace.WithTimestamp(later(created, now)))
	}
}

// describe leaves messages out: they quote what modules print.
func describe(root trace.Span, run *v1alpha1.TerraformRun) {
	reason := metrics.ReasonName(conditions.Read(run.Status.Conditions).Reason)
	root.SetAttributes(
		attribute.String("k8s.namespace.name", run.WorkspaceKey().Namespace), attribute.String("loam.workspace", run.Spec.Workspace),
		attribute.String("loam.run", run.Name), attribute.String("loam.result", string(run.Status.Phase)),
		attribute.String("loam.reason", reason),
	)
	if in := run.Status.Inputs; in != nil {
		root.SetAttributes(attribute.String("loam.environment", in.Environment), attribute.String("loam.commit", in.Commit))
	}
	if run.Status.Phase == v1alpha1.PhaseFailed {
		root.SetStatus(codes.Error, reason)
	}
}

type spans struct{ trace.Tracer }

func (s spans) add(parent context.Context, name string, start, end time.Time) context.Context {
	ctx, span := s.Start(parent, name, trace.WithTimestamp(start))
	span.End(trace.WithTimestamp(later(start, end)))
	return ctx
}

// addJob places the steps backwards from the Job's end, since a pod reports only their durations. The rest is the pod's start.
func (s spans) addJob(parent context.Context, job *v1alpha1.RunJob, end time.Time) {
	requested := job.RequestedAt.Time
	ctx := s.add(parent, "job "+string(job.Task), requested, end)
	if job.Report == nil {
		return
	}
	for _, step := range slices.Backward(job.Report.Steps) {
		start := later(requested, end.Add(-max(step.Duration.Duration, 0)))
		s.add(ctx, metrics.StepName(step.Name), start, end)
		end = start
	}
	s.add(ctx, "pod start", requested, end)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
