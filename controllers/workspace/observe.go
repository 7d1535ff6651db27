package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
)

// facts are all that decide looks at.
type facts struct {
	now time.Time
	ws  *v1alpha1.TerraformWorkspace
	// runs are all that name the workspace, oldest first.
	runs []v1alpha1.TerraformRun
	// active is the unfinished run that status.activeRun names.
	active *v1alpha1.TerraformRun

	// successor is the workspace that renames this one.
	successor *v1alpha1.TerraformWorkspace
	// uninstalling is set when the workspace is being deleted along with its CRD.
	uninstalling bool

	env *v1alpha1.TerraformEnvironment
	// Either inputs or inputsErr is set, unless the workspace is being deleted.
	inputs    *inputs.Metadata
	inputsErr error
	// destroyInputs are the current inputs of a deleted workspace whose destroy failed with the recorded ones.
	destroyInputs *inputs.Metadata
	// upstream is a dependency that must apply first, and upstreamErr says why.
	upstream    client.ObjectKey
	upstreamErr error
	// promotesAt is when a commit will have soaked.
	promotesAt time.Time
	// promotionErr says why no commit will be promoted any more.
	promotionErr error
	// dependants are those that a deleted workspace must outlive, and cycleErr names a cycle among them.
	dependants []v1alpha1.TerraformWorkspace
	cycleErr   error
	// outputsErr says why the outputs are not published.
	outputsErr error
}

// observe reads the workspace's runs, environment, pull request and inputs.
func (r *Reconciler) observe(ctx context.Context, ws *v1alpha1.TerraformWorkspace) (facts, error) {
	f := facts{now: r.Clock.Now(), ws: ws}
	var err error
	if f.runs, err = kube.RunsOf(ctx, r.Cache, client.ObjectKeyFromObject(ws)); err != nil {
		return f, err
	}
	slices.SortFunc(f.runs, kube.OldestFirst)
	if f.active, err = r.activeRun(ctx, f); err != nil {
		return f, err
	}
	if f.active != nil && f.active.Status.Phase.Finished() {
		recordResult(ws, f.active)
		if err := cmp.Or(r.listVersions(ctx, ws, f.active), r.readUnaccounted(ctx, ws, f.active)); err != nil {
			return f, err
		}
		f.active = nil
	}
	noteUnaccounted(ws, f.active)
	noteDismissal(ws)
	if f.successor, err = r.successor(ctx, ws); err != nil {
		return f, err
	}
	f.env, f.inputsErr = r.Resolver.Environment(ctx, ws)
	if kube.Deleting(ws) {
		return r.observeDeletion(ctx, f)
	}

	if err := r.observeHold(ctx, f); err != nil {
		return f, err
	}
	if f.inputsErr == nil {
		f.inputsErr = r.promote(ctx, &f)
	}
	if f.inputsErr == nil {
		f.inputs, f.inputsErr = r.resolve(ctx, f)
	}
	return f, nil
}

// observeAgainstInputs compares status, commits and dependencies with the inputs.
// It follows the claim, because status must not take the fingerprint of inputs whose state belongs to another workspace.
func (r *Reconciler) observeAgainstInputs(ctx context.Context, f *facts) error {
	if kube.Deleting(f.ws) {
		return nil
	}
	noteInputs(*f)
	noteMerge(*f)
	r.answerQuestions(ctx, *f)
	r.observeUpstreams(ctx, f)
	if len(f.ws.Spec.Drift.Ignore) == 0 {
		return nil
	}
	// Status cannot show every address, so spec.drift.ignore is matched against the stored ones.
	addresses, err := r.Records.Addresses(ctx, f.ws)
	addresses.DropIgnored(f.ws)
	return err
}

// activeRun finds the run that status names. The cache may not have it yet, and strips a run that has no finalizer.
func (r *Reconciler) activeRun(ctx context.Context, f facts) (*v1alpha1.TerraformRun, error) {
	active := f.ws.Status.ActiveRun
	if active == nil {
		return nil, nil
	}
	if cached := findRun(f, func(run *v1alpha1.TerraformRun) bool { return active.Is(run) && kube.HasFinalizer(run) }); cached != nil {
		return cached, nil
	}
	run := &v1alpha1.TerraformRun{}
	err := r.Live.Get(ctx, client.ObjectKey{Namespace: cmp.Or(active.Namespace, f.ws.Namespace), Name: active.Run}, run)
	if err == nil && active.Is(run) {
		return run, nil
	}
	if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	recordLostRun(&f.ws.Status)
	return nil, nil
}

func (r *Reconciler) resolve(ctx context.Context, f facts) (*inputs.Metadata, error) {
	ws := f.ws
	if f.successor != nil {
		return nil, problem.New(problem.StateClaimed,
			"workspace %s renames this one and takes over its state; delete this one, which destroys nothing",
			client.ObjectKeyFromObject(f.successor))
	}
	if err := cmp.Or(r.Graph.Cycle(ctx, ws), r.findOrigin(ctx, ws)); err != nil {
		return nil, err
	}
	notBefore := f.now.Add(-ws.PollInterval())
	if pushed, ok := r.pushedAt.Load(giturl.Identity(ws.Spec.Source.URL)); ok && pushed.(time.Time).After(notBefore) {
		notBefore = pushed.(time.Time)
	}
	if ws.Status.ObservedGeneration != ws.Generation || ws.ReconcileRequested() || newQuestion(ws) {
		notBefore = f.now
	}
	return r.Resolver.ResolveCached(ctx, ws, f.env, notBefore)
}

// noteInputs records the fingerprint. A transient error keeps the old one, and with it a plan that waits.
func noteInputs(f facts) {
	status := &f.ws.Status
	fault := problem.From(f.inputsErr)
	switch {
	case fault == nil:
		status.Fingerprint = f.inputs.Fingerprint
		status.Source.NewerRelease = f.inputs.Newer
		status.Source.Tag = ""
		if tag, isTag := strings.CutPrefix(f.inputs.Name, "refs/tags/"); isTag {
			status.Source.Tag = tag
		}
	case !fault.Transient || status.ObservedGeneration != f.ws.Generation:
		status.Fingerprint = ""
	}
	sourceReported := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionSourceReady) != nil
	switch {
	case fault != nil && fault.Reason.FromGit():
		conditions.Set(&status.Conditions, f.ws.Generation, v1alpha1.ConditionSourceReady, false, string(fault.Reason), fault.Message)
	case fault == nil || sourceReported && !fault.Transient:
		conditions.Set(&status.Conditions, f.ws.Generation, v1alpha1.ConditionSourceReady, true, v1alpha1.ReasonFetched,
			"no fault in reading the repository")
	}
}
