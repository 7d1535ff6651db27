package harness

import (
	"fmt"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
)

type EnvSpec = v1alpha1.EnvironmentSpec

// Environment copies one of the demo's environments for this world alone, and returns the copy's name.
func (w *World) Environment(name, like string, changes ...func(*v1alpha1.EnvironmentSpec)) string {
	w.T.Helper()
	original, err := Get[v1alpha1.TerraformEnvironment](w, like)
	w.Must(err)
	env := &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace + "-" + name}, Spec: original.Spec}
	env.Spec.Stage = original.StageName()
	env.Spec.Credentials = nil
	env.Spec.Allow = v1alpha1.Allow{Namespaces: []string{w.Namespace}, Repositories: []string{"*"}}
	for _, change := range changes {
		change(&env.Spec)
	}
	w.Create(env)
	return env.Name
}

// WaitEnvironment waits until an environment's Ready has that reason, and returns the condition.
func (w *World) WaitEnvironment(name, reason string) metav1.Condition {
	w.T.Helper()
	var ready metav1.Condition
	w.Eventually(func() (metav1.Condition, error) {
		env, err := Get[v1alpha1.TerraformEnvironment](w, name)
		ready = Condition(env.Status.Conditions, v1alpha1.ConditionReady)
		return ready, err
	}).Should(HaveField("Reason", reason), "environment %s", name)
	return ready
}

// HostCredential stores a Secret in Loam's namespace for the host of a URL.
func (w *World) HostCredential(address string, content Data) v1alpha1.HostCredential {
	w.T.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: SystemNamespace, GenerateName: w.Namespace + "-"}, StringData: content}
	w.Create(secret)
	return v1alpha1.HostCredential{Host: w.HostOf(address), SecretRef: v1alpha1.LocalReference{Name: secret.Name}}
}

// DailyWindow opens each day at that time of day, in its zone, for an hour.
func DailyWindow(opens time.Time) func(*EnvSpec) {
	return func(e *EnvSpec) {
		e.ApplyWindows = []v1alpha1.ApplyWindow{{
			Schedule: fmt.Sprintf("%d %d * * *", opens.Minute(), opens.Hour()),
			Duration: metav1.Duration{Duration: time.Hour}, TimeZone: opens.Location().String(),
		}}
	}
}

func (w *World) EditEnvironment(name string, change func(*EnvSpec)) {
	w.T.Helper()
	env := &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: name}}
	w.Update(env, func() { change(&env.Spec) })
}
