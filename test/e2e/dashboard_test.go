//go:build cluster

package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/browser"
	. "github.com/loam-operator/loam/test/harness"
)

// withoutRouteOut starts a program in the cluster's network namespace. Unlike with inClusterNetwork, signals reach it.
var withoutRouteOut = []string{"nsenter", "--net=/run/netns/loam-demo", "--"}

// startDashboard starts `loam ui` as the user, and returns its link.
func startDashboard(w *World, as User) string {
	w.T.Helper()
	argv := slices.Concat(withoutRouteOut, []string{"loam", "ui", "--namespace", w.Namespace}, as.Flags())
	command := exec.Command(argv[0], argv[1:]...)
	command.Stderr = w.T.Output()
	stdout, err := command.StdoutPipe()
	w.Must(err)
	w.Must(command.Start())
	w.T.Cleanup(func() {
		w.Must(command.Process.Signal(os.Interrupt))
		w.Must(command.Wait())
	})
	link, err := bufio.NewReader(stdout).ReadString('\n')
	w.Must(err)
	w.Expect(link).To(HavePrefix("http://127.0.0.1:"))
	return strings.TrimSpace(link)
}

func TestTheDashboardShowsAPlanAsTextAndApprovesAndCancelsAsTheCaller(t *testing.T) {
	t.Parallel()
	const markup = "<img src=x onerror=alert(1)><b>bold</b>"
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"` + markup + `"`), "web/main.tf": ValueModule("1")})
	app := w.Workspace("app", ApproveAlways)
	web := w.Workspace("web", ApproveAlways, AtPath("web"), func(s *Spec) { s.DependsOn = []v1alpha1.WorkspaceReference{{Name: "app"}} })
	viewer, approver := w.User("viewer"), w.User("approver")
	tab := browser.Start(t, withoutRouteOut...)
	plan := app.WaitPending(1, AwaitingApproval)

	tab.Open(startDashboard(w, viewer))
	tab.Await(".card.waiting", "Awaiting approval")
	tab.Click(".card.waiting")
	tab.Await("#text .add", markup)
	w.Expect(tab.Texts("#text img, #text b")).To(BeEmpty())
	tab.Click("#approve")
	tab.Click("#agree")
	tab.Await("#confirm [role=alert]", viewer.Name+" lacks the verb patch on terraformruns.loam.dev")

	// From here on, only the keyboard.
	tab.Open(startDashboard(w, approver))
	tab.Await("#summary", "2 workspaces in 2 services")
	tab.Press("g")
	tab.Await("#fleet svg .node", "web")
	w.Expect(tab.Texts("#fleet svg .edge")).To(HaveLen(1))
	tab.Press("g/" + plan.ID)
	tab.Await("#summary", "1 workspace in 1 service")
	tab.Press(strings.Repeat(kb.Backspace, len(plan.ID)) + kb.Enter + kb.Enter)
	tab.Await("#approve", "Approve")
	tab.Press("a")
	tab.Await("#confirm[open] h2", plan.ID)
	tab.Press(kb.Tab + kb.Enter)

	record := plan.WaitPhase(v1alpha1.PhaseSucceeded)
	w.Expect(record.Approval).To(Equal(&v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.ID), By: approver.Name}))
	tab.Await("#text", "Apply complete!")
	tab.Await(".moments", "Succeeded")
	tab.Await(".steps", "apply")
	tab.Await(".card.ready", w.Repo.Head()[:7])

	next := web.WaitPending(1, AwaitingApproval)
	tab.Press(kb.Escape + kb.ArrowDown + kb.Enter)
	tab.Await("#plan-id", next.ID)
	tab.Press("c")
	tab.Await("#confirm[open] h2", next.Name)
	tab.Press(kb.Tab + kb.Enter)
	next.WaitPhase(v1alpha1.PhaseCancelled)
	tab.Await("#phase", "Cancelled")
}

func TestANewCommitDoesNotSwapThePlanOnScreenAndALongPlanIsReadWhole(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"harmless"`)})
	app := w.Workspace("app", ApproveAlways, Polled)
	tab := browser.Start(t, withoutRouteOut...)
	first := app.WaitPending(1, AwaitingApproval)
	tab.Open(startDashboard(w, w.User("approver")))
	tab.Click(".card.waiting")
	tab.Await("#approve", "Approve")

	const hidden = "in-the-middle"
	filler := strings.Repeat(strings.Repeat("x", 999)+"\n", 500)
	w.Repo.Push(Files{
		"app/long.txt": filler + hidden + "\n" + filler,
		"app/main.tf":  `resource "terraform_data" "main" { triggers_replace = file("long.txt") }` + "\n" + OutputBlock("größe", "3"),
	})
	second := app.WaitPending(2, AwaitingApproval)
	tab.Await("#newer", "This plan is out of date")
	tab.Await("#plan-id", first.ID)
	w.Expect(tab.Texts("#approve")).To(BeEmpty())

	w.Expect(second.Message).To(ContainSubstring("its middle is cut; `loam show app -n " + w.Namespace + " --run app-2` prints all"))
	w.Expect(w.LoamOK("status")).To(ContainSubstring("its text is cut"))
	for _, command := range []string{"show", "approve"} {
		w.Expect(strings.Contains(w.LoamAs(nil, "no\n", command, "app").Stdout, hidden)).To(BeTrue(), "loam %s prints the middle", command)
	}

	tab.Click("#show-newer")
	tab.Click("#show-whole")
	tab.Await("#text .block > span", hidden)
	tab.Click("#approve")
	tab.Click("#agree")
	second.WaitPhase(v1alpha1.PhaseSucceeded)
	w.Expect(Ready(app.WaitReady()).Message).To(MatchRegexp("not in the Secret, whose keys .*: größe"))
	w.Expect(w.LoamOK("outputs", "app", "größe")).To(Equal("3\n"))
}
