package harness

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

// PullRequest is a pull request on the forge. Its branch is in the repository From.
type PullRequest struct {
	*ForgeWorld
	From         *Repository
	number       int64
	branch, Head string
}

// Open opens a request by the author, with one commit on top of main.
func (w *ForgeWorld) Open(branch string, content Files) *PullRequest {
	w.T.Helper()
	return w.OpenAs(Author, w.Repo, branch, content)
}

func (w *ForgeWorld) OpenAs(login string, from *Repository, branch string, content Files) *PullRequest {
	w.T.Helper()
	w.branchOffMain(from, branch)
	pr := &PullRequest{ForgeWorld: w, From: from, branch: branch, Head: from.Push(content)}
	wanted := control.NewRequest{Author: login, Branch: branch}
	if from != w.Repo {
		wanted.Fork = from.Name
	}
	var err error
	pr.number, err = w.Forge.Open(w.Ctx, wanted)
	w.Must(err)
	return pr
}

func (pr *PullRequest) Push(content Files) {
	pr.T.Helper()
	pr.From.Git("checkout", "--quiet", pr.branch)
	pr.Head = pr.From.Push(content)
	pr.Must(pr.Forge.Pushed(pr.Ctx))
}

// MergeMain merges main into the request.
func (pr *PullRequest) MergeMain() {
	pr.T.Helper()
	pr.From.Git("checkout", "--quiet", pr.branch)
	pr.From.Git("pull", "--quiet", "--no-rebase", "--no-edit", pr.Repo.Bare, "main")
	pr.Push(nil)
}

func (pr *PullRequest) Review(login string, verdict control.Verdict) {
	pr.T.Helper()
	pr.Must(pr.Forge.Review(pr.Ctx, pr.number, login, verdict))
}

func (pr *PullRequest) Comment(login, text string) int64 {
	pr.T.Helper()
	id, err := pr.Forge.Comment(pr.Ctx, pr.number, login, text)
	pr.Must(err)
	return id
}

// Ask comments, waits until Loam has read that, and returns its latest answer.
func (pr *PullRequest) Ask(login, text string) string {
	pr.T.Helper()
	id := pr.Comment(login, text)
	return pr.Wait("an answer to "+text, func(s PullRequestStatus) bool { return s.LastComment >= id }).Answer
}

// Apply has the request's head approved once it is planned, and asks to apply it.
func (pr *PullRequest) Apply() {
	pr.T.Helper()
	pr.WaitPlanned()
	pr.Review(Maintainer, control.Approve)
	pr.Expect(pr.Ask(Author, "loam apply")).To(ContainSubstring("accepted"))
}

// End closes or merges the request. After a merge it returns the tip of main.
func (pr *PullRequest) End(how control.Ending) string {
	pr.T.Helper()
	tip, err := pr.Forge.End(pr.Ctx, pr.number, how)
	pr.Must(err)
	return tip
}

type PullRequestStatus = v1alpha1.PullRequestStatus

// Record is the request's TerraformPullRequest, or a zero value while there is none.
func (pr *PullRequest) Record() (found v1alpha1.TerraformPullRequest) {
	pr.T.Helper()
	for _, record := range pr.Records() {
		if record.Spec.Number == pr.number {
			found = record
		}
	}
	return found
}

// Wait returns the first status that describes the head and is as wanted.
func (pr *PullRequest) Wait(what string, wanted func(PullRequestStatus) bool) PullRequestStatus {
	pr.T.Helper()
	var last PullRequestStatus
	pr.Eventually(func() bool {
		last = pr.Record().Status
		return last.Head == pr.Head && wanted(last)
	}).Should(BeTrue(), func() string {
		return fmt.Sprintf("request %d waited for %s; it has: %s", pr.number, what, cmp.Or(last.Summary, "no status"))
	})
	return last
}

