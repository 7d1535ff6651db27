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
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestAPullRequestPlansExactlyWhatItChangesAsMergedWithItsBase(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		zone := func(name string) string { return fmt.Sprintf("locals {\n  zone = %q\n}\n", name) }
		w := newForgeWorld(t, kind, files{
			"README.md": "first", "shared/main.tf": constant("old"), "other/main.tf": constant("other"),
			"db/main.tf":  calling("shared", "../shared"),
			"app/main.tf": calling("shared", "../shared") + storing(`"${module.shared.value} in ${local.zone}"`), "app/zone.tf": zone("west"),
		}, withoutWebhooks)
		app, db, other := w.workspace("app", polled), w.workspace("db"), w.workspace("other")
		appBefore, dbBefore := app.waitReady(), db.waitReady()
		other.waitReady()

		pr := w.open("change", files{"shared/main.tf": constant("new")})
		first := pr.waitPlanned()
		w.Expect(first).To(And(HaveLen(2), HaveKey("app"), HaveKey("db")))
		w.Expect(pr.runs()).To(And(HaveLen(2), HaveEach(HaveField("Spec.Operation", v1alpha1.OperationPlan))))
		w.waitStatus(pr.head, planStatus, statusSuccess)
		w.Expect(w.statuses(pr.head, planStatus)[0].State).To(Equal(statusPending))
		comment := pr.waitComment(app.key(), db.key(), "new in west")
		w.Expect(comment.Text).NotTo(ContainSubstring(other.key()))
		w.Expect(app.status()).To(Equal(appBefore))

		pr.push(files{"README.md": "second"})
		w.waitStatus(pr.head, planStatus, statusSuccess)
		w.Expect(pr.waitPlanned()).To(Equal(first))

		app.waitApplied(w.pushMain(files{"app/zone.tf": zone("east")}))
		pr.waitComment("new in east")
		app.expectValue("old in east")

		moved := pr.waitPlanned()
		pr.push(files{"app/more.tf": replacing("more", "1")})
		last := pr.waitPlannedAgain(app, moved)
		w.Expect(last["db"]).To(Equal(first["db"]))
		w.Eventually(pr.runs).Should(ConsistOf(HaveField("Name", last["app"]), HaveField("Name", last["db"])))
		w.Expect(pr.waitComment("terraform_data.more", "new in east").ID).To(Equal(comment.ID))

		w.pushMain(files{"README.md": "third"})
		w.Expect(w.waitStatus(pr.head, planStatus, statusFailure)).To(ContainSubstring("conflict"))
		pr.waitComment("README.md")

		pr.end(control.Close)
		pr.waitGone()
		pr.waitComment("Closed")
		w.Expect(ready(db.status())).To(Equal(ready(dbBefore)))
		w.Expect(db.status().State).To(Equal(dbBefore.State))
		w.expectRuns(1, db, other)

		harmless := w.open("words", files{"README.md": "fourth"})
		w.waitStatus(harmless.head, planStatus, statusSuccess)
		w.Expect(harmless.ownComments()).To(BeEmpty())
		w.Expect(harmless.runs()).To(BeEmpty())
	})
}

func TestAPushOrACloseStopsAPullRequestsUnfinishedPlan(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"))
		ws := w.workspace("app")
		ws.waitReady()
		w.Eventually(ws.jobs).Should(BeEmpty())
		w.editEnvironment(w.local, withoutANode)

		pr := w.open("change", holding("app", "new"))
		w.Eventually(ws.jobs).Should(HaveLen(1))
		superseded := ws.jobs()[0]
		pr.push(holding("app", "newer"))
		w.Eventually(pr.runs).Should(ConsistOf(HaveField("Spec.PullRequest.Head", pr.head)))
		w.Eventually(ws.jobs).Should(ConsistOf(HaveField("UID", Not(Equal(superseded.UID)))))

		pr.end(control.Close)
		pr.waitGone()
		w.Eventually(ws.jobs).Should(BeEmpty())
		w.Expect(ws.status()).To(Satisfy(isReady))
	})
}

func TestAPullRequestsPlanHasOnlyThePlanRoleAndNeitherWritesNorLocksTheState(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"))
		ws := w.workspace("app", inEnvironment(w.environment("dev", "dev", w.namingTheForge)))
		before, bucket := ws.waitReady(), w.account(stateAccount)
		stored, err := bucket.object(before.State.Location)
		w.must(err)

		opened := time.Now()
		w.open("change", holding("app", "new")).waitComment(`"old" -> "new"`)
		calls := func(service string) []control.AWSCall {
			return w.awsCalls(func(call control.AWSCall) bool { return call.Service == service && call.Time.After(opened) })
		}
		plan, state := string(roleARN(devAccount, "terraform-plan")), string(roleARN(stateAccount, "terraform-state"))
		var stateSessions []control.AWSCall
		for _, call := range calls("sts") {
			if w.Expect(call.TargetRole).To(BeElementOf("", plan, state)); call.TargetRole == state {
				stateSessions = append(stateSessions, call)
			}
		}
		w.Expect(calls("sts")).To(ContainElement(HaveField("TargetRole", plan)))
		w.Expect(stateSessions).NotTo(BeEmpty())
		w.Expect(w.writable(stateSessions)).To(BeEmpty())
		w.Expect(calls("s3")).To(HaveEach(And(
			HaveField("Method", BeElementOf(http.MethodGet, http.MethodHead)), HaveField("Key", Not(HaveSuffix(".tflock"))))))
		w.Expect(bucket.object(before.State.Location)).To(Equal(stored))
		w.Expect(ws.status()).To(Equal(before))
	})
}

