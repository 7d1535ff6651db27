//go:build cluster

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestAPullRequestPlansExactlyWhatItChangesAsMergedWithItsBase(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		zone := func(name string) string { return fmt.Sprintf("locals {\n  zone = %q\n}\n", name) }
		w := NewForgeWorld(t, kind, Files{
			"README.md": "first", "shared/main.tf": ConstantModule("old"), "other/main.tf": ConstantModule("other"),
			"db/main.tf":  ModuleCall("shared", "../shared"),
			"app/main.tf": ModuleCall("shared", "../shared") + ValueModule(`"${module.shared.value} in ${local.zone}"`), "app/zone.tf": zone("west"),
		}, WithoutWebhooks)
		app, db, other := w.Workspace("app", Polled), w.Workspace("db"), w.Workspace("other")
		appBefore := app.WaitReady()
		dbBefore := db.WaitReady()
		other.WaitReady()

		pr := w.Open("change", Files{"shared/main.tf": ConstantModule("new")})
		first := pr.WaitPlanned()
		w.Expect(first).To(And(HaveLen(2), HaveKey("app"), HaveKey("db")))
		w.Expect(pr.Runs()).To(And(HaveLen(2), HaveEach(HaveField("Spec.Operation", v1alpha1.OperationPlan))))
		w.WaitStatus(pr.Head, PlanStatus, StatusSuccess)
		w.Expect(w.Statuses(pr.Head, PlanStatus)[0].State).To(Equal(StatusPending))
		comment := pr.WaitComment(app.Key(), db.Key(), "new in west")
		w.Expect(comment.Text).NotTo(ContainSubstring(other.Key()))
		w.Expect(app.Status()).To(Equal(appBefore))

		pr.Push(Files{"README.md": "second"})
		w.WaitStatus(pr.Head, PlanStatus, StatusSuccess)
		w.Expect(pr.WaitPlanned()).To(Equal(first))

		app.WaitApplied(w.PushMain(Files{"app/zone.tf": zone("east")}))
		pr.WaitComment("new in east")
		app.ExpectValue("old in east")

		moved := pr.WaitPlanned()
		pr.Push(Files{"app/more.tf": ReplacedResource("more", "1")})
		last := pr.WaitPlannedAgain(app, moved)
		w.Expect(last["db"]).To(Equal(first["db"]))
		w.Eventually(pr.Runs).Should(ConsistOf(HaveField("Name", last["app"]), HaveField("Name", last["db"])))
		w.Expect(pr.WaitComment("terraform_data.more", "new in east").ID).To(Equal(comment.ID))

		w.PushMain(Files{"README.md": "third"})
		w.Expect(w.WaitStatus(pr.Head, PlanStatus, StatusFailure)).To(ContainSubstring("conflict"))
		pr.WaitComment("README.md")

		pr.End(control.Close)
		pr.WaitGone()
		pr.WaitComment("Closed")
		w.Expect(Ready(db.Status())).To(Equal(Ready(dbBefore)))
		w.Expect(db.Status().State).To(Equal(dbBefore.State))
		w.ExpectRuns(1, db, other)

		harmless := w.Open("words", Files{"README.md": "fourth"})
		w.WaitStatus(harmless.Head, PlanStatus, StatusSuccess)
		w.Expect(harmless.OwnComments()).To(BeEmpty())
		w.Expect(harmless.Runs()).To(BeEmpty())
	})
}

func TestAPushOrACloseStopsAPullRequestsUnfinishedPlan(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"))
		ws := w.Workspace("app")
		ws.WaitReady()
		w.Eventually(ws.Jobs).Should(BeEmpty())
		w.EditEnvironment(w.LocalEnv, withoutANode)

		pr := w.Open("change", ValueFolder("app", "new"))
		w.Eventually(ws.Jobs).Should(HaveLen(1))
		superseded := ws.Jobs()[0]
		pr.Push(ValueFolder("app", "newer"))
		w.Eventually(pr.Runs).Should(ConsistOf(HaveField("Spec.PullRequest.Head", pr.Head)))
		w.Eventually(ws.Jobs).Should(ConsistOf(HaveField("UID", Not(Equal(superseded.UID)))))

		pr.End(control.Close)
		pr.WaitGone()
		w.Eventually(ws.Jobs).Should(BeEmpty())
		w.Expect(ws.Status()).To(Satisfy(IsReady))
	})
}

