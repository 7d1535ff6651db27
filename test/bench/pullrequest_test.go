//go:build cluster

package bench

import (
	"testing"

	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// request is an open pull request that changes one workspace.
type request struct {
	load *workload
	pr   *PullRequest
}

// pullRequestCases time a request from its push to its plan in the comment, and from `loam apply` to the commit status.
func pullRequestCases(t testing.TB, module shape) []benchCase {
	plain, appliable := openRequest(t, module, false), openRequest(t, module, true)
	return []benchCase{
		{"push to plan in a pull request", plain.plan},
		{"the same, with applyBeforeMerge", appliable.plan},
		{"loam apply to applied", appliable.apply},
	}
}

func openRequest(t testing.TB, module shape, applyBeforeMerge bool) request {
	w := NewForgeWorld(t, control.GitHub, firstCommit)
	l := newWorkload(w.World, module)
	w.EditEnvironment(l.env, func(e *EnvSpec) {
		w.UseForge(e)
		e.PullRequests.ApplyBeforeMerge = applyBeforeMerge
	})
	ws := l.applied("app")[0]
	if applyBeforeMerge {
		ws.Edit(BeforeMerge)
	}
	pr := w.Open("change", l.changed("app"))
	pr.WaitPlanned()
	l.waitIdle()
	return request{l, pr}
}

func (r request) plan() sample {
	r.pr.Head = r.pr.From.Push(r.load.changed("app"))
	return r.load.timedPods(func() {
		r.pr.Must(r.pr.Forge.Pushed(r.pr.Ctx))
		r.pr.WaitStatus(r.pr.Head, PlanStatus, StatusSuccess)
	})
}

func (r request) apply() sample {
	r.pr.WaitPlanned()
	r.pr.Review(Maintainer, control.Approve)
	return r.load.timedPods(func() {
		r.pr.Comment(Author, "loam apply")
		r.pr.WaitStatus(r.pr.Head, ApplyStatus, StatusSuccess)
	})
}
