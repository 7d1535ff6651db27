//go:build cluster

package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

// erroring compiles, and fails on any plan of ValueModule.
const erroring = `changes.exists(c, c.after.no_such_attribute == 1)`

func policy(action v1alpha1.PolicyAction, when string) func(*EnvSpec) {
	return func(e *EnvSpec) {
		e.Policies = []v1alpha1.Policy{{Name: "house-rule", Action: action, When: when, Message: "ask the platform team"}}
	}
}

func TestAPolicyDeniesAPlanOrDemandsItsApproval(t *testing.T) {
	t.Parallel()
	const open = `workspace.name == 'app' && environment.stage == 'local' &&
		changes.exists(c, c.type == 'terraform_data' && 'create' in c.actions && c.after.input == '0.0.0.0/0')`
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"0.0.0.0/0"`), "other/main.tf": ValueModule(`"0.0.0.0/0"`)})
	env := w.Environment("guarded", "local", policy(v1alpha1.PolicyDeny, open))
	ws := w.Workspace("app", InEnvironment(env), ApproveNever)
	named := And(ContainSubstring("house-rule"), ContainSubstring("ask the platform team"))

	denied := ws.WaitReason(problem.PolicyDenied)
	w.Expect(Ready(denied).Message).To(named)
	w.Expect(denied).To(And(Satisfy(Stalled), HaveField("State.Applies", BeZero())))
	ws.Run(1).WaitPhase(v1alpha1.PhaseFailed)
	w.Workspace("other", InEnvironment(env)).WaitReady()

	w.EditEnvironment(env, policy(v1alpha1.PolicyRequireApproval, open))
	plan := ws.WaitPending(2, AwaitingApproval)
	w.Expect(plan.Message).To(named)
	ws.Edit(ApprovedInGit(plan.ID))
	w.Eventually(func() string { return Ready(ws.Status()).Message }).Should(ContainSubstring("approveInGit"))
	w.Must(plan.Approve(w.User("approver"), plan.ID))
	w.Expect(ws.WaitReady().LastApplied.Run).To(Equal(plan.Name))
}

func TestAPolicyThatCannotJudgeHoldsThePlan(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("range(200)")})
	env := w.Environment("guarded", "local", policy(v1alpha1.PolicyRequireApproval, erroring))
	ws := w.Workspace("app", InEnvironment(env), ApproveNever)
	message := func() string { return Ready(ws.Status()).Message }
	plan := ws.WaitPending(1, AwaitingApproval)
	w.Expect(plan.Message).To(And(ContainSubstring("house-rule"), ContainSubstring("missing key")))

	w.EditEnvironment(env, policy(v1alpha1.PolicyDeny, erroring))
	ws.WaitPending(1, problem.PolicyError)
	w.Must(plan.Approve(w.User("approver"), plan.ID))
	w.EditEnvironment(env, policy(v1alpha1.PolicyDeny,
		`changes.exists(c, c.after.input.exists(x, c.after.input.exists(y, c.after.input.exists(z, x + y + z == -1))))`))
	w.Eventually(message).Should(ContainSubstring("cost"))
	w.Expect(ws.WaitReason(problem.PolicyError).State.Applies).To(BeZero())

	w.EditEnvironment(env, policy(v1alpha1.PolicyDeny, "changes.size() > 1"))
	w.Expect(ws.WaitReady().LastApplied.Run).To(Equal(plan.Name))
}

func TestABrokenPolicyOrWindowShowsOnTheEnvironmentAndNothingIsApplied(t *testing.T) {
	t.Parallel()
	window := func(schedule, zone string) func(*EnvSpec) {
		return func(e *EnvSpec) {
			e.ApplyWindows = []v1alpha1.ApplyWindow{{Schedule: schedule, TimeZone: zone, Duration: metav1.Duration{Duration: time.Hour}}}
		}
	}
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	for _, broken := range []struct {
		name, place string
		change      func(*EnvSpec)
	}{
		{"syntax", "house-rule", policy(v1alpha1.PolicyDeny, "changes.exists(")},
		{"unknown-name", "resources", policy(v1alpha1.PolicyRequireApproval, "resources.size() > 0")},
		{"not-a-condition", "house-rule", policy(v1alpha1.PolicyDeny, "changes.size()")},
		{"schedule", "0 25 * * *", window("0 25 * * *", "")},
		{"never-opens", "0 9 30 2 *", window("0 9 30 2 *", "")},
		{"time-zone", "Europe/Pariss", window("0 9 * * *", "Europe/Pariss")},
	} {
		t.Run(broken.name, func(t *testing.T) {
			w := w.In(t)
			env := w.Environment(broken.name, "local", broken.change)
			w.Expect(w.WaitEnvironment(env, string(problem.EnvironmentInvalid))).To(And(
				HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring(broken.place))))
			refused := w.Workspace(broken.name, AtPath("app"), InEnvironment(env)).WaitReason(problem.EnvironmentInvalid)
			w.Expect(refused.State.Applies).To(BeZero())
		})
	}
}

func TestAnEnvironmentCannotLetUnreviewedCodePlanWithTheApplyRole(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	env, err := Get[v1alpha1.TerraformEnvironment](w, w.Environment("prod", "prod"))
	w.Must(err)
	env.ObjectMeta = metav1.ObjectMeta{Name: w.Namespace + "-one-role"}
	env.Spec.AWS.PlanRoleARN = ""
	w.Expect(Cluster.Create(w.Ctx, env)).To(MatchError(ContainSubstring("planRoleARN")))
	env.Spec.Allow.Refs = []string{"main"}
	w.Create(env)
}
