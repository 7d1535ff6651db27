//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

func withImage(image string) func(*v1alpha1.EnvironmentSpec) {
	return func(env *v1alpha1.EnvironmentSpec) { env.Runner.Image = image }
}

func TestAnEnvironmentsOwnImageRunsOpenTofuAndItsTools(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tofu": ScriptResource("custom-tool")})
	ws := w.Workspace("app", InEnvironment(w.Environment("custom", "local", withImage("loam.test/custom:1"))),
		func(s *Spec) { s.Engine.Name = v1alpha1.OpenTofu })

	w.Expect(ws.WaitReady().LastApplied.Engine).To(ContainSubstring("opentofu"))
	w.Expect(ws.Run(1).Log()).To(ContainSubstring("custom-tool-ran"))
}

func TestAnImageThatCannotStartIsNamed(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule("1")})
	// The git server is no registry, and the pull stays inside the local cluster.
	image := w.HostOf(w.DemoEnv("GIT_URL")) + "/missing:1"
	ws := w.Workspace("app", InEnvironment(w.Environment("missing", "local", withImage(image))))

	failed := ws.WaitReason(problem.PodNotStarted)
	w.Expect(Ready(failed).Message).To(ContainSubstring(image))
	w.Expect(failed.LastApplied).To(BeNil())
	w.Expect(failed.State.Applies).To(BeZero())
}
