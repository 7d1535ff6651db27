package gateway

import (
	"context"
	"regexp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/checks"
	"github.com/loam-operator/loam/internal/rules/gate"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	maxProgressBytes = 256
	maxWordBytes     = 64
	maxSteps         = 16

	verdictPoll    = 10 * time.Millisecond
	verdictTimeout = 15 * time.Second
)

func (g *Gateway) progress(ctx context.Context, c *call) error {
	report, err := decode[protocol.Progress](c)
	if err != nil {
		return err
	}
	logName := g.showLog(ctx, c, report.Log)
	if err := g.record(ctx, c, func(status *v1alpha1.RunStatus) {
		status.Progress = redact.Clip(report.Message, maxProgressBytes)
		status.LogConfigMap = logName
	}); err != nil {
		return err
	}
	return reply(c, protocol.ProgressReply{Cancel: stopping(c.run.Status)})
}

// stopping reports whether the controller wants the engine interrupted. A Job whose plan was refused ends by itself.
func stopping(status v1alpha1.RunStatus) bool {
	return status.Failure != nil && (status.Plan == nil || status.Plan.Verdict != runjob.VerdictFinish)
}

func (g *Gateway) plan(ctx context.Context, c *call) error {
	if c.run.Status.Job.Task != runjob.TaskPlan {
		return forbidden("this Job makes no plan")
	}
	report, err := decode[protocol.PlanReport](c)
	if err != nil {
		return err
	}
	var in inputs.Inputs
	if c.run.Spec.Operation.Pinned() {
		in, err = g.Records.Of(c.run).Inputs(ctx)
		if err != nil {
			return err
		}
	}
	if err := g.keepAddresses(ctx, c.run, report); err != nil {
		return err
	}
	plan := gate.Summarise(c.run, report, in.Ignore, g.Resolver.Digest, time.Now())
	if err := g.record(ctx, c, func(status *v1alpha1.RunStatus) {
		// A repeated report changes nothing, and a plan that has been judged cannot be swapped for another.
		if status.Plan == nil {
			status.Plan = plan
		}
	}); err != nil {
		return err
	}
	c.release() // Evaluating policies may need the memory.
	verdict, err := g.awaitVerdict(ctx, c.run)
	if err != nil {
		return err
	}
	return reply(c, protocol.PlanReply{Verdict: verdict})
}

// keepAddresses stores the real addresses of what a drift check found, before status has their stand-ins.
func (g *Gateway) keepAddresses(ctx context.Context, run *v1alpha1.TerraformRun, report protocol.PlanReport) error {
	if run.Spec.Operation != v1alpha1.OperationDriftCheck || run.Status.Plan != nil {
		return nil
	}
	hidden := gate.HiddenAddresses(run, report, g.Resolver.Digest)
	if len(hidden) == 0 {
		return nil
	}
	var size int64
	for shown, address := range hidden {
		size += int64(len(shown) + len(address))
	}
	if err := g.Budget.Admit(ctx, size); err != nil {
		return err
	}
	return g.Records.SaveAddresses(ctx, run.Status.Inputs.WorkspaceUID, hidden)
}

func (g *Gateway) awaitVerdict(ctx context.Context, run *v1alpha1.TerraformRun) (runjob.Verdict, error) {
	verdict := run.Status.Plan.Verdict
	err := wait.PollUntilContextTimeout(ctx, verdictPoll, verdictTimeout, true, func(ctx context.Context) (bool, error) {
		cached := &v1alpha1.TerraformRun{}
		if verdict == "" && g.Cache.Get(ctx, client.ObjectKeyFromObject(run), cached) == nil && cached.UID == run.UID {
			if plan := cached.Status.Plan; plan != nil {
				verdict = plan.Verdict
			}
		}
		return verdict != "", nil
	})
	if err != nil {
		return "", problem.Retry(problem.InternalError, "the gate has not answered yet")
	}
	return verdict, nil
}

func (g *Gateway) result(ctx context.Context, c *call) error {
	result, err := decode[protocol.Result](c)
	if err != nil {
		return err
	}
	if err := g.closeCreates(ctx, c.run, result); err != nil {
		return err
	}
	if result.Problem == nil && c.run.Spec.Operation.Converges() {
		if err := g.Records.Of(c.run).SaveOutputs(ctx, result.Outputs); err != nil {
			return err
		}
	}
	logName := g.showLog(ctx, c, result.Log)
	return g.record(ctx, c, func(status *v1alpha1.RunStatus) {
		status.Job.Report = jobReport(result)
		status.LogConfigMap = logName
		status.Progress = ""
	})
}

var validReason = regexp.MustCompile(`^[A-Z][A-Za-z]{1,40}$`)

// jobReport bounds all that a pod says: module code runs there.
func jobReport(result protocol.Result) *v1alpha1.JobReport {
	report := &v1alpha1.JobReport{EngineVersion: redact.Clip(result.EngineVersion, maxWordBytes)}
	if result.Problem != nil {
		report.Failure = new(conditions.Failure(result.Problem))
		if !validReason.MatchString(report.Failure.Reason) {
			report.Failure.Reason = string(problem.InternalError)
		}
	}
	if result.FastPath.Known() {
		report.FastPath = result.FastPath
	}
	report.Actions = gate.ActionReport(result.Actions)
	report.FailedChecks = checks.Summarise(result.FailedChecks)
	if result.State != nil {
		report.State = new(gate.StateVersion(*result.State))
	}
	for _, step := range result.Steps[:min(len(result.Steps), maxSteps)] {
		report.Steps = append(report.Steps, v1alpha1.Step{
			Name: redact.Clip(step.Name, maxWordBytes), Duration: metav1.Duration{Duration: step.Duration.Round(time.Millisecond)},
		})
	}
	return report
}
