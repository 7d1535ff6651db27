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
	"github.com/loam-operator/loam/test/testbed/control"
)

func (w *forgeWorld) environmentCondition(kind string) metav1.Condition {
	w.t.Helper()
	env, err := get[v1alpha1.TerraformEnvironment](w.world, w.local)
	w.must(err)
	return condition(env.Status.Conditions, kind)
}

func (w *forgeWorld) forgeReady() metav1.Condition {
	return w.environmentCondition(v1alpha1.ConditionForgeReady)
}

// expectLimitKept fails if a call is made between the first that the limit stops and its end. Those under way by then are excused.
func (w *forgeWorld) expectLimitKept(limit control.ForgeLimit) {
	w.t.Helper()
	var stopped []control.ForgeCall
	// On a loaded machine a limit may pass between two polls.
	for len(stopped) == 0 {
		start := time.Now()
		end, err := w.forge.Limit(w.ctx, limit)
		w.must(err)
		w.Eventually(func() []control.ForgeCall { return w.callsSince(end) }).Should(ContainElement(HaveField("Status", http.StatusNotModified)))
		stopped = slices.DeleteFunc(w.callsSince(start), func(call control.ForgeCall) bool { return call.Status < http.StatusBadRequest })
	}
	// The poll and the one request that is open may each have had a call under way.
	w.Expect(len(stopped)).To(BeNumerically("<=", 2), "%s", listCalls(stopped))
	w.Eventually(w.forgeReady).Should(HaveField("Status", metav1.ConditionTrue))
}

func TestPollingForPullRequestsPagesAsksConditionallyKeepsLimitsAndOutlastsAnOutage(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"), withoutWebhooks, func(s *forgeSettings) { s.MaxPageSize = 2 })
		var requests []*pullRequest
		for i := range 5 {
			content := files{"README.md": fmt.Sprint(i)}
			if i == 2 {
				content = holding("app", "new")
			}
			requests = append(requests, w.open(fmt.Sprint("change-", i), content))
		}
		pr := requests[2]
		for range 4 {
			pr.say(colleague, "Some thoughts.")
		}
		ws := w.workspace("app", polled)
		ws.waitReady()
		for _, request := range requests {
			if w.waitStatus(request.head, planStatus, statusSuccess); request != pr {
				request.end(control.Close)
			}
		}
		w.Expect(pr.ask(author, "loam unlock")).To(ContainSubstring("holds no workspace"))
		pr.waitComment("holds no workspace")
		w.Eventually(w.records).Should(HaveLen(1))

		w.Eventually(func() []control.ForgeCall {
			calls := w.calls()
			return calls[len(calls)-10:]
		}).Should(HaveEach(HaveField("Status", http.StatusNotModified)), "at rest, every call is conditional")

		w.expectLimitKept(control.ForgeLimit{For: 4 * time.Second})
		w.expectLimitKept(control.ForgeLimit{For: 4 * time.Second, Secondary: true})

		w.must(w.forge.SetFault(w.ctx, control.ForgeFault{Status: http.StatusBadGateway}))
		w.Eventually(w.forgeReady).Should(And(HaveField("Status", metav1.ConditionFalse), HaveField("Reason", string(problem.ForgeUnavailable))))
		edited := pr.say(maintainer, "Looks good.")
		ws.waitApplied(w.pushMain(files{"app/more.tf": output("more", "1")}))
		w.Expect(w.environmentCondition(v1alpha1.ConditionReady).Status).To(Equal(metav1.ConditionTrue))
		w.Eventually(pr.record).Should(HaveField("Status.ForgeFailure", Not(BeNil())))
		// Anybody with write access can edit anybody's comment.
		w.Eventually(time.Now).Should(BeTemporally(">", time.Now().Add(time.Second)))
		w.must(w.forge.EditComment(w.ctx, edited, "loam plan"))

		w.must(w.forge.SetFault(w.ctx, control.ForgeFault{}))
		w.Eventually(w.forgeReady).Should(HaveField("Status", metav1.ConditionTrue))
		recovered := pr.wait("the forge", func(s requestStatus) bool { return s.ForgeFailure == nil && s.LastComment >= edited })
		w.Expect(recovered.Answer).To(ContainSubstring("refused: the comment was edited"))
		pr.waitPlanned()
		pr.waitComment(`"old" -> "new"`)
	})
}

