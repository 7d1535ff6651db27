package inspect

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

func in(name string, health conditions.Health, reason string, above ...string) workspace {
	ws := workspace{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name}}
	conditions.Summarise(&ws.Status.Conditions, 0, conditions.Summary{Health: health, Reason: reason})
	for _, upstream := range above {
		ws.Spec.DependsOn = append(ws.Spec.DependsOn, v1alpha1.WorkspaceReference{Name: upstream})
	}
	return ws
}

func applied(name string, above ...string) workspace {
	return in(name, conditions.Ready, v1alpha1.ReasonApplied, above...)
}

func TestTroubleComesFirstAndEachHasItsNextStep(t *testing.T) {
	drifted, edited, failed := applied("c"), applied("b"), in("f", conditions.Retrying, "ApplyFailed")
	conditions.Set(&drifted.Status.Conditions, 0, v1alpha1.ConditionDrifted, true, v1alpha1.ReasonDriftDetected, "")
	edited.Generation++
	failed.Status.LastFailure = &v1alpha1.FailedRun{Failure: v1alpha1.Failure{Reason: "ApplyFailed"}}
	var details []detail
	for _, ws := range []workspace{
		applied("a"), edited, drifted, in("d", conditions.Waiting, v1alpha1.ReasonAwaitingApproval),
		in("e", conditions.Retrying, "StateLocked"), failed, in("g", conditions.Stalled, "InvalidPath"),
	} {
		details = append(details, describe(&ws))
	}
	slices.SortFunc(details, func(a, b detail) int { return troubleFirst(a.summary, b.summary) })
	var got []string
	for _, d := range details {
		got = append(got, d.Reason+": "+append(d.Next, advice{})[0].Command)
	}
	NewWithT(t).Expect(got).To(Equal([]string{
		"InvalidPath: kubectl edit tfws g -n shop", "StateLocked: loam unlock e -n shop", "ApplyFailed: loam logs f -n shop",
		"AwaitingApproval: loam approve d -n shop", "DriftDetected: loam show c -n shop", "Unseen: loam doctor", "Ready: ",
	}))
}

func TestAGraphDrawsDiamondsCyclesAndMissingWorkspacesOnce(t *testing.T) {
	g := graphOf([]workspace{
		applied("net"), applied("db", "net"), applied("app", "db", "net"), applied("lost", "gone"), applied("x", "y"), applied("y", "x"),
	})
	NewWithT(t).Expect(g.draw(term.Style{}, "shop/")).To(Equal(`gone  (not listed)
└─ lost  Ready
net  Ready
├─ app  Ready
└─ db  Ready
   └─ app  (see above)
x  Ready
└─ y  Ready
   └─ x  (see above)
`))
	NewWithT(t).Expect(g.around("shop/db")).To(And(HaveLen(3), HaveKey("shop/net"), HaveKey("shop/app")))
}

func TestAHoldAndAnUnmergedCommitShow(t *testing.T) {
	const url = "https://git.example.com/acme/infra/pull/7"
	g := NewWithT(t)
	done, waits, failed := applied("a"), in("b", conditions.Waiting, v1alpha1.ReasonHeld), in("c", conditions.Stalled, "ApplyFailed")
	for _, ws := range []*workspace{&done, &waits, &failed} {
		ws.Status.Hold = &v1alpha1.Hold{PullRequest: v1alpha1.PullRequestReference{Name: "infra-7", URL: url}}
	}
	done.Status.LastApplied = &v1alpha1.AppliedRun{Commit: "3f9c2a7", Unmerged: true, Time: metav1.Now()}
	failed.Status.LastFailure = &v1alpha1.FailedRun{Failure: v1alpha1.Failure{Reason: "ApplyFailed"}}

	g.Expect(describe(&done).text(term.Style{})).To(MatchRegexp(`(?s)Ready,Held\n.*commit 3f9c2a7 \(unmerged\), .*Held by +` + url))
	g.Expect(summarise(&done).remark()).To(Equal("held by " + url))
	g.Expect(summarise(&waits).state()).To(Equal("HeldByPullRequest"))
	toTheRequest := HaveField("Command", "kubectl get tfpr infra-7")
	g.Expect(describe(&waits).Next).To(HaveExactElements(toTheRequest))
	g.Expect(describe(&failed).Next).To(HaveExactElements(HaveField("Command", "loam logs c -n shop"), toTheRequest))
}

func TestHistoryNamesAPullRequestAndItsOwnCommit(t *testing.T) {
	r := &run{
		Spec: v1alpha1.RunSpec{PullRequest: &v1alpha1.RunPullRequest{Name: "infra-7", PullRequestCode: v1alpha1.PullRequestCode{Head: "pushed"}}},
	}
	r.Status.Inputs = &v1alpha1.RunInputs{Commit: "merged"}
	NewWithT(t).Expect(recordOf(r)).
		To(And(HaveField("Cause", "pull request infra-7"), HaveField("PullRequest", "infra-7"), HaveField("Commit", "pushed")))
}

func TestTheListSaysThatAWaitingPlanIsCut(t *testing.T) {
	ws := in("a", conditions.Waiting, v1alpha1.ReasonAwaitingApproval)
	ws.Status.PendingPlan = &v1alpha1.PendingPlan{ID: "3f9c2a71d0b4", Cut: true}
	NewWithT(t).Expect(summarise(&ws).remark()).To(ContainSubstring("its text is cut"))
}