func TestAForkOrANonWritersPullRequestRunsNothingUntilAWriterAsks(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		w := newForgeWorld(t, kind, holding("app", "old"))
		w.workspace("app").waitReady()
		fork := w.repository("org/fork", nil)
		expectUntrusted := func(pr *pullRequest) {
			t.Helper()
			w.Expect(w.waitStatus(pr.head, planStatus, statusPending)).To(ContainSubstring("write access"))
			pr.waitComment(pr.head[:12], "loam plan")
			w.Expect(pr.record().Status.Trusted).To(BeFalse())
			w.Eventually(pr.runs).Should(BeEmpty())
		}
		expectUntrusted(w.openAs(reader, w.repo, "by-a-reader", holding("app", "read")))
		expectUntrusted(w.openAs(author, fork, "by-a-writer", holding("app", "written")))
		pr := w.openAs(stranger, fork, "idea", holding("app", "harmless"))
		expectUntrusted(pr)

		for _, login := range []string{stranger, reader} {
			w.Expect(pr.ask(login, "loam plan")).To(And(ContainSubstring(login), ContainSubstring("refused")))
		}
		w.Expect(pr.record().Status.Runs).To(BeZero())
		w.Expect(pr.ask(maintainer, "loam plan")).To(ContainSubstring("accepted"))
		pr.waitComment(`"old" -> "harmless"`)
		w.waitStatus(pr.head, planStatus, statusSuccess)

		read := pr.head
		pr.push(holding("app", "unread"))
		expectUntrusted(pr)
		w.Expect(pr.ask(maintainer, "loam plan "+read)).To(ContainSubstring("refused"))
		w.Expect(pr.record().Status.Runs).To(BeEquivalentTo(1))
		w.Expect(pr.ask(maintainer, "loam plan "+pr.head)).To(ContainSubstring("accepted"))
		pr.waitComment(`"old" -> "unread"`)
	})
}

// unruly is text for a plan that tries to end its block, mention people and act on the request.
const unruly = "first\n```\n@everyone\n/merge\n```\n</details>\n/close\n~~~\n"

var fencedBlock = regexp.MustCompile("(?ms)^```.*?^ {0,3}```+ *$|`[^`\n]+`")

func TestAPullRequestsCommentPutsTheGravestFirstAndIsSafeAndSmallEnough(t *testing.T) {
	onBothForges(t, func(t *testing.T, kind control.ForgeKind) {
		secret, withPassword := canary(), variable("password", "string")
		w := newForgeWorld(t, kind, files{"adds/main.tf": withPassword, "removes/main.tf": replacing("old", "1") + replacing("db", `"zone-a"`)})
		w.secret("values", data{"password": secret})
		w.editEnvironment(w.local, func(e *envSpec) {
			e.Policies = []v1alpha1.Policy{{Name: "keep-things", Action: v1alpha1.PolicyDeny, When: "changes.exists(c, 'delete' in c.actions)", Message: "ask @platform"}}
		})
		second := w.environment("second", "local", w.namingTheForge, policy(v1alpha1.PolicyRequireApproval, "changes.size() > 2"))
		adds := w.workspace("adds", inEnvironment(second), variablesFrom(v1alpha1.VariableSource{SecretRef: named("values")}))
		removes := w.appliedBeforeMerge("removes")
		adds.waitReady()

		pr := w.open("change", files{
			"removes/main.tf": replacing("db", `"zone-b"`),
			"adds/main.tf": withPassword + replacing("a_password", "var.password") + replacing("b_unruly", fmt.Sprintf("%q", unruly)) +
				replacing("c_long", `[for i in range(1000) : format("%0300d", i)]`),
		})
		pr.waitPlanned()
		comment := pr.waitComment("keep-things", "house-rule", second, "<details>", "@everyone", "cut short")
		w.Expect(comment.Text).To(MatchRegexp(`(?s)\| .%s. \|[^\n]* 1 \| 0 \| \*\*2\*\* \|.*\| .%s. \|[^\n]* 3 \| 0 \| 0 \|`, removes.key(), adds.key()))
		beforePlans, _, _ := strings.Cut(comment.Text, "<details>")
		w.Expect(beforePlans).To(And(MatchRegexp(`Deletes.*terraform_data.old`), MatchRegexp(`Replaces.*terraform_data.db`)))
		w.Expect(utf8.RuneCountInString(comment.Text)).To(BeNumerically(">", 30_000), "the room is used")
		w.Expect(comment.QuickActions).To(BeEmpty())
		outsideCode := fencedBlock.ReplaceAllString(comment.Text, "")
		w.Expect(outsideCode).NotTo(MatchRegexp("@|/merge|/close|`"))
		w.Expect(strings.Count(outsideCode, "</details>")).To(Equal(2))
		w.Expect(strings.Contains(comment.Text, secret)).To(BeFalse(), "the comment has the secret")
		w.Expect(w.waitStatus(pr.head, planStatus, statusFailure)).To(ContainSubstring("policy"))

		pr.review(maintainer, control.Approve)
		w.Expect(pr.ask(author, "loam apply")).To(And(ContainSubstring("refused"), ContainSubstring("policy")))
		w.Expect(removes.status().Hold).To(BeNil())

		w.must(w.forge.DeleteComment(w.ctx, comment.ID))
		pr.push(files{"adds/main.tf": withPassword + storing("tonumber(var.password)")})
		failed := pr.waitComment("plan failed", "cannot convert", "keep-things")
		w.Expect(failed.Text).NotTo(ContainSubstring(secret))
		w.waitStatus(pr.head, planStatus, statusFailure)
		w.Expect(adds.status()).To(Satisfy(isReady))
		w.expectHidden(secret, w.forge.Token)
		w.Expect(w.calls()).NotTo(ContainElement(HaveField("Status", BeElementOf(http.StatusBadRequest, http.StatusUnprocessableEntity))))
	})
}
