package run

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/allow"
)

// resolve gathers the workspace's inputs, from the run's own ref or pull request if it names one.
func (r *Reconciler) resolve(
	ctx context.Context, f facts, env *v1alpha1.TerraformEnvironment, notBefore time.Time,
) (resolved *inputs.Resolved, err error) {
	spec := f.run.Spec
	if spec.Ref == nil && spec.PullRequest == nil {
		return r.Resolver.Resolve(ctx, f.ws, env, notBefore)
	}
	if err := allow.OtherRef(env); err != nil {
		return nil, err
	}
	if spec.PullRequest != nil {
		resolved, err = r.Resolver.ResolveRequest(ctx, f.ws, env, spec.PullRequest.PullRequestCode)
	} else {
		resolved, err = r.resolveRef(ctx, f, env, notBefore)
	}
	own := f.ws.Status.State.Location
	elsewhere := err == nil && own != "" && own != resolved.Backend.Location
	if elsewhere || problem.Is(err, problem.StateMoved) {
		return nil, problem.New(problem.StateMoved, "the run's code has another backend or key than the workspace, "+
			"whose state is at %s; use code that leaves them as they are", own)
	}
	return resolved, err
}

func (r *Reconciler) resolveRef(
	ctx context.Context, f facts, env *v1alpha1.TerraformEnvironment, notBefore time.Time,
) (*inputs.Resolved, error) {
	ref := f.run.Spec.Ref
	at := func(ref v1alpha1.GitRef) (*inputs.Resolved, error) {
		moved := f.ws.DeepCopy()
		moved.Spec.Source.Ref = ref
		moved.Status.Hold = nil
		return r.Resolver.Resolve(ctx, moved, env, notBefore)
	}
	resolved, err := at(v1alpha1.GitRef{Branch: cmp.Or(ref.Branch, ref.Name), Tag: ref.Tag, Commit: ref.Commit})
	if ref.Name != "" && problem.Is(err, problem.RefNotFound) {
		if tagged, tagErr := at(v1alpha1.GitRef{Tag: ref.Name}); !problem.Is(tagErr, problem.RefNotFound) {
			resolved, err = tagged, tagErr
		}
	}
	if problem.Is(err, problem.RefNotFound) {
		return nil, problem.New(problem.RefNotFound, "%s", strings.ReplaceAll(err.Error(), "source.ref", "the run's ref"))
	}
	return resolved, err
}

// notePullRequest records which pull request the run's code is from, and the order that it carries out.
func notePullRequest(f facts) {
	fixed, hold := f.run.Status.Inputs, f.ws.Status.Hold
	switch code := hold.Followed(); {
	case f.run.Spec.PullRequest != nil:
		fixed.Commit = f.run.Spec.PullRequest.Head // The merge commit exists only in Loam's mirror, so show the head.
	case code != nil && code.Head == fixed.Commit:
		fixed.HeldBy = &v1alpha1.RunPullRequest{Name: hold.PullRequest.Name, PullRequestCode: *code}
		if f.run.Automatic() && f.run.Spec.Operation == v1alpha1.OperationApply {
			fixed.Order = hold.Order
		}
	}
}
