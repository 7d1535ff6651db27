package pullrequest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
)

// noteHead starts over for a new commit. Plans stay until findChanges finds their inputs changed.
func noteHead(pr *v1alpha1.TerraformPullRequest) {
	status := &pr.Status
	if status.Head == pr.Spec.Head {
		return
	}
	status.Head = pr.Spec.Head
	status.Trusted = false
	status.HeadShownAt = nil
	status.Answer = ""
	status.Told = v1alpha1.PullRequestTold{CommentID: status.Told.CommentID, Text: status.Told.Text}
	for i := range status.Workspaces {
		part := &status.Workspaces[i]
		if part.Apply != nil {
			part.Apply = nil
			status.Answer = "A new commit called off what `loam apply` had not yet started."
		}
		if part.Failed != "" {
			part.Basis = ""
		}
	}
}

// trust asks the forge whether the author has write access, until the comment has named the commit.
func (r *Reconciler) trust(ctx context.Context, f *facts) {
	status := &f.pr.Status
	if len(f.members) == 0 || status.Trusted || f.pr.Spec.Fork || status.HeadShownAt != nil {
		return
	}
	writer, answered := f.ask(func() (bool, error) { return f.forge.CanWrite(ctx, f.pr.Spec.Author) })
	status.Trusted = writer
	f.trustUnknown = !answered
}

// findChanges finds the workspaces that the request changes. It fetches nothing of a commit that is not trusted.
func (r *Reconciler) findChanges(ctx context.Context, f *facts) {
	f.effects, f.obstacle, f.unplanned = nil, nil, nil
	if f.pr.Status.Trusted && len(f.members) > 0 {
		code := v1alpha1.PullRequestCode{Base: f.base.Commit, Head: f.pr.Spec.Head}
		r.measure(ctx, f, code)
		if f.obstacle == nil {
			r.findUnplanned(ctx, f, code)
		}
	}
	updateParts(f)
	if f.effects != nil && f.obstacle == nil && len(f.partsThat(part.mayApply)) > 0 {
		includes, err := f.base.through.Includes(ctx, f.pr.Spec.Head, f.base.Commit)
		f.behind = err == nil && !includes
	}
}

// measure finds the code's effect on each member.
func (r *Reconciler) measure(ctx context.Context, f *facts, code v1alpha1.PullRequestCode) {
	if f.base.err != nil {
		f.obstacle = asTransient(f.base.err)
		return
	}
	f.effects, f.unchecked = map[client.ObjectKey]inputs.Effect{}, 0
	changed := 0
	for _, key := range slices.SortedFunc(maps.Keys(f.members), compareKeys) {
		effect, err := r.effectOn(ctx, f, f.members[key], code)
		if transient(err) {
			f.obstacle = cmp.Or(f.obstacle, error(problem.Retry(reasonOf(err), "workspace %s: %v", key, err)))
			continue
		}
		f.effects[key] = effect
		if effect.Changes {
			changed++
		}
		if changed > v1alpha1.MaxPullRequestWorkspaces {
			err = problem.New(problem.TooLarge, "it changes more than %d workspaces; split it up", v1alpha1.MaxPullRequestWorkspaces)
		}
		if err != nil {
			f.effects, f.obstacle = nil, err
			return
		}
	}
}

// effectOn returns only errors that are the request's, or transient. A member whose own git access fails blocks no other member:
// it counts as changed, and so fails its plan, only if the request changes its folder or already lists it.
func (r *Reconciler) effectOn(ctx context.Context, f *facts, m member, code v1alpha1.PullRequestCode) (effect inputs.Effect, _ error) {
	repository, err := r.Resolver.RepositoryOf(ctx, m.ws, m.env)
	if err == nil {
		effect, err = repository.EffectOf(ctx, code)
	}
	if err == nil || transient(err) && m.readsGit() {
		return effect, err
	}
	inFolder, requestErr := f.base.through.ChangesFolder(ctx, code, m.ws.Spec.Source.Path)
	effect = inputs.Effect{Changes: inFolder || f.pr.Workspace(m.key()) != nil, Fault: problem.From(err)}
	if !effect.Changes {
		f.unchecked++
	}
	return effect, requestErr
}

// updateParts makes the request's parts those that it changes or holds.
func updateParts(f *facts) {
	status := &f.pr.Status
	// After a transient error, keep the parts that could not be measured.
	unknown := f.trustUnknown || transient(f.obstacle)
	known := map[client.ObjectKey]bool{}
	var kept []v1alpha1.PullRequestWorkspace
	for _, part := range status.Workspaces {
		effect, measured := f.effects[part.Key()]
		_, isMember := f.members[part.Key()]
		notMeasuredYet := isMember && !measured && unknown
		unaffected := !part.Claimed && !effect.Changes && !inBase(f, part, effect)
		inputsChanged := !measured || part.Fingerprint != effect.Fingerprint
		switch {
		case f.keepsHold(part), notMeasuredYet:
		case !isMember, unaffected:
			continue
		case inputsChanged:
			part.Fingerprint = effect.Fingerprint
			forgetPlan(&part)
			f.cancelApply(&part, "its inputs changed")
		}
		kept = append(kept, part)
		known[part.Key()] = true
	}
	for key, effect := range f.effects {
		if effect.Changes && !known[key] {
			kept = append(kept, v1alpha1.PullRequestWorkspace{Namespace: key.Namespace, Name: key.Name, Fingerprint: effect.Fingerprint})
		}
	}
	sortParts(kept)
	status.Workspaces = kept
}

// keepsHold reports whether the part stays although its environment refuses the workspace just now.
func (f *facts) keepsHold(part v1alpha1.PullRequestWorkspace) bool {
	return part.Claimed && f.refused[part.Key()]
}

func sortParts(parts []v1alpha1.PullRequestWorkspace) {
	slices.SortFunc(parts, func(a, b v1alpha1.PullRequestWorkspace) int { return compareKeys(a.Key(), b.Key()) })
}

// inBase reports whether the base now has the very inputs that were planned, as after a merge that the forge has yet to report.
func inBase(f *facts, part v1alpha1.PullRequestWorkspace, effect inputs.Effect) bool {
	return f.recorded.Head == f.pr.Spec.Head && part.Plan != nil && part.Fingerprint == effect.Fingerprint
}
