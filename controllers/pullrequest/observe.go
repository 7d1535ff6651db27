package pullrequest

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
)

const branchPrefix = "refs/heads/"

// facts are what one reconcile knows of a request.
type facts struct {
	observed
	cached
	decided

	forge forge.Repository
	// forgeErr is the forge's first error. After a transient one, the forge is not called again in this reconcile.
	forgeErr error
}

// observed is read from the cluster and from git at the start of a reconcile.
type observed struct {
	now time.Time
	pr  *v1alpha1.TerraformPullRequest
	// recorded is the request's status as it is stored. Each write of status renews it.
	recorded *v1alpha1.PullRequestStatus
	// members follow the request's base branch. While git cannot name the default branch, that includes those that follow the default.
	members map[client.ObjectKey]member
	refused map[client.ObjectKey]bool
	// bystanders may get the merge, although no request plans them.
	bystanders []bystander
	// runs are the request's, as the cache has them.
	runs map[client.ObjectKey]*v1alpha1.TerraformRun

	gitSince time.Time
	base     tip
}

// cached are the forge's answers. Each is asked for only if needed, and kept for the rest of the reconcile.
type cached struct {
	comments     []forge.Comment
	commentsRead bool
	review       *forge.Review
	protection   *forge.Protection
	currentBase  *currentBase
}

// decided is what the reconcile works out as it goes.
type decided struct {
	// trustUnknown is set while the forge has not said whether the author may write.
	trustUnknown bool

	effects map[client.ObjectKey]inputs.Effect
	// unplanned are the bystanders that the request changes.
	unplanned []bystander
	// unchecked is how many workspaces count as unchanged, because git fails for them while it works for others.
	unchecked int
	// obstacle says why Loam cannot tell what the request changes.
	obstacle error
	// behind is set if the request's head lacks the tip of its base.
	behind bool
	// noticed are the members whose status reflects the merge.
	noticed map[client.ObjectKey]bool

	// after is when to reconcile again, if nothing happens first.
	after time.Duration
}

// observe changes nothing. It gives nil for a request whose repository is not watched yet. The poller then wakes it.
func (r *Reconciler) observe(ctx context.Context, pr *v1alpha1.TerraformPullRequest) (*facts, error) {
	f := &facts{observed: observed{now: r.Clock.Now(), pr: pr, recorded: pr.Status.DeepCopy(), members: map[client.ObjectKey]member{}}}
	r.repositories.with(repositoryOf(pr), func(w *watched) { f.forge, f.gitSince = w.forge, w.gitSince })
	if f.gitSince.IsZero() {
		return nil, nil
	}
	if f.forge == nil {
		f.forgeErr = problem.Retry(problem.ForgeUnavailable,
			"the forge has not answered yet; see the ForgeReady condition of the environments that name it")
	}
	all, err := membersOf(ctx, r.Resolver, repositoryOf(pr))
	if err != nil {
		return nil, err
	}
	f.refused = all.refused
	tips := tipsOf(ctx, r.Resolver, all.members, f.gitSince)
	f.findBase(all.members, tips)
	f.bystanders = slices.DeleteFunc(all.bystanders, func(b bystander) bool { return !b.reachedBy(pr.Spec.BaseBranch, tips) })
	f.runs, err = r.runsOf(ctx, pr.Name)
	return f, err
}

// findBase picks the members that the request goes into, and the tip of their branch.
func (f *facts) findBase(members []member, tips map[string]tip) {
	for _, m := range members {
		branch := m.ws.Spec.Source.Ref.Branch
		found := tips[branch]
		mayFollowAsDefault := branch == "" && (found.err != nil || found.Name == branchPrefix+f.pr.Spec.BaseBranch)
		if branch == f.pr.Spec.BaseBranch || mayFollowAsDefault {
			f.members[m.key()] = m
			if f.base.Commit == "" {
				f.base = found
			}
		}
	}
}

func (f *facts) merged() bool { return f.pr.Spec.State == v1alpha1.PullRequestMerged }

func (f *facts) closed() bool { return f.pr.Spec.State == v1alpha1.PullRequestClosed }

func transient(err error) bool { return err != nil && problem.From(err).Transient }

// asTransient makes a git error one to retry, because it says nothing about the request.
func asTransient(err error) error { return problem.Retry(problem.From(err).Reason, "%v", err) }

// try calls the forge unless it is known not to answer, and reports whether the call succeeded.
func (f *facts) try(call func() error) bool {
	if transient(f.forgeErr) {
		return false
	}
	err := call()
	if f.forgeErr == nil || transient(err) {
		f.forgeErr = err
	}
	return err == nil
}

// ask is try for a call that has a result.
func (f *facts) ask[T any](call func() (T, error)) (result T, answered bool) {
	answered = f.try(func() (err error) {
		result, err = call()
		return err
	})
	return result, answered
}

// part is a workspace's part in the request, with the workspace.
type part struct {
	*v1alpha1.PullRequestWorkspace
	member
}

// parts leaves out those whose workspace is refused by its environment just now.
func (f *facts) parts() []part {
	var all []part
	for i := range f.pr.Status.Workspaces {
		recorded := &f.pr.Status.Workspaces[i]
		if m, found := f.members[recorded.Key()]; found {
			all = append(all, part{recorded, m})
		}
	}
	return all
}

func (f *facts) partsThat(match func(part) bool) []part {
	return slices.DeleteFunc(f.parts(), func(p part) bool { return !match(p) })
}

func (f *facts) wakeIn(after time.Duration) {
	if f.after == 0 || after < f.after {
		f.after = after
	}
}

// answer replaces what the comment says about the last command, and has the comment updated at once.
func (f *facts) answer(text string) {
	if status := &f.pr.Status; status.Answer != text {
		status.Answer = text
		status.Told.Report = ""
	}
}
