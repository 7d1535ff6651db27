//go:build cluster

package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// renewing asks for credentials as the AWS SDK does, until it gets another key. It prints none.
const renewing = `key() {
  sh -c "$(sed -n "/^\[$1\]/,/^credential_process/s/^credential_process *= *//p" "$AWS_CONFIG_FILE")" | grep -o '"AccessKeyId": *"[^"]*"'
}
if env | grep -q -e ^AWS_ACCESS_KEY_ID -e ^AWS_SECRET_ACCESS_KEY -e ^AWS_WEB_IDENTITY -e ^AWS_ROLE_ARN; then exit 3; fi
test ! -e /var/run/secrets/kubernetes.io/serviceaccount/token
first=$(key default)
dns=$(key "profile dns")
test "$first" != "$dns"
sleep 21
second=$(key default)
test "$first" != "$second"`

func TestEachCallUsesItsOwnRoleAndSessionsRenew(t *testing.T) {
	t.Parallel()
	var (
		plan  = RoleARN(DevAccount, "team/external-plan")
		apply = RoleARN(DevAccount, "team/external-short-apply")
		dns   = RoleARN(ProdAccount, "external-dns")
		state = RoleARN(StateAccount, "external-short-state")
	)
	w := NewWorld(t, Files{"app/main.tf": ScriptResource(renewing)})
	env := w.Environment("dev", "dev", func(env *v1alpha1.EnvironmentSpec) {
		env.AWS.Roles = v1alpha1.Roles{RoleARN: apply, PlanRoleARN: plan}
		env.AWS.Profiles = map[string]v1alpha1.Roles{"dns": {RoleARN: dns}}
		env.AWS.ExternalID = "loam-demo"
		env.Backend.S3.RoleARN = state
	})
	w.WaitEnvironment(env, v1alpha1.ReasonAvailable)
	ws := w.Workspace("app", InEnvironment(env))

	location := ws.WaitReady().State.Location
	w.Expect(location).To(MatchRegexp(`^s3://loam-demo-state/.*%s/app\.tfstate$`, w.Namespace))
	w.Expect(w.Account(StateAccount).Object(location)).To(ContainSubstring("terraform_data"))

	opened := ws.Run(1).WaitPhase(v1alpha1.PhaseSucceeded).ApplyStartedAt.Time
	w.Expect(len(w.Sessions(apply))).To(BeNumerically(">=", 2))
	w.Expect(w.Sessions(apply)).To(HaveEach(HaveField("Time", BeTemporally(">=", opened))), "the apply role waits for the gate")
	w.Expect(w.Sessions(plan)).NotTo(BeEmpty())
	w.Expect(w.Sessions(dns)).NotTo(BeEmpty())
	w.Expect(w.Sessions(state)).To(HaveEach(HaveField("Policy", ContainSubstring(w.Namespace+"/app.tfstate"))))
	w.Expect(w.AWSCalls(func(call control.AWSCall) bool { return call.Action == "AssumeRole" })).To(HaveEach(And(
		HaveField("ExternalID", "loam-demo"), HaveField("SessionName", ContainSubstring("app-1")),
		HaveField("Duration", BeNumerically("<=", time.Hour)), HaveField("Status", http.StatusOK))))

	storage := w.AWSCalls(func(call control.AWSCall) bool { return call.Service == "s3" })
	w.Expect(storage).To(HaveEach(HaveField("CallerRole", string(state))))
	w.Expect(storage).To(ContainElement(And(HaveField("Method", http.MethodPut), HaveField("Key", HaveSuffix(".tflock")))))
	_, err := w.Account(StateAccount).Object(location + ".tflock")
	w.Expect(err).To(MatchError(ContainSubstring("NoSuchKey")))
}

func TestWithoutItsTokenTheManagerFailsEarlyAndTakesNoOtherIdentity(t *testing.T) {
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	w.SetManagerEnv("AWS_WEB_IDENTITY_TOKEN_FILE", "/no-such-token")
	env := w.Environment("dev", "dev")
	ws := w.Workspace("app", InEnvironment(env))

	w.Expect(strings.ToLower(w.WaitEnvironment(env, string(problem.AssumeRoleFailed)).Message)).To(ContainSubstring("token"))
	w.Expect(ws.WaitReason(problem.AssumeRoleFailed).State.Applies).To(BeZero())
	w.Expect(w.AWSCalls(func(control.AWSCall) bool { return true })).To(BeEmpty())
}
