//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

// renameWorkspace copies a workspace to another name or namespace, with movedFrom.
func renameWorkspace(w *World, old *v1alpha1.TerraformWorkspace, name string) *Workspace {
	w.T.Helper()
	return w.Workspace(name, func(s *Spec) {
		*s = old.Spec
		s.State.MovedFrom = &v1alpha1.WorkspaceReference{Namespace: old.Namespace, Name: old.Name}
	})
}

func TestStateFollowsAChainOfRenames(t *testing.T) {
	t.Parallel()
	for backend, like := range map[string]string{"embedded": "local", "S3": "dev"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w, other := NewWorld(t, Files{"first/main.tf": ValueModuleWithID("1")}), NewWorld(t, nil)
			env := w.Environment("shared", like, func(e *EnvSpec) { e.Allow.Namespaces = append(e.Allow.Namespaces, other.Namespace) })
			first := w.Workspace("first", InEnvironment(env), func(s *Spec) { s.DeletionPolicy = v1alpha1.Destroy })
			state := first.WaitReady().State
			outputs := first.Outputs()
			expectSame := func(ws *Workspace, s Status) {
				ws.ExpectNoChanges(s)
				w.Expect(s.State).To(And(HaveField("Location", state.Location), HaveField("StateVersion", state.StateVersion)))
				w.Expect(ws.Outputs()).To(Equal(outputs))
			}

			// The old one is still there, and is deleted later.
			second := renameWorkspace(w, first.Object(), "second")
			expectSame(second, second.WaitReady())
			w.Expect(Ready(first.WaitReason(problem.StateClaimed)).Message).To(ContainSubstring("second"))
			first.Delete()

			// The old one is deleted first, as a tool that prunes may do.
			old := second.Object()
			w.Must(Cluster.Delete(w.Ctx, old))
			third := renameWorkspace(other, old, "third")
			moved := third.WaitReady()
			expectSame(third, moved)
			w.Eventually(func() error {
				_, err := Get[v1alpha1.TerraformWorkspace](w, old.Name)
				return err
			}).Should(MatchError(ContainSubstring("not found")))

			third.Edit(func(s *Spec) {
				s.State.MovedFrom = nil
				s.DeletionPolicy = v1alpha1.Retain
			})
			third.Reconcile()
			expectSame(third, third.WaitNextRun(moved))

			// Neither movedFrom nor status is left to say where the state is.
			kept := third.Object().Spec
			third.Delete()
			third = other.Workspace("third", func(s *Spec) { *s = kept })
			expectSame(third, third.WaitReady())
		})
	}
}