func TestAPullRequestsPlanHasOnlyThePlanRoleAndNeitherWritesNorLocksTheState(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"))
		ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev", w.UseForge)))
		before := ws.WaitReady()
		bucket := w.Account(StateAccount)
		stored, err := bucket.Object(before.State.Location)
		w.Must(err)

		opened := time.Now()
		w.Open("change", ValueFolder("app", "new")).WaitComment(`"old" -> "new"`)
		calls := func(service string) []control.AWSCall {
			return w.AWSCalls(func(call control.AWSCall) bool { return call.Service == service && call.Time.After(opened) })
		}
		plan, state := string(RoleARN(DevAccount, "terraform-plan")), string(RoleARN(StateAccount, "terraform-state"))
		var stateSessions []control.AWSCall
		for _, call := range calls("sts") {
			if w.Expect(call.TargetRole).To(BeElementOf("", plan, state)); call.TargetRole == state {
				stateSessions = append(stateSessions, call)
			}
		}
		w.Expect(calls("sts")).To(ContainElement(HaveField("TargetRole", plan)))
		w.Expect(stateSessions).NotTo(BeEmpty())
		w.Expect(w.Writable(stateSessions)).To(BeEmpty())
		w.Expect(calls("s3")).To(HaveEach(And(
			HaveField("Method", BeElementOf(http.MethodGet, http.MethodHead)), HaveField("Key", Not(HaveSuffix(".tflock"))))))
		w.Expect(bucket.Object(before.State.Location)).To(Equal(stored))
		w.Expect(ws.Status()).To(Equal(before))
	})
}

func TestAForkOrANonWritersPullRequestRunsNothingUntilAWriterAsks(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := NewForgeWorld(t, kind, ValueFolder("app", "old"))
		w.Workspace("app").WaitReady()
		fork := w.Repository("org/fork", nil)
		expectUntrusted := func(pr *PullRequest) {
			t.Helper()
			w.Expect(w.WaitStatus(pr.Head, PlanStatus, StatusPending)).To(ContainSubstring("write access"))
			pr.WaitComment(pr.Head[:12], "loam plan")
			w.Expect(pr.Record().Status.Trusted).To(BeFalse())
			w.Eventually(pr.Runs).Should(BeEmpty())
		}
		expectUntrusted(w.OpenAs(Reader, w.Repo, "by-a-reader", ValueFolder("app", "read")))
		expectUntrusted(w.OpenAs(Author, fork, "by-a-writer", ValueFolder("app", "written")))
		pr := w.OpenAs(Stranger, fork, "idea", ValueFolder("app", "harmless"))
		expectUntrusted(pr)

		for _, login := range []string{Stranger, Reader} {
			w.Expect(pr.Ask(login, "loam plan")).To(And(ContainSubstring(login), ContainSubstring("refused")))
		}
		w.Expect(pr.Record().Status.Runs).To(BeZero())
		w.Expect(pr.Ask(Maintainer, "loam plan")).To(ContainSubstring("accepted"))
		pr.WaitComment(`"old" -> "harmless"`)
		w.WaitStatus(pr.Head, PlanStatus, StatusSuccess)

		read := pr.Head
		pr.Push(ValueFolder("app", "unread"))
		expectUntrusted(pr)
		w.Expect(pr.Ask(Maintainer, "loam plan "+read)).To(ContainSubstring("refused"))
		w.Expect(pr.Record().Status.Runs).To(BeEquivalentTo(1))
		w.Expect(pr.Ask(Maintainer, "loam plan "+pr.Head)).To(ContainSubstring("accepted"))
		pr.WaitComment(`"old" -> "unread"`)
	})
}

