//go:build cluster

package bench

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// pullRequests times a request from its push to its plan in the comment, and from `loam apply` to the commit status.
func pullRequests(w *ForgeWorld, table *results) {
	l := newWorkload(w.World, v1alpha1.Terraform, 5)
	w.EditEnvironment(l.env, func(e *EnvSpec) {
		w.UseForge(e)
		e.PullRequests.ApplyBeforeMerge = true
	})
	ws := l.applied("app")[0]
	l.bare(l.unpackedMirror())
	pr := w.Open("change", l.changed([]string{ws.Name}))
	pr.WaitPlanned()
	planned := func() sample {
		l.Eventually(ws.Pods).Should(BeEmpty())
		pr.Head = pr.From.Push(l.changed([]string{ws.Name}))
		return timed(l.World, func() {
			l.Must(w.Forge.Pushed(l.Ctx))
			w.WaitStatus(pr.Head, PlanStatus, StatusSuccess)
		})
	}

	var bare, plain, appliable, applied samples
	for range *benchRuns {
		bare, plain = append(bare, l.bare(l.unpackedMirror())), append(plain, planned())
	}
	before := pr.WaitPlanned()
	ws.Edit(BeforeMerge)
	pr.WaitPlannedAgain(ws, before)
	for range *benchRuns {
		appliable = append(appliable, planned())
		pr.WaitPlanned()
		pr.Review(Maintainer, control.Approve)
		l.Eventually(ws.Pods).Should(BeEmpty())
		applied = append(applied, timed(l.World, func() {
			pr.Comment(Author, "loam apply")
			w.WaitStatus(pr.Head, ApplyStatus, StatusSuccess)
		}))
	}
	for _, row := range []struct {
		name  string
		taken samples
	}{{"bare", bare}, {"push to plan", plain}, {"push to plan, with applyBeforeMerge", appliable}, {"loam apply to applied", applied}} {
		table.add(fmt.Sprint("pull request: ", row.name), row.taken, bare)
	}
}
