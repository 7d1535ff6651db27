//go:build cluster

package e2e

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// withoutANode keeps each run in Planning, since its pod cannot be scheduled.
func withoutANode(e *EnvSpec) { e.Runner.NodeSelector = Data{"loam.dev/no-such-node": "true"} }

func TestGitOpsNothingIsHealthyBeforeTheManagerHasSeenIt(t *testing.T) {
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	edited, asked := w.Workspace("edited", AtPath("app")), w.Workspace("asked", AtPath("app"))
	workspaceNode(edited).shows("workspace-applied")
	workspaceNode(asked).shows("workspace-applied")

	w.RestartManager(func() {
		workspaceNode(w.Workspace("new", AtPath("app"))).shows("workspace-unseen")
		edited.Edit(ApproveNever)
		workspaceNode(edited).shows("workspace-edited")
		w.Must(workspaceNode(asked).click(Cluster, "reconcile", nil))
		workspaceNode(asked).shows("workspace-requested")
		runNode(edited.OneOff("look", v1alpha1.OperationPlan)).shows("run-unseen")
		environmentNode(w, w.Environment("new", "local")).shows("environment-unseen")
	})
	workspaceNode(edited).shows("workspace-applied")
}

func TestGitOpsHealthFollowsAnApplyAndWhatComesAfter(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	w.Repo.Push(Files{"app/main.tf": w.Repo.BlockingModule(), "next/main.tf": ValueModule("1")})
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")), Polled)
	workspaceNode(ws).shows("workspace-applying")
	runNode(ws.Run(1)).shows("run-applying")
	next := w.Workspace("next", DependsOn(ws))
	workspaceNode(next).shows("workspace-awaits-upstream")
	next.Delete()
	queued := ws.OneOff("again", v1alpha1.OperationApply)
	runNode(queued).shows("run-queued")
	queued.Cancel()
	queued.WaitPhase(v1alpha1.PhaseCancelled)

	w.Repo.Unblock()
	workspaceNode(ws).shows("workspace-applied")
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "kept"}), "the next wave starts now")
	runNode(ws.Run(1)).shows("run-succeeded")

	lift := w.Fault(control.Fault{Service: control.Git, Repo: w.Repo.Name, Status: http.StatusServiceUnavailable})
	workspaceNode(ws).shows("workspace-without-git")
	lift()
	w.Account(StateAccount).RewriteState(ws.Status().State, "kept", "tampered")
	ws.Edit(DriftChecks(v1alpha1.DriftReport))
	workspaceNode(ws).shows("workspace-drifted")
}

func TestGitOpsHealthTellsARetryFromAFailureThatNeedsAPerson(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ScriptResource("exit 1")})
	ws := w.Workspace("app", ApproveNever)
	denied := w.Workspace("denied", AtPath("app"), InEnvironment(w.Environment("guarded", "local", policy(v1alpha1.PolicyDeny, "true"))))
	workspaceNode(ws).shows("workspace-retrying")
	runNode(ws.Run(1)).shows("run-failed")
	w.EditEnvironment(w.LocalEnv, withoutANode)
	workspaceNode(ws).shows("workspace-trying-again")
	workspaceNode(denied).shows("workspace-denied")

	first := w.Workspace("first", AtPath("app"))
	workspaceNode(first).shows("workspace-planning")
	runNode(first.Run(1)).shows("run-planning")
}

func TestGitOpsHealthOfEnvironments(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	environmentNode(w, w.LocalEnv).shows("environment-available")
	w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.Suspend = true })
	environmentNode(w, w.LocalEnv).shows("environment-suspended")
	w.EditEnvironment(w.LocalEnv, policy(v1alpha1.PolicyDeny, "not CEL"))
	environmentNode(w, w.LocalEnv).shows("environment-invalid")

	role := RoleARN(DevAccount, w.Namespace)
	w.Fault(control.Fault{Service: control.STS, RoleContains: string(role), Status: http.StatusServiceUnavailable})
	environmentNode(w, w.Environment("unreachable", "dev", func(e *EnvSpec) { e.AWS.RoleARN = role })).shows("environment-retrying")
}

func TestGitOpsActionsSuspendResumeReconcileAndCancel(t *testing.T) {
	t.Parallel()
	const awkward = `{"settings": {"list": [], "map": {}, "account": 111111111111}}`
	w := NewWorld(t, Files{"app/main.tf": VariableBlock("settings", "any") + ValueModule("1") + OutputBlock("settings", "var.settings")})
	ws := w.Workspace("app", Variables(awkward), Polled)
	server := argoServer(w)
	ws.WaitReady()
	written := ws.Object().Spec

	w.Must(workspaceNode(ws).click(server, "suspend", nil))
	workspaceNode(ws).shows("workspace-suspended")
	w.EditEnvironment(w.LocalEnv, DailyWindow(time.Now().UTC().Add(3*time.Hour)))
	w.Repo.Push(Files{"app/more.tf": ReplacedResource("more", "1")})
	workspaceNode(ws).shows("workspace-suspended-behind")
	w.Must(workspaceNode(ws).click(server, "resume", nil))
	workspaceNode(ws).shows("workspace-awaits-window")

	w.Must(workspaceNode(ws).click(server, "reconcile", nil))
	runNode(ws.Run(2)).shows("run-superseded")
	ws.WaitPending(3, v1alpha1.ReasonOutsideApplyWindow)
	w.Must(runNode(ws.Run(3)).click(server, "cancel", nil))
	runNode(ws.Run(3)).shows("run-cancelled")
	workspaceNode(ws).shows("workspace-cancelled")
	w.Expect(ws.Object().Spec).To(Equal(written))
}
