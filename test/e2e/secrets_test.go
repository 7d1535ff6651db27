//go:build cluster

package e2e

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestASecretIsInTheOutputsSecretAndNowhereElse(t *testing.T) {
	t.Parallel()
	marked, passed, token := Canary(), Canary(), Canary()
	w := NewWorld(t, Files{
		"app/marked.txt": marked,
		"app/main.tf": VariableBlock("password", "string") + ValueModule("var.password") + OutputBlock("plain", `"shown"`) +
			ScriptResource(`echo "password ${var.password} token $TOKEN $((6 * 7))-printed"; sleep 2`) + `
output "alone" {
  value     = file("marked.txt")
  sensitive = true
}
output "inside" {
  value     = { user = "admin", password = sensitive(file("marked.txt")) }
  sensitive = true
}
`,
	})
	secret := w.Secret("values", Data{"password": passed})
	w.Secret("env", Data{"TOKEN": token})
	ws := w.Workspace("app", VariablesFrom(v1alpha1.VariableSource{SecretRef: LocalRef("values")}),
		func(s *Spec) { s.EnvFrom = []v1alpha1.EnvSource{{SecretRef: LocalRef("env")}} })

	w.Eventually(ws.Run(1).Log).Should(ContainSubstring("42-printed"))
	w.ExpectHidden(marked, passed, token)

	w.Expect(w.JSON(ws.WaitReady().Outputs)).To(MatchJSON(`{"plain": "shown"}`))
	w.Expect(ws.Outputs()).To(Equal(Data{
		"plain": "shown", "value": passed, "alone": marked, "inside": `{"password":"` + marked + `","user":"admin"}`,
	}))
	w.Expect(ws.Run(1).Plan()).To(ContainSubstring("terraform_data.main"))
	w.ExpectHidden(marked, passed, token)

	// The plan of a rotation has the old value on its left side.
	before := ws.Status()
	rotated := Canary()
	w.Update(secret, func() { secret.StringData = Data{"password": rotated} })
	ws.WaitNextRun(before)
	w.Expect(ws.Run(2).Plan()).To(ContainSubstring("updated in-place"))
	w.ExpectHidden(passed, rotated)
}

func TestAGitOutageKeepsAWorkspaceReadyAndShowsNoToken(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	wrong := w.HTTPSLogin()
	wrong["password"] = Canary()
	w.Secret("right", w.HTTPSLogin())
	w.Secret("wrong", wrong)
	url := w.Repo.URLAt("GIT_HTTPS_URL")
	ws := w.Workspace("app", FromURL(url, "right"), Polled)
	before := ws.WaitReady()
	// The commit is in a mirror by now, which another credential must not reach.
	w.Workspace("refused", AtPath("app"), FromURL(url, "wrong")).WaitReason(problem.GitAuthFailed)

	lift := w.Fault(control.Fault{Service: control.Git, Repo: w.Repo.Name, Status: http.StatusServiceUnavailable})
	down := ws.Wait("SourceReady=False", func(s Status) bool {
		return meta.IsStatusConditionFalse(s.Conditions, v1alpha1.ConditionSourceReady)
	})
	w.Expect(Condition(down.Conditions, v1alpha1.ConditionSourceReady).Reason).To(BeEquivalentTo(problem.GitUnavailable))
	w.Expect(Ready(down)).To(Equal(Ready(before)))
	w.ExpectHidden(wrong["password"], w.DemoEnv("GIT_PASSWORD"))

	lift()
	up := ws.Wait("SourceReady=True", func(s Status) bool { return meta.IsStatusConditionTrue(s.Conditions, v1alpha1.ConditionSourceReady) })
	w.Expect(up.RunNumber).To(Equal(before.RunNumber))

	err := Cluster.Create(w.Ctx, w.Manifest("inline", FromURL("https://me:"+wrong["password"]+"@"+w.HostOf(url)+"/x.git", "")))
	w.Expect(err).To(MatchError(ContainSubstring("must not hold a user or password")))
}
