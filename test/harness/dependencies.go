package harness

import (
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Neighbour is another namespace that shares the world's repository and its local environment.
func (w *World) Neighbour() *World {
	w.T.Helper()
	other := *w
	other.Namespace += "-b"
	w.AtEnd(func() {
		w.Must(Cluster.DeleteAllOf(w.Ctx, &v1alpha1.TerraformWorkspace{}, client.InNamespace(other.Namespace)))
	})
	w.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: other.Namespace}})
	w.EditEnvironment(w.LocalEnv, func(env *EnvSpec) { env.Allow.Namespaces = append(env.Allow.Namespaces, other.Namespace) })
	return &other
}

func (ws *Workspace) Reference() v1alpha1.WorkspaceReference {
	return v1alpha1.WorkspaceReference{Namespace: ws.Namespace, Name: ws.Name}
}

// Feeds gives one of the workspace's outputs to a variable of the same name.
func (ws *Workspace) Feeds(output string) func(*Spec) {
	return func(s *Spec) {
		s.VariablesFrom = append(s.VariablesFrom, v1alpha1.VariableSource{
			Name: output, WorkspaceOutput: &v1alpha1.OutputReference{WorkspaceReference: ws.Reference(), Output: output},
		})
	}
}

func DependsOn(upstream *Workspace) func(*Spec) {
	return func(s *Spec) { s.DependsOn = append(s.DependsOn, upstream.Reference()) }
}

// ExpectOneAfterAnother fails unless each run started only when the one before it had ended.
func (w *World) ExpectOneAfterAnother(runs ...*Run) {
	w.T.Helper()
	for i, next := range runs[1:] {
		w.Expect(next.Succeeded().StartedAt.Time).
			To(BeTemporally(">=", runs[i].Succeeded().FinishedAt.Time), "%s follows %s", next.Name, runs[i].Name)
	}
}
