package e2e

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/testbed/control"
)

// pullRequests times a request from its push to its plan in the comment, and from `loam apply` to the commit status.
func pullRequests(w *forgeWorld, table *results) {
	l := w.workload(v1alpha1.Terraform, 5)
	w.editEnvironment(l.env, func(e *envSpec) {
		w.namingTheForge(e)
		e.PullRequests.ApplyBeforeMerge = true
	})
	ws := l.applied("app")[0]
	l.bare(l.unpackedMirror())
	pr := w.open("change", l.changed([]string{ws.name}))
	pr.waitPlanned()
	planned := func() sample {
		l.Eventually(ws.pods).Should(BeEmpty())
		pr.head = pr.from.push(l.changed([]string{ws.name}))
		return l.timed(func() {
			l.must(w.forge.Pushed(l.ctx))
			w.waitStatus(pr.head, planStatus, statusSuccess)
		})
	}

	var bare, plain, appliable, applied samples
	for range *benchRuns {
		bare, plain = append(bare, l.bare(l.unpackedMirror())), append(plain, planned())
	}
	before := pr.waitPlanned()
	ws.edit(beforeMerge)
	pr.waitPlannedAgain(ws, before)
	for range *benchRuns {
		appliable = append(appliable, planned())
		pr.waitPlanned()
		pr.review(maintainer, control.Approve)
		l.Eventually(ws.pods).Should(BeEmpty())
		applied = append(applied, l.timed(func() {
			pr.say(author, "loam apply")
			w.waitStatus(pr.head, applyStatus, statusSuccess)
		}))
	}
	for _, row := range []struct {
		name  string
		taken samples
	}{{"bare", bare}, {"push to plan", plain}, {"push to plan, with applyBeforeMerge", appliable}, {"loam apply to applied", applied}} {
		table.add(fmt.Sprint("pull request: ", row.name), row.taken, bare)
	}
}
