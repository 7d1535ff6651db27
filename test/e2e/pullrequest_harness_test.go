package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/testbed/control"
)

// pullRequest is a handle of a request, whose branch is in from.
type pullRequest struct {
	*forgeWorld
	from         *repository
	number       int64
	branch, head string
}

// open opens a request by the author, with one commit on top of main.
func (w *forgeWorld) open(branch string, content files) *pullRequest {
	w.t.Helper()
	return w.openAs(author, w.repo, branch, content)
}

func (w *forgeWorld) openAs(login string, from *repository, branch string, content files) *pullRequest {
	w.t.Helper()
	w.branchOffMain(from, branch)
	pr, wanted := &pullRequest{forgeWorld: w, from: from, branch: branch, head: from.push(content)}, control.NewRequest{Author: login, Branch: branch}
	if from != w.repo {
		wanted.Fork = from.name
	}
	var err error
	pr.number, err = w.forge.Open(w.ctx, wanted)
	w.must(err)
	return pr
}

func (pr *pullRequest) push(content files) {
	pr.t.Helper()
	pr.from.git("checkout", "--quiet", pr.branch)
	pr.head = pr.from.push(content)
	pr.must(pr.forge.Pushed(pr.ctx))
}

// catchUp merges main into the request.
func (pr *pullRequest) catchUp() {
	pr.t.Helper()
	pr.from.git("checkout", "--quiet", pr.branch)
	pr.from.git("pull", "--quiet", "--no-rebase", "--no-edit", pr.repo.bare, "main")
	pr.push(nil)
}

func (pr *pullRequest) review(login string, verdict control.Verdict) {
	pr.t.Helper()
	pr.must(pr.forge.Review(pr.ctx, pr.number, login, verdict))
}

func (pr *pullRequest) say(login, text string) int64 {
	pr.t.Helper()
	id, err := pr.forge.Comment(pr.ctx, pr.number, login, text)
	pr.must(err)
	return id
}

// ask comments, waits until Loam has read that, and returns its latest answer.
func (pr *pullRequest) ask(login, text string) string {
	pr.t.Helper()
	id := pr.say(login, text)
	return pr.wait("an answer to "+text, func(s requestStatus) bool { return s.LastComment >= id }).Answer
}

// apply has the request's head approved once it is planned, and asks to apply it.
func (pr *pullRequest) apply() {
	pr.t.Helper()
	pr.waitPlanned()
	pr.review(maintainer, control.Approve)
	pr.Expect(pr.ask(author, "loam apply")).To(ContainSubstring("accepted"))
}

// end returns the tip of main after a merge.
func (pr *pullRequest) end(how control.Ending) string {
	pr.t.Helper()
	tip, err := pr.forge.End(pr.ctx, pr.number, how)
	pr.must(err)
	return tip
}

type requestStatus = v1alpha1.PullRequestStatus

// record is empty while there is none.
func (pr *pullRequest) record() (found v1alpha1.TerraformPullRequest) {
	pr.t.Helper()
	for _, record := range pr.records() {
		if record.Spec.Number == pr.number {
			found = record
		}
	}
	return found
}

// wait returns the first status that describes the head and is as wanted.
func (pr *pullRequest) wait(what string, wanted func(requestStatus) bool) requestStatus {
	pr.t.Helper()
	var last requestStatus
	pr.Eventually(func() bool {
		last = pr.record().Status
		return last.Head == pr.head && wanted(last)
	}).Should(BeTrue(), func() string {
		return fmt.Sprintf("request %d waited for %s; it has: %s", pr.number, what, cmp.Or(last.Summary, "no status"))
	})
	return last
}

// waitPlanned waits until the comment shows a plan for each workspace, and returns their runs by workspace.
func (pr *pullRequest) waitPlanned() map[string]string {
	pr.t.Helper()
	runs := map[string]string{}
	for _, part := range pr.wait("its plans", func(s requestStatus) bool {
		return len(s.Workspaces) > 0 && !slices.ContainsFunc(s.Workspaces, func(p v1alpha1.PullRequestWorkspace) bool { return p.Plan == nil || p.Plan.ShownAt == nil })
	}).Workspaces {
		runs[part.Name] = part.Run
	}
	return runs
}

// waitPlannedAgain waits until the workspace's plan is from another run than in before.
func (pr *pullRequest) waitPlannedAgain(ws *workspace, before map[string]string) (runs map[string]string) {
	pr.t.Helper()
	pr.Eventually(func() string {
		runs = pr.waitPlanned()
		return runs[ws.name]
	}).ShouldNot(Equal(before[ws.name]))
	return runs
}

// waitGone waits until nothing is left of the request in the cluster.
func (pr *pullRequest) waitGone() {
	pr.t.Helper()
	pr.Eventually(pr.record).Should(BeZero())
	pr.Eventually(pr.runs).Should(BeEmpty())
}

// runs are the request's plans, in any workspace.
func (pr *pullRequest) runs() []v1alpha1.TerraformRun {
	pr.t.Helper()
	var all v1alpha1.TerraformRunList
	pr.must(cluster.List(pr.ctx, &all, client.InNamespace(pr.namespace)))
	return slices.DeleteFunc(all.Items, func(r v1alpha1.TerraformRun) bool {
		return r.Spec.PullRequest == nil || !strings.HasSuffix(r.Annotations[v1alpha1.CauseAnnotation], fmt.Sprint("/", pr.number))
	})
}

func (pr *pullRequest) ownComments() []control.ForgeComment {
	pr.t.Helper()
	all, err := pr.forge.Comments(pr.ctx, pr.number)
	pr.must(err)
	return slices.DeleteFunc(all, func(c control.ForgeComment) bool { return c.Author != pr.forge.Login })
}

// waitComment waits until Loam has exactly one comment, which has all the texts.
func (pr *pullRequest) waitComment(texts ...string) control.ForgeComment {
	pr.t.Helper()
	var own []control.ForgeComment
	pr.Eventually(func() bool {
		own = pr.ownComments()
		return len(own) == 1 && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(own[0].Text, text) })
	}).Should(BeTrue(), "request %d waited for one comment with %q", pr.number, texts)
	return own[0]
}

// holding is a module, in the folder of that name, whose one resource holds the text.
func holding(name, text string) files {
	return files{name + "/main.tf": storing(fmt.Sprintf("%q", text))}
}

func (pr *pullRequest) expectHolds(ws *workspace) {
	pr.t.Helper()
	s, record := ws.status(), pr.record()
	pr.Expect(s.Hold).To(HaveField("PullRequest", record.Reference()))
	pr.Expect(condition(s.Conditions, v1alpha1.ConditionHeld)).To(And(
		HaveField("Status", BeEquivalentTo("True")), HaveField("Message", ContainSubstring(record.Spec.URL))))
}

func (ws *workspace) waitFree() {
	ws.t.Helper()
	ws.wait("the hold to end", func(s status) bool {
		return s.Hold == nil && condition(s.Conditions, v1alpha1.ConditionHeld).Status != "True"
	})
}

func (ws *workspace) expectValue(text string) {
	ws.t.Helper()
	ws.Expect(ws.outputs()).To(HaveKeyWithValue("value", text), ws.name)
}
