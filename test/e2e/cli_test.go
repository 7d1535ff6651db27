//go:build cluster

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

// transcript collects calls, as a terminal would show them, for one golden file.
type transcript struct {
	*World
	text strings.Builder
}

func (t *transcript) call(as []string, args ...string) {
	t.T.Helper()
	result := t.LoamAs(as, "", args...)
	fmt.Fprintf(&t.text, "$ loam %s\n%s%s[exit %d]\n\n", strings.Join(args, " "), result.Stdout, result.Stderr, result.Code)
}

func (t *transcript) admin(args ...string) {
	t.T.Helper()
	t.call(nil, args...)
}

func TestCLIReviewsApprovesAndRemembers(t *testing.T) {
	t.Parallel()
	password := Canary()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"one"`) + OutputBlock("ports", "[80, 443]") +
		fmt.Sprintf("output \"password\" {\n  value = %q\n  sensitive = true\n}\n", password)})
	// A drift check could fall into the history.
	ws := w.Workspace("app", ApproveAlways, func(s *Spec) { s.Drift.Action = v1alpha1.DriftIgnore })
	viewer := w.User("viewer").Flags()
	approver := w.User("approver").Flags()
	plan := ws.WaitPending(1, v1alpha1.ReasonAwaitingApproval)
	shown := &transcript{World: w}

	shown.call(viewer, "status", "app")
	shown.call(viewer, "show", "app")
	shown.call(viewer, "outputs", "app")
	shown.call(viewer, "approve", "app", "--plan", plan.ID)
	shown.call(approver, "approve", "app", "--plan", "000000000000")
	shown.call(approver, "approve", "app")
	w.Expect(w.LoamAs(approver, "no\n", "approve", "app")).To(HaveField("Code", 1))
	w.Expect(Get[v1alpha1.TerraformRun](w, plan.Name)).To(HaveField("Spec.Approval", BeNil()))

	w.Expect(w.LoamAs(approver, "yes\n", "approve", "app")).To(And(
		HaveField("Code", 0), HaveField("Stderr", ContainSubstring("Apply complete")),
		HaveField("Stdout", And(ContainSubstring("terraform_data.main will be created"), ContainSubstring("Run app-1 succeeded"))),
	))
	ws.WaitReady()
	shown.call(approver, "approve", "app", "--plan", plan.ID)
	shown.call(viewer, "history", "app")
	shown.call(viewer, "status", "app", "-o", "json")
	shown.call(viewer, "outputs", "app")
	shown.call(viewer, "outputs", "app", "value")
	shown.call(viewer, "outputs", "app", "-o", "json")
	shown.call(viewer, "outputs", "app", "password")
	shown.call(viewer, "outputs", "app", "--sensitive")
	w.Golden("review", shown.text.String())
	w.Expect(w.LoamOK("outputs", "app", "password", "--sensitive")).To(Equal(password + "\n"))
	w.Expect(w.LoamOK("logs", "app")).To(Equal(plan.Log()))
	w.Expect(w.LoamOK("logs", "app", "-f")).To(Equal(plan.Log()))
}

func TestCLISteersAFleetAndPutsTroubleFirst(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"network/main.tf": ValueModule("1"), "app/main.tf": ValueModule("2")})
	network := w.Workspace("network", ApproveAlways)
	shown := &transcript{World: w}
	app, typo := w.Workspace("app", DependsOn(network)), w.Workspace("typo")
	network.WaitPending(1, v1alpha1.ReasonAwaitingApproval)
	app.Wait("its upstream's plan", func(s Status) bool { return strings.Contains(Ready(s).Message, v1alpha1.ReasonAwaitingApproval) })
	typo.Wait("a stall", Stalled)

	shown.admin("status")
	shown.admin("status", "typo")
	shown.admin("status", "netwerk")
	shown.admin("graph")
	shown.admin("graph", "app", "-o", "json")
	w.Expect(w.LoamOK("status", "-A")).To(MatchRegexp(w.Namespace + " +network "))
	shown.admin("cancel", "network")
	network.WaitReason(problem.Cancelled)
	shown.admin("cancel", "network")
	shown.admin("unlock", "network")
	shown.admin("suspend", "network")
	shown.admin("reconcile", "network")
	network.WaitReason(v1alpha1.ReasonSuspended)
	shown.admin("status", "network")
	shown.admin("resume", "network")
	w.Golden("steer", shown.text.String())

	again := network.WaitPending(2, v1alpha1.ReasonAwaitingApproval)
	w.Expect(w.LoamOK("approve", "network", "--plan", again.ID)).To(HavePrefix("Run network-2 succeeded"))
}

func TestCLIFollowsALogAsTextAndFailsWithItsRun(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ScriptResource(`printf 'before\033]0;title\007after\n'; false`)})
	w.Workspace("app").Run(1).WaitPhase(v1alpha1.PhasePlanning, v1alpha1.PhaseApplying, v1alpha1.PhaseFailed)

	followed := w.Loam("logs", "app", "-f", "--run", "app-1")
	w.Expect(followed).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("ApplyFailed"))))
	w.Expect(followed.Stdout).To(MatchRegexp(`local-exec\): before.*after`))
	w.Expect(followed.Stdout + followed.Stderr).NotTo(MatchRegexp("[\x1b\a]"))
}

func TestCLIFreesALockAfterNamingItsHolder(t *testing.T) {
	t.Parallel()
	const lock = `{"ID": "7d3f0c1e-5b2a-4c69-8e47-90a1b2c3d4e5", "Who": "someone@laptop", "Created": "2020-01-01T00:00:00Z"}`
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	bucket, key := SplitLocation("s3://loam-demo-state/dev/" + w.Namespace + "/app.tfstate.tflock")
	w.Expect(w.Account(StateAccount).S3().PutObject(w.Ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(lock)})).
		NotTo(BeNil())
	ws := w.Workspace("app", w.InBucket())
	shown := &transcript{World: w}
	ws.WaitReason(problem.StateLocked)
	// Loam's retries would take the lock again.
	w.LoamOK("suspend", "app")

	shown.admin("unlock", "app")
	w.Golden("unlock", shown.text.String())
	w.Expect(ws.LockFile()).To(Equal(lock))
	w.Expect(w.LoamAs(nil, "yes\n", "unlock", "app")).To(And(HaveField("Code", 0), HaveField("Stdout", ContainSubstring("is freed"))))
	w.Expect(ws.LockFile()).To(BeEmpty())
}
