package environment_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/controllertest"
)

func TestMain(m *testing.M) { controllertest.Main(m) }

func TestABadEnvironmentSaysWhyUntilItIsMended(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*v1alpha1.EnvironmentSpec)
		words string
	}{
		"a policy that does not compile": {
			func(spec *v1alpha1.EnvironmentSpec) {
				spec.Policies = []v1alpha1.Policy{{Name: "broken-policy", Action: v1alpha1.PolicyDeny, When: "1 +", Message: "no"}}
			},
			"broken-policy",
		},
		"a window in an unknown time zone": {
			func(spec *v1alpha1.EnvironmentSpec) {
				spec.ApplyWindows = []v1alpha1.ApplyWindow{
					{Schedule: "0 9 * * *", Duration: metav1.Duration{Duration: time.Hour}, TimeZone: "Mars/Olympus"},
				}
			},
			"Mars/Olympus",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := controllertest.New(t)
			env := w.Environment
			sound := *env.Spec.DeepCopy()
			w.Await(env, controllertest.BeReady(v1alpha1.ReasonAvailable))

			w.Edit(env, func() { c.spoil(&env.Spec) })
			w.Await(env, controllertest.BeNotReady(problem.EnvironmentInvalid, c.words))

			w.Edit(env, func() { env.Spec = sound })
			w.Await(env, controllertest.BeReady(v1alpha1.ReasonAvailable))
		})
	}
}

func TestAnEnvironmentFollowsItsCredentialsSecret(t *testing.T) {
	w := controllertest.New(t)
	env := w.Environment
	secret := w.SystemSecret(map[string]string{"username": "ada", "password": "s3cret"})
	w.Edit(env, func() {
		env.Spec.Credentials = []v1alpha1.HostCredential{{Host: "git.example.com", SecretRef: v1alpha1.LocalReference{Name: secret.Name}}}
	})
	w.Await(env, controllertest.BeNotReady(problem.ValueNotFound, secret.Name))

	w.Create(secret)
	w.Await(env, controllertest.BeReady(v1alpha1.ReasonAvailable))

	w.Delete(secret)
	w.Await(env, controllertest.BeNotReady(problem.ValueNotFound, secret.Name))
}

func TestAFaultyForgeLeavesTheEnvironmentReady(t *testing.T) {
	w := controllertest.New(t)
	env := w.Environment
	secret := w.SystemSecret(map[string]string{"note": "there is no token here"})
	w.Create(secret)
	w.Edit(env, func() {
		env.Spec.Forges = []v1alpha1.Forge{
			{Type: v1alpha1.GitLab, URL: "https://127.0.0.1", SecretRef: v1alpha1.LocalReference{Name: secret.Name}},
		}
	})
	w.Await(env, controllertest.HaveCondition(v1alpha1.ConditionForgeReady, metav1.ConditionFalse, problem.InvalidCredential, "token"))
	w.Expect(env).To(controllertest.BeReady(v1alpha1.ReasonAvailable))
}

func TestDeletionWaitsForTheLastWorkspace(t *testing.T) {
	w := controllertest.New(t)
	ws := w.Workspace("app")
	w.Await(w.Environment, controllertest.BeReady(v1alpha1.ReasonAvailable))
	w.Apply(ws)

	w.Delete(w.Environment)
	w.Await(w.Environment, controllertest.HaveCondition(v1alpha1.ConditionInUse, metav1.ConditionTrue, problem.EnvironmentInUse, "app"))

	w.Delete(ws)
	w.AwaitGone(w.Environment)
}
