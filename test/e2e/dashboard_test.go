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
)

// withoutRouteOut starts a program in the cluster's network namespace. Unlike with inClusterNetwork, signals reach it.
var withoutRouteOut = []string{"nsenter", "--net=/run/netns/loam-demo", "--"}

// dashboard starts `loam ui` as the user, and returns its link.
func (w *world) dashboard(as user) string {
	w.t.Helper()
	argv := slices.Concat(withoutRouteOut, []string{"loam", "ui", "--namespace", w.namespace}, as.flags())
	command := exec.Command(argv[0], argv[1:]...)
	command.Stderr = w.t.Output()
	stdout, err := command.StdoutPipe()
	w.must(err)
	w.must(command.Start())
	w.t.Cleanup(func() {
		w.must(command.Process.Signal(os.Interrupt))
		w.must(command.Wait())
	})
	link, err := bufio.NewReader(stdout).ReadString('\n')
	w.must(err)
	w.Expect(link).To(HavePrefix("http://127.0.0.1:"))
	return strings.TrimSpace(link)
}

func TestTheDashboardShowsAPlanAsTextAndApprovesAndCancelsAsTheCaller(t *testing.T) {
	t.Parallel()
	const markup = "<img src=x onerror=alert(1)><b>bold</b>"
	w := newWorld(t, files{"app/main.tf": storing(`"` + markup + `"`), "web/main.tf": storing("1")})
	app := w.workspace("app", attended)
	web := w.workspace("web", attended, atPath("web"), func(s *spec) { s.DependsOn = []v1alpha1.WorkspaceReference{{Name: "app"}} })
	viewer, approver := w.user("viewer"), w.user("approver")
	tab := browser.Start(t, withoutRouteOut...)
	plan := app.waitPending(1, awaitingApproval)

	tab.Open(w.dashboard(viewer))
	tab.Await(".card.waiting", "Awaiting approval")
	tab.Click(".card.waiting")
	tab.Await("#text .add", markup)
	w.Expect(tab.Texts("#text img, #text b")).To(BeEmpty())
	tab.Click("#approve")
	tab.Click("#agree")
	tab.Await("#confirm [role=alert]", viewer.name+" lacks the verb patch on terraformruns.loam.dev")

	// From here on, only the keyboard.
	tab.Open(w.dashboard(approver))
	tab.Await("#summary", "2 workspaces in 2 services")
	tab.Press("g")
	tab.Await("#fleet svg .node", "web")
	w.Expect(tab.Texts("#fleet svg .edge")).To(HaveLen(1))
	tab.Press("g/" + plan.id)
	tab.Await("#summary", "1 workspace in 1 service")
	tab.Press(strings.Repeat(kb.Backspace, len(plan.id)) + kb.Enter + kb.Enter)
	tab.Await("#approve", "Approve")
	tab.Press("a")
	tab.Await("#confirm[open] h2", plan.id)
	tab.Press(kb.Tab + kb.Enter)

	record := plan.waitPhase(v1alpha1.PhaseSucceeded)
	w.Expect(record.Approval).To(Equal(&v1alpha1.Approval{Plan: v1alpha1.PlanID(plan.id), By: approver.name}))
	tab.Await("#text", "Apply complete!")
	tab.Await(".moments", "Succeeded")
	tab.Await(".steps", "apply")
	tab.Await(".card.ready", w.repo.head()[:7])

	next := web.waitPending(1, awaitingApproval)
	tab.Press(kb.Escape + kb.ArrowDown + kb.Enter)
	tab.Await("#plan-id", next.id)
	tab.Press("c")
	tab.Await("#confirm[open] h2", next.name)
	tab.Press(kb.Tab + kb.Enter)
	next.waitPhase(v1alpha1.PhaseCancelled)
	tab.Await("#phase", "Cancelled")
}

func TestANewCommitDoesNotSwapThePlanOnScreenAndALongPlanIsReadWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": storing(`"harmless"`)})
	app := w.workspace("app", attended, polled)
	tab := browser.Start(t, withoutRouteOut...)
	first := app.waitPending(1, awaitingApproval)
	tab.Open(w.dashboard(w.user("approver")))
	tab.Click(".card.waiting")
	tab.Await("#approve", "Approve")

	const hidden = "in-the-middle"
	filler := strings.Repeat(strings.Repeat("x", 999)+"\n", 500)
	w.repo.push(files{
		"app/long.txt": filler + hidden + "\n" + filler,
		"app/main.tf":  `resource "terraform_data" "main" { triggers_replace = file("long.txt") }` + "\n" + output("größe", "3"),
	})
	second := app.waitPending(2, awaitingApproval)
	tab.Await("#newer", "This plan is out of date")
	tab.Await("#plan-id", first.id)
	w.Expect(tab.Texts("#approve")).To(BeEmpty())

	w.Expect(second.message).To(ContainSubstring("its middle is cut; `loam show app -n " + w.namespace + " --run app-2` prints all"))
	w.Expect(w.loamOK("status")).To(ContainSubstring("its text is cut"))
	for _, command := range []string{"show", "approve"} {
		w.Expect(strings.Contains(w.loamAs(nil, "no\n", command, "app").Stdout, hidden)).To(BeTrue(), "loam %s prints the middle", command)
	}

	tab.Click("#show-newer")
	tab.Click("#show-whole")
	tab.Await("#text .block > span", hidden)
	tab.Click("#approve")
	tab.Click("#agree")
	second.waitPhase(v1alpha1.PhaseSucceeded)
	w.Expect(ready(app.waitReady()).Message).To(MatchRegexp("not in the Secret, whose keys .*: größe"))
	w.Expect(w.loamOK("outputs", "app", "größe")).To(Equal("3\n"))
}
