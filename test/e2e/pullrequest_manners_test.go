//go:build cluster

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// expectLimitKept fails if a call is made between the first that the limit stops and its end. Those under way by then are excused.
func expectLimitKept(w *ForgeWorld, limit control.ForgeLimit) {
	w.T.Helper()
	var stopped []control.ForgeCall
	// On a loaded machine a limit may pass between two polls.
	for len(stopped) == 0 {
		start := time.Now()
		end, err := w.Forge.Limit(w.Ctx, limit)
		w.Must(err)
		w.Eventually(func() []control.ForgeCall { return w.CallsSince(end) }).Should(ContainElement(HaveField("Status", http.StatusNotModified)))
		stopped = slices.DeleteFunc(w.CallsSince(start), func(call control.ForgeCall) bool { return call.Status < http.StatusBadRequest })
	}
	// The poll and the one request that is open may each have had a call under way.
	w.Expect(len(stopped)).To(BeNumerically("<=", 2), "%s", ListCalls(stopped))
	w.Eventually(w.ForgeReady).Should(HaveField("Status", metav1.ConditionTrue))
}

func TestPollingForPullRequestsPagesAsksConditionallyKeepsLimitsAndOutlastsAnOutage(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"), WithoutWebhooks, func(s *ForgeSettings) { s.MaxPageSize = 2 })
		var requests []*PullRequest
		for i := range 5 {
			content := Files{"README.md": fmt.Sprint(i)}
			if i == 2 {
				content = ValueFolder("app", "new")
			}
			requests = append(requests, w.Open(fmt.Sprint("change-", i), content))
		}
		pr := requests[2]
		for range 4 {
			pr.Comment(Colleague, "Some thoughts.")
		}
		ws := w.Workspace("app", Polled)
		ws.WaitReady()
		for _, request := range requests {
			if w.WaitStatus(request.Head, PlanStatus, StatusSuccess); request != pr {
				request.End(control.Close)
			}
		}
		w.Expect(pr.Ask(Author, "loam unlock")).To(ContainSubstring("holds no workspace"))
		pr.WaitComment("holds no workspace")
		w.Eventually(w.Records).Should(HaveLen(1))

		w.Eventually(func() []control.ForgeCall {
			calls := w.Calls()
			return calls[len(calls)-10:]
		}).Should(HaveEach(HaveField("Status", http.StatusNotModified)), "at rest, every call is conditional")

		expectLimitKept(w, control.ForgeLimit{For: 4 * time.Second})
		expectLimitKept(w, control.ForgeLimit{For: 4 * time.Second, Secondary: true})

		w.Must(w.Forge.SetFault(w.Ctx, control.ForgeFault{Status: http.StatusBadGateway}))
		w.Eventually(w.ForgeReady).Should(And(HaveField("Status", metav1.ConditionFalse), HaveField("Reason", string(problem.ForgeUnavailable))))
		edited := pr.Comment(Maintainer, "Looks good.")
		ws.WaitApplied(w.PushMain(Files{"app/more.tf": OutputBlock("more", "1")}))
		w.Expect(w.EnvironmentCondition(v1alpha1.ConditionReady).Status).To(Equal(metav1.ConditionTrue))
		w.Eventually(pr.Record).Should(HaveField("Status.ForgeFailure", Not(BeNil())))
		// Anybody with write access can edit anybody's comment.
		w.Eventually(time.Now).Should(BeTemporally(">", time.Now().Add(time.Second)))
		w.Must(w.Forge.EditComment(w.Ctx, edited, "loam plan"))

		w.Must(w.Forge.SetFault(w.Ctx, control.ForgeFault{}))
		w.Eventually(w.ForgeReady).Should(HaveField("Status", metav1.ConditionTrue))
		recovered := pr.Wait("the forge", func(s PullRequestStatus) bool { return s.ForgeFailure == nil && s.LastComment >= edited })
		w.Expect(recovered.Answer).To(ContainSubstring("refused: the comment was edited"))
		pr.WaitPlanned()
		pr.WaitComment(`"old" -> "new"`)
	})
}

func TestARestartedManagerKeepsAPullRequestsCommentPlanAndHold(t *testing.T) {
	var worlds []*ForgeWorld
	for _, kind := range ForgeKinds {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"), WithoutWebhooks)
		w.EditRules(func(r *requestRules) { r.ApplyBeforeMerge = true })
		w.Workspace("app", BeforeMerge)
		worlds = append(worlds, w)
	}
	app := func(w *ForgeWorld) *Workspace { return &Workspace{World: w.World, Name: "app"} }
	var requests []*PullRequest
	for _, w := range worlds {
		app(w).WaitReady()
		// The comment is posted, but Loam never hears so.
		w.Must(w.Forge.SetFault(w.Ctx, control.ForgeFault{
			Status: http.StatusBadGateway, Method: http.MethodPost, PathContains: "/1/", AfterEffect: true,
		}))
		requests = append(requests, w.Open("change", ValueFolder("app", "new")))
	}
	for _, pr := range requests {
		pr.WaitComment()
		pr.Must(pr.Forge.SetFault(pr.Ctx, control.ForgeFault{}))
		pr.Apply()
	}
	comments := map[*PullRequest]int64{}
	for _, pr := range requests {
		pr.WaitStatus(pr.Head, ApplyStatus, StatusSuccess)
		comments[pr] = pr.WaitComment("applied").ID
	}

	requests[0].RestartManager(func() {
		for _, pr := range requests {
			pr.Comment(Colleague, "loam apply")
		}
	})
	for _, pr := range requests {
		pr.Expect(pr.WaitComment(Colleague, "applied already").ID).To(Equal(comments[pr]))
		pr.Expect(pr.Record().Status.Runs).To(BeEquivalentTo(1))
		pr.ExpectHolds(app(pr.ForgeWorld))
		pr.Expect(app(pr.ForgeWorld).WaitApplied(pr.Head).RunNumber).To(BeEquivalentTo(2))
	}
}

func TestAPullRequestThatTouches3Of600WorkspacesMakes3RunsAndUnder20Calls(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		const all = 600
		touched, content, change := []string{"w007", "w300", "w599"}, Files{}, Files{}
		name := func(i int) string { return fmt.Sprintf("w%03d", i) }
		for i := range all {
			content[name(i)+"/main.tf"] = ConstantModule(name(i))
		}
		w := NewForgeWorld(t, kind, content)
		for i := range all {
			// A suspended workspace runs no Job. It is still compared with the request, and would be listed in its status.
			w.Workspace(name(i), suspended(!slices.Contains(touched, name(i))))
		}
		for _, name := range touched {
			(&Workspace{World: w.World, Name: name}).WaitReady()
			change[name+"/main.tf"] = ValueModule("1")
		}

		opened := time.Now()
		pr := w.Open("change", change)
		w.WaitStatus(pr.Head, PlanStatus, StatusSuccess)
		took := time.Since(opened)
		calls := w.CallsSince(opened)
		t.Logf("%d calls to %s and %s from the push to the last status:\n%s",
			len(calls), kind, took.Round(100*time.Millisecond), ListCalls(calls))
		w.Expect(len(calls)).To(BeNumerically("<", 20))
		w.Expect(pr.WaitPlanned()).To(HaveLen(len(touched)))
		w.Expect(pr.Record().Status.Runs).To(BeEquivalentTo(len(touched)))
		w.Expect(pr.Runs()).To(WithTransform(func(runs []v1alpha1.TerraformRun) (names []string) {
			for _, run := range runs {
				names = append(names, run.Spec.Workspace)
			}
			return names
		}, ConsistOf(touched)))
	})
}