// WaitPlanned waits until the comment shows a plan for each workspace, and returns their runs by workspace.
func (pr *PullRequest) WaitPlanned() map[string]string {
	pr.T.Helper()
	runs := map[string]string{}
	for _, part := range pr.Wait("its plans", func(s PullRequestStatus) bool {
		notShown := func(p v1alpha1.PullRequestWorkspace) bool { return p.Plan == nil || p.Plan.ShownAt == nil }
		return len(s.Workspaces) > 0 && !slices.ContainsFunc(s.Workspaces, notShown)
	}).Workspaces {
		runs[part.Name] = part.Run
	}
	return runs
}

// WaitPlannedAgain waits until the workspace's plan is from another run than in before.
func (pr *PullRequest) WaitPlannedAgain(ws *Workspace, before map[string]string) (runs map[string]string) {
	pr.T.Helper()
	pr.Eventually(func() string {
		runs = pr.WaitPlanned()
		return runs[ws.Name]
	}).ShouldNot(Equal(before[ws.Name]))
	return runs
}

// WaitGone waits until nothing is left of the request in the cluster.
func (pr *PullRequest) WaitGone() {
	pr.T.Helper()
	pr.Eventually(pr.Record).Should(BeZero())
	pr.Eventually(pr.Runs).Should(BeEmpty())
}

// Runs are the request's plans, in any workspace.
func (pr *PullRequest) Runs() []v1alpha1.TerraformRun {
	pr.T.Helper()
	var all v1alpha1.TerraformRunList
	pr.Must(Cluster.List(pr.Ctx, &all, client.InNamespace(pr.Namespace)))
	return slices.DeleteFunc(all.Items, func(r v1alpha1.TerraformRun) bool {
		return r.Spec.PullRequest == nil || !strings.HasSuffix(r.Annotations[v1alpha1.CauseAnnotation], fmt.Sprint("/", pr.number))
	})
}

func (pr *PullRequest) OwnComments() []control.ForgeComment {
	pr.T.Helper()
	all, err := pr.Forge.Comments(pr.Ctx, pr.number)
	pr.Must(err)
	return slices.DeleteFunc(all, func(c control.ForgeComment) bool { return c.Author != pr.Forge.Login })
}

// WaitComment waits until Loam has exactly one comment, which has all the texts.
func (pr *PullRequest) WaitComment(texts ...string) control.ForgeComment {
	pr.T.Helper()
	var own []control.ForgeComment
	pr.Eventually(func() bool {
		own = pr.OwnComments()
		return len(own) == 1 && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(own[0].Text, text) })
	}).Should(BeTrue(), "request %d waited for one comment with %q", pr.number, texts)
	return own[0]
}

func (pr *PullRequest) ExpectHolds(ws *Workspace) {
	pr.T.Helper()
	s := ws.Status()
	record := pr.Record()
	pr.Expect(s.Hold).To(HaveField("PullRequest", record.Reference()))
	pr.Expect(Condition(s.Conditions, v1alpha1.ConditionHeld)).To(And(
		HaveField("Status", BeEquivalentTo("True")), HaveField("Message", ContainSubstring(record.Spec.URL))))
}

func (ws *Workspace) WaitNotHeld() {
	ws.T.Helper()
	ws.Wait("the hold to end", func(s Status) bool {
		return s.Hold == nil && Condition(s.Conditions, v1alpha1.ConditionHeld).Status != "True"
	})
}

func (pr *PullRequest) SetFlags(flags control.RequestFlags) {
	pr.T.Helper()
	flags.Request = pr.number
	pr.Must(pr.Forge.SetFlags(pr.Ctx, flags))
}

func (pr *PullRequest) RunTests(state string) {
	pr.T.Helper()
	pr.Must(pr.Forge.RunCI(pr.Ctx, control.CIRun{Request: pr.number, Jobs: map[string]string{"test": state}}))
}

func (pr *PullRequest) MergeState() (string, error) { return pr.Forge.MergeState(pr.Ctx, pr.number) }
