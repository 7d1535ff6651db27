package run

import (
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/policy"
)

// facts are all that decide looks at.
type facts struct {
	now time.Time
	run *v1alpha1.TerraformRun
	// recorded is the run's status as it is stored.
	recorded *v1alpha1.RunStatus
	// ws is nil when the run's own workspace is gone, and env when the environment is.
	ws  *v1alpha1.TerraformWorkspace
	env *v1alpha1.TerraformEnvironment

	// mustYield is set on an automatic run without a Job that another run supersedes.
	mustYield bool

	jobExists     bool
	job           job.Observation
	startDeadline time.Duration
	// leadingSince is when this manager took over. Before that, there may have been no gateway for a pod to reach.
	leadingSince time.Time
}

// observe changes nothing. It reads the run and its workspace from the API server: no Job starts, and no gate opens, on cached status.
func (r *Reconciler) observe(ctx context.Context, key client.ObjectKey) (facts, error) {
	run := &v1alpha1.TerraformRun{}
	if err := r.Live.Get(ctx, key, run); err != nil {
		return facts{}, err
	}
	return r.observeRun(ctx, r.Live, run)
}

func (r *Reconciler) observeRun(ctx context.Context, workspaces client.Reader, run *v1alpha1.TerraformRun) (facts, error) {
	f := facts{now: r.Clock.Now(), run: run, startDeadline: r.StartDeadline, leadingSince: r.leadingSince}
	ws, err := find[v1alpha1.TerraformWorkspace](ctx, workspaces, f.run.WorkspaceKey())
	if err != nil {
		return f, err
	}
	if ws != nil && f.run.BelongsTo(ws) {
		f.ws = ws
		environments := r.Cache
		if atGate(f.run) {
			environments = r.Live
		}
		f.env, err = find[v1alpha1.TerraformEnvironment](ctx, environments, client.ObjectKey{Name: ws.Spec.Environment})
		if err != nil {
			return f, err
		}
	}
	if f.run.Status.Phase.HasJob() && f.run.Status.Job.Report == nil {
		err = r.observeJob(ctx, r.Cache, &f)
		if err == nil && f.job.Ended {
			err = r.observeJob(ctx, r.Live, &f)
		}
	}
	if err == nil && f.run.Automatic() && !f.run.Status.Phase.HasJob() {
		var runs []v1alpha1.TerraformRun
		runs, err = kube.RunsOf(ctx, r.Cache, f.run.WorkspaceKey())
		f.mustYield = slices.ContainsFunc(runs, func(other v1alpha1.TerraformRun) bool { return makesWay(f.run, &other) })
	}
	f.recorded = f.run.Status.DeepCopy()
	return f, err
}

// makesWay reports whether run must be superseded for other. A plan that awaits approval yields to a change of the state,
// which would outdate it. A drift check without a Job yields to any run that needs the workspace.
func makesWay(run, other *v1alpha1.TerraformRun) bool {
	switch operation := other.Spec.Operation; {
	case other.UID == run.UID || other.Status.Phase.Finished():
		return false
	case run.Status.Phase == v1alpha1.PhaseAwaitingApproval:
		return operation.OutdatesPlans() && other.Spec.Environment == run.Status.Inputs.Environment
	default:
		return run.Spec.Operation == v1alpha1.OperationDriftCheck && operation.Exclusive()
	}
}

// evaluatePolicies puts the results of today's policies into a plan at the gate, so that one added while it waits still counts.
func (r *Reconciler) evaluatePolicies(ctx context.Context, f facts) error {
	if f.env == nil || !atGate(f.run) || !f.run.Status.Plan.HasChanges {
		return nil
	}
	f.run.Status.Plan.Policies = nil
	if len(f.env.Spec.Policies) == 0 {
		return nil
	}
	ctx, end := memory.Code.Begin(ctx, f.run.Namespace)
	defer end()
	document, err := r.Records.Of(f.run).Artifact(ctx, protocol.PlanJSON)
	if problem.Is(err, problem.StoreCorrupt) {
		document, err = nil, nil // Every policy then fails to judge, so the plan waits and the run can still end.
	}
	if err == nil {
		f.run.Status.Plan.Policies = policy.Evaluate(ctx, document, f.ws, f.env)
	}
	return err
}

// atGate reports whether the run's plan is about to be judged.
func atGate(run *v1alpha1.TerraformRun) bool {
	plan := run.Status.Plan
	awaitsVerdict := run.Status.Phase == v1alpha1.PhasePlanning && plan != nil && plan.Verdict == ""
	return awaitsVerdict || run.Status.Phase == v1alpha1.PhaseAwaitingApproval
}

func (r *Reconciler) observeJob(ctx context.Context, reader client.Reader, f *facts) error {
	recorded := f.run.Status.Job
	found, err := find[batchv1.Job](ctx, reader, client.ObjectKey{Namespace: r.Jobs.Namespace, Name: recorded.Name})
	if err != nil {
		return err
	}
	pods := &corev1.PodList{}
	ofJob := client.MatchingLabels{batchv1.JobNameLabel: recorded.Name}
	if err := reader.List(ctx, pods, client.InNamespace(r.Jobs.Namespace), ofJob); err != nil {
		return err
	}
	f.jobExists = found != nil
	f.job = job.Observe(found, pods.Items, recorded.PodUID, f.now)
	return nil
}

// find is Get, with nil for an object that does not exist.
func find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, key client.ObjectKey) (*T, error) {
	object := P(new(T))
	err := reader.Get(ctx, key, object)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}