// unruly is text for a plan that tries to end its block, mention people and act on the request.
const unruly = "first\n```\n@everyone\n/merge\n```\n</details>\n/close\n~~~\n"

var fencedBlock = regexp.MustCompile("(?ms)^```.*?^ {0,3}```+ *$|`[^`\n]+`")

func TestAPullRequestsCommentPutsTheGravestFirstAndIsSafeAndSmallEnough(t *testing.T) {
	OnBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		secret := Canary()
		withPassword := VariableBlock("password", "string")
		w := NewForgeWorld(t, kind, Files{
			"adds/main.tf":    withPassword,
			"removes/main.tf": ReplacedResource("old", "1") + ReplacedResource("db", `"zone-a"`),
		})
		w.Secret("values", Data{"password": secret})
		w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) {
			e.Policies = []v1alpha1.Policy{{
				Name: "keep-things", Action: v1alpha1.PolicyDeny, When: "changes.exists(c, 'delete' in c.actions)", Message: "ask @platform",
			}}
		})
		second := w.Environment("second", "local", w.UseForge, policy(v1alpha1.PolicyRequireApproval, "changes.size() > 2"))
		adds := w.Workspace("adds", InEnvironment(second), VariablesFrom(v1alpha1.VariableSource{SecretRef: LocalRef("values")}))
		removes := w.AppliedBeforeMerge("removes")
		adds.WaitReady()

		pr := w.Open("change", Files{
			"removes/main.tf": ReplacedResource("db", `"zone-b"`),
			"adds/main.tf": withPassword + ReplacedResource("a_password", "var.password") + ReplacedResource("b_unruly", fmt.Sprintf("%q", unruly)) +
				ReplacedResource("c_long", `[for i in range(1000) : format("%0300d", i)]`),
		})
		pr.WaitPlanned()
		comment := pr.WaitComment("keep-things", "house-rule", second, "<details>", "@everyone", "cut short")
		w.Expect(comment.Text).To(MatchRegexp(`(?s)\| .%s. \|[^\n]* 1 \| 0 \| \*\*2\*\* \|.*\| .%s. \|[^\n]* 3 \| 0 \| 0 \|`,
			removes.Key(), adds.Key()))
		beforePlans, _, _ := strings.Cut(comment.Text, "<details>")
		w.Expect(beforePlans).To(And(MatchRegexp(`Deletes.*terraform_data.old`), MatchRegexp(`Replaces.*terraform_data.db`)))
		w.Expect(utf8.RuneCountInString(comment.Text)).To(BeNumerically(">", 30_000), "the room is used")
		w.Expect(comment.QuickActions).To(BeEmpty())
		outsideCode := fencedBlock.ReplaceAllString(comment.Text, "")
		w.Expect(outsideCode).NotTo(MatchRegexp("@|/merge|/close|`"))
		w.Expect(strings.Count(outsideCode, "</details>")).To(Equal(2))
		w.Expect(strings.Contains(comment.Text, secret)).To(BeFalse(), "the comment has the secret")
		w.Expect(w.WaitStatus(pr.Head, PlanStatus, StatusFailure)).To(ContainSubstring("policy"))

		pr.Review(Maintainer, control.Approve)
		w.Expect(pr.Ask(Author, "loam apply")).To(And(ContainSubstring("refused"), ContainSubstring("policy")))
		w.Expect(removes.Status().Hold).To(BeNil())

		w.Must(w.Forge.DeleteComment(w.Ctx, comment.ID))
		pr.Push(Files{"adds/main.tf": withPassword + ValueModule("tonumber(var.password)")})
		failed := pr.WaitComment("plan failed", "cannot convert", "keep-things")
		w.Expect(failed.Text).NotTo(ContainSubstring(secret))
		w.WaitStatus(pr.Head, PlanStatus, StatusFailure)
		w.Expect(adds.Status()).To(Satisfy(IsReady))
		w.ExpectHidden(secret, w.Forge.Token)
		w.Expect(w.Calls()).NotTo(ContainElement(HaveField("Status", BeElementOf(http.StatusBadRequest, http.StatusUnprocessableEntity))))
	})
}
