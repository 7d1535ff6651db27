//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

func TestACappedEnvironmentTakesTurnsAndRunsOnlyTheNewestCommit(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ConstantModule("one")})
	w.Repo.Push(Files{"slow/main.tf": w.Repo.BlockingModule()})
	w.EditEnvironment(w.LocalEnv, func(env *EnvSpec) { env.MaxConcurrentRuns = 1 })
	other := w.Neighbour()
	slow := w.Workspace("slow")
	slow.WaitBlocked()
	queue := func(in *World, name string) *Workspace {
		ws := in.Workspace(name, AtPath("app"), Polled)
		w.Eventually(func() string {
			return Condition(ws.Run(1).WaitPhase(v1alpha1.PhaseQueued).Conditions, v1alpha1.ConditionReady).Message
		}).Should(ContainSubstring("environment %s (maxConcurrentRuns)", w.LocalEnv))
		return ws
	}
	first, second, tenant := queue(w, "first"), queue(w, "second"), queue(other, "tenant")

	var newest string
	for _, text := range []string{"two", "three", "four"} {
		before := second.Status().Fingerprint
		newest = w.Repo.Push(Files{"app/main.tf": ConstantModule(text)})
		second.Wait("the commit to be seen", func(s Status) bool { return s.Fingerprint != before })
	}
	w.Repo.WaitPolls()
	w.Repo.Unblock()

	second.WaitApplied(newest)
	w.ExpectOneAfterAnother(slow.Run(1), tenant.Run(1), first.Run(1), second.Run(1))
	for _, ws := range []*Workspace{first, second, tenant} {
		w.Expect(ws.Runs()).To(HaveExactElements(HaveField("Status.Inputs.Commit", newest)), ws.Name)
	}
}
