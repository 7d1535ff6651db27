package pullrequest

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
)

// followMerge watches the workspaces that a merged request changed, until each has applied it or failed to.
func (r *Reconciler) followMerge(ctx context.Context, f *facts) {
	status := &f.pr.Status
	status.Workspaces = slices.DeleteFunc(status.Workspaces, func(recorded v1alpha1.PullRequestWorkspace) bool {
		_, isMember := f.members[recorded.Key()]
		return !isMember && !f.keepsHold(recorded)
	})
	if !status.Merged {
		r.findMergedChanges(ctx, f)
	}
	if len(f.members) > 0 && f.obstacle == nil && f.base.err == nil {
		r.findUnplanned(ctx, f, v1alpha1.PullRequestCode{Base: f.pr.Spec.BaseCommit, Head: f.pr.Spec.Head})
	}
	f.noticed = map[client.ObjectKey]bool{}
	for _, p := range f.partsThat(func(p part) bool { return p.Outcome != v1alpha1.OutcomeApplied }) {
		noticed, err := r.hasNoticed(ctx, f, p)
		f.noticed[p.Key()] = noticed
		if noticed {
			judgeOutcome(p)
		} else if err != nil {
			f.wakeIn(pollRetry)
		}
	}
}

// findMergedChanges adds the changed workspaces that were never planned, as for a fork's request, and drops unfinished plans.
func (r *Reconciler) findMergedChanges(ctx context.Context, f *facts) {
	status := &f.pr.Status
	if len(f.members) > 0 {
		r.measure(ctx, f, v1alpha1.PullRequestCode{Base: f.pr.Spec.BaseCommit, Head: f.pr.Spec.Head})
	}
	effects := f.effects
	f.effects = nil
	if transient(f.obstacle) {
		return
	}
	for _, p := range f.parts() {
		p.Apply = nil
		if p.planning() || status.Head != f.pr.Spec.Head {
			forgetPlan(p.PullRequestWorkspace)
		}
	}
	for key, effect := range effects {
		if effect.Changes && f.pr.Workspace(key) == nil {
			status.Workspaces = append(status.Workspaces, v1alpha1.PullRequestWorkspace{Namespace: key.Namespace, Name: key.Name})
		}
	}
	sortParts(status.Workspaces)
	status.Head = f.pr.Spec.Head
	status.Merged = true
	status.Answer, status.Told.Report = "", ""
}

// hasNoticed reports whether the workspace's conditions describe inputs that include the merge.
func (r *Reconciler) hasNoticed(ctx context.Context, f *facts, p part) (bool, error) {
	ws := p.ws
	if ws.Status.Hold.By(f.pr.Name) || ws.Status.Hold.Followed() != nil || ws.Status.ObservedGeneration != ws.Generation {
		return false, nil
	}
	repository, err := r.Resolver.RepositoryOf(ctx, ws, p.env)
	if err == nil {
		var includes bool
		includes, err = repository.BranchIncludes(ctx, f.pr.Spec.MergeCommit, f.gitSince)
		if err == nil && !includes {
			return false, nil
		}
	}
	if err == nil {
		var metadata *inputs.Metadata
		if metadata, err = r.Resolver.ResolveCached(ctx, ws, p.env, f.gitSince); err == nil {
			reason := problem.Reason(conditions.Read(ws.Status.Conditions).Reason)
			// No commit fixes these, and the workspace has no fingerprint while they last.
			return metadata.Fingerprint == ws.Status.Fingerprint || reason == problem.DependencyCycle || reason == problem.StateClaimed, nil
		}
	}
	if fault := problem.From(err); !fault.Transient {
		return conditions.Read(ws.Status.Conditions).Reason == string(fault.Reason), nil
	}
	return false, err
}

// judgeOutcome records how the merge fared in the workspace. A failure stands, unless a retry of the same inputs succeeds.
func judgeOutcome(p part) {
	if p.Outcome == v1alpha1.OutcomeFailed && p.Fingerprint != p.ws.Status.Fingerprint {
		return
	}
	switch conditions.Read(p.ws.Status.Conditions).Health {
	case conditions.Ready:
		p.Outcome = v1alpha1.OutcomeApplied
	case conditions.Retrying, conditions.Stalled:
		p.Outcome, p.Fingerprint = v1alpha1.OutcomeFailed, p.ws.Status.Fingerprint
	case conditions.Working, conditions.Waiting:
	}
}

// ended reports whether there is nothing more to follow.
func (f *facts) ended() bool {
	open := func(p part) bool {
		retrying := p.Fingerprint == p.ws.Status.Fingerprint && conditions.Read(p.ws.Status.Conditions).Health != conditions.Stalled
		return p.Outcome == "" || p.Outcome == v1alpha1.OutcomeFailed && retrying
	}
	return f.closed() || f.pr.Status.Merged && f.howMany(open) == 0
}
