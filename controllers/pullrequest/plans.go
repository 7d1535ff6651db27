package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/gate"
	"github.com/loam-operator/loam/internal/text/names"
)

// maxLost is how often a plan is made again after a fault that is not the code's.
const maxLost = 2

func forgetPlan(recorded *v1alpha1.PullRequestWorkspace) {
	recorded.Run, recorded.Basis, recorded.Failed = "", "", ""
	recorded.Lost = 0
	recorded.Plan = nil
}

func (p part) runKey() client.ObjectKey { return client.ObjectKey{Namespace: p.Namespace, Name: p.Run} }

func (p part) planning() bool { return p.Run != "" && p.Plan == nil && p.Failed == "" }

func (p part) stale() bool { return p.Plan != nil && p.Plan.State != stateMark(p.ws.Status.State) }

// stateMark changes with each apply, edit and recovery of a state.
func stateMark(state v1alpha1.StateStatus) string {
	return names.Digest(fmt.Sprint(state.Applies, state.StateVersion, state.Unsaved != nil))[:12]
}

// busy reports whether the workspace is about to apply something, which would outdate a plan.
func (p part) busy() bool {
	summary := conditions.Read(p.ws.Status.Conditions)
	return summary.Health == conditions.Working && !problem.Reason(summary.Reason).Awaited()
}

// returning reports whether the plan that undoes a request's unmerged apply awaits approval.
func (p part) returning() bool {
	status := p.ws.Status
	return status.Hold == nil && status.LastApplied != nil && status.LastApplied.Unmerged && status.PendingPlan != nil
}

// readRun records the result of a run that has ended. The cache strips finished runs, so it asks the API server.
func (r *Reconciler) readRun(ctx context.Context, f *facts, p part) error {
	if known := f.runs[p.runKey()]; !p.planning() || known == nil || !known.Status.Phase.Finished() {
		return nil
	}
	run := &v1alpha1.TerraformRun{}
	if err := r.Live.Get(ctx, p.runKey(), run); err != nil {
		return client.IgnoreNotFound(err)
	}
	recordPlanResult(f, p, run.Status)
	return nil
}

func recordPlanResult(f *facts, p part, run v1alpha1.RunStatus) {
	succeeded := run.Phase == v1alpha1.PhaseSucceeded
	lost := succeeded || run.Failure == nil || run.Failure.Transient && !problem.Reason(run.Failure.Reason).Awaited()
	switch {
	case succeeded && run.Inputs.Fingerprint == p.Fingerprint:
		p.Plan = &v1alpha1.ShownPlan{
			Content: run.Plan.Content, ChangeCounts: run.Plan.ChangeCounts, HasChanges: run.Plan.HasChanges,
			Denied: gate.Denied(run.Plan), State: stateMark(run.Inputs.State),
		}
		if p.Apply != nil && p.Apply.Content != p.Plan.Content {
			f.cancelApply(p.PullRequestWorkspace, "its plan changed")
		}
	case lost && p.Lost < maxLost:
		p.Lost++
		nameRun(f, p)
	default:
		p.Failed = v1alpha1.ReasonSuperseded
		if run.Failure != nil {
			p.Failed = run.Failure.Reason
		}
		f.cancelApply(p.PullRequestWorkspace, "its plan failed")
	}
}

// plan names a new run if the part has none for today's inputs, settings and state.
func plan(f *facts, p part) {
	effect, measured := f.effects[p.Key()]
	if !measured || !effect.Changes && !p.Claimed {
		return
	}
	basis := names.Digest(string(p.ws.UID), inputs.Settings(p.ws, p.env), faultOf(effect))
	// While the workspace has another request's changes, a new plan would only show those undone, and cost a queued apply its turn.
	othersChanges := f.heldByOther(p) != nil || p.Apply != nil && p.returning()
	outdated := p.Basis != basis || p.stale() && !p.busy() && !othersChanges
	keepPlan := p.Basis != "" && (!outdated || p.at(v1alpha1.ApplyOrdered) || f.applied(p))
	if keepPlan {
		return
	}
	forgetPlan(p.PullRequestWorkspace)
	if !p.ws.Spec.Suspend {
		p.Basis = basis
		nameRun(f, p)
	}
}

// faultOf leaves out the message of a transient error, which may differ each time.
func faultOf(effect inputs.Effect) string {
	switch {
	case effect.Fault == nil:
		return ""
	case effect.Fault.Transient || effect.Fault.Reason.FromGit():
		return string(effect.Fault.Reason)
	}
	return effect.Fault.Message
}

func nameRun(f *facts, p part) {
	f.pr.Status.Runs++
	unique := names.Digest(string(f.pr.UID), strconv.FormatInt(f.pr.Status.Runs, 10))[:6]
	p.Run = names.Derive(names.Object, p.Name, "pr"+strconv.FormatInt(f.pr.Spec.Number, 10), unique)
}

func (r *Reconciler) runsOf(ctx context.Context, request string) (map[client.ObjectKey]*v1alpha1.TerraformRun, error) {
	all := &v1alpha1.TerraformRunList{}
	err := r.Cache.List(ctx, all, client.MatchingFields{requestField: request}, client.UnsafeDisableDeepCopy)
	runs := map[client.ObjectKey]*v1alpha1.TerraformRun{}
	for i := range all.Items {
		runs[client.ObjectKeyFromObject(&all.Items[i])] = &all.Items[i]
	}
	return runs, err
}

// matchRuns makes the runs that status names, and deletes the others, which stops those that are live.
func (r *Reconciler) matchRuns(ctx context.Context, f *facts) (err error) {
	wanted := map[client.ObjectKey]bool{}
	for _, p := range f.parts() {
		_, measured := f.effects[p.Key()]
		wanted[p.runKey()] = true
		if measured && p.planning() && f.runs[p.runKey()] == nil {
			err = cmp.Or(err, client.IgnoreAlreadyExists(r.Live.Create(ctx, newRun(f, p))))
		}
	}
	return cmp.Or(err, r.deleteRuns(ctx, f.pr.Name, wanted))
}

func newRun(f *facts, p part) *v1alpha1.TerraformRun {
	run := kube.AutomaticRun(p.ws, p.Run, v1alpha1.OperationPlan, v1alpha1.Trigger(f.pr.Spec.URL))
	code := v1alpha1.PullRequestCode{Base: f.base.Commit, Head: f.pr.Spec.Head}
	run.Spec.PullRequest = &v1alpha1.RunPullRequest{Name: f.pr.Name, PullRequestCode: code}
	return run
}

func (r *Reconciler) deleteRuns(ctx context.Context, request string, wanted map[client.ObjectKey]bool) error {
	runs, err := r.runsOf(ctx, request)
	for key, run := range runs {
		if !wanted[key] && !kube.Deleting(run) {
			err = cmp.Or(err, client.IgnoreNotFound(r.Live.Delete(ctx, run.DeepCopy())))
		}
	}
	return err
}