func TestARestartedManagerKeepsAPullRequestsCommentPlanAndHold(t *testing.T) {
	var worlds []*forgeWorld
	for _, kind := range forgeKinds {
		w := newForgeWorld(t, kind, holding("app", "old"), withoutWebhooks)
		w.editRules(func(r *requestRules) { r.ApplyBeforeMerge = true })
		w.workspace("app", beforeMerge)
		worlds = append(worlds, w)
	}
	app := func(w *forgeWorld) *workspace { return &workspace{w.world, "app"} }
	var requests []*pullRequest
	for _, w := range worlds {
		app(w).waitReady()
		// The comment is posted, but Loam never hears so.
		w.must(w.forge.SetFault(w.ctx, control.ForgeFault{Status: http.StatusBadGateway, Method: http.MethodPost, PathContains: "/1/", AfterEffect: true}))
		requests = append(requests, w.open("change", holding("app", "new")))
	}
	for _, pr := range requests {
		pr.waitComment()
		pr.must(pr.forge.SetFault(pr.ctx, control.ForgeFault{}))
		pr.apply()
	}
	comments := map[*pullRequest]int64{}
	for _, pr := range requests {
		pr.waitStatus(pr.head, applyStatus, statusSuccess)
		comments[pr] = pr.waitComment("applied").ID
	}

	requests[0].restartManager(func() {
		for _, pr := range requests {
			pr.say(colleague, "loam apply")
		}
	})
	for _, pr := range requests {
		pr.Expect(pr.waitComment(colleague, "applied already").ID).To(Equal(comments[pr]))
		pr.Expect(pr.record().Status.Runs).To(BeEquivalentTo(1))
		pr.expectHolds(app(pr.forgeWorld))
		pr.Expect(app(pr.forgeWorld).waitApplied(pr.head).RunNumber).To(BeEquivalentTo(2))
	}
}

func TestAPullRequestThatTouches3Of600WorkspacesMakes3RunsAndUnder20Calls(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		const all = 600
		touched, content, change := []string{"w007", "w300", "w599"}, files{}, files{}
		name := func(i int) string { return fmt.Sprintf("w%03d", i) }
		for i := range all {
			content[name(i)+"/main.tf"] = constant(name(i))
		}
		w := newForgeWorld(t, kind, content)
		for i := range all {
			// A suspended workspace runs no Job. It is still compared with the request, and would be listed in its status.
			w.workspace(name(i), suspended(!slices.Contains(touched, name(i))))
		}
		for _, name := range touched {
			(&workspace{w.world, name}).waitReady()
			change[name+"/main.tf"] = storing("1")
		}

		opened := time.Now()
		pr := w.open("change", change)
		w.waitStatus(pr.head, planStatus, statusSuccess)
		took, calls := time.Since(opened), w.callsSince(opened)
		t.Logf("%d calls to %s and %s from the push to the last status:\n%s", len(calls), kind, took.Round(100*time.Millisecond), listCalls(calls))
		w.Expect(len(calls)).To(BeNumerically("<", 20))
		w.Expect(pr.waitPlanned()).To(HaveLen(len(touched)))
		w.Expect(pr.record().Status.Runs).To(BeEquivalentTo(len(touched)))
		w.Expect(pr.runs()).To(WithTransform(func(runs []v1alpha1.TerraformRun) (names []string) {
			for _, run := range runs {
				names = append(names, run.Spec.Workspace)
			}
			return names
		}, ConsistOf(touched)))
	})
}
