//go:build cluster

package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestAReadmeAModuleAndASharedModuleStartNoneOneAndThreeRuns(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{
		"alone/main.tf":     ConstantModule("one"),
		"shared/main.tf":    ConstantModule("one"),
		"wrapper/main.tf":   OutputBlock("value", "module.shared.value") + ModuleCall("shared", "../shared"),
		"direct/main.tf":    ModuleCall("shared", "../shared"),
		"nested/main.tf":    ModuleCall("shared", "../wrapper"),
		"json/main.tf.json": `{"module": {"shared": {"source": "../shared"}}, "output": {"shared": {"value": "${module.shared.value}"}}}`,
	})
	alone := w.Workspace("alone", Polled)
	sharing := []*Workspace{w.Workspace("direct", Polled), w.Workspace("nested", Polled), w.Workspace("json", Polled)}
	for _, ws := range append(sharing, alone) {
		ws.WaitReady()
	}

	w.Repo.Push(Files{"README.md": "# Infrastructure", "shared/README.md": "# Shared"})
	w.Repo.WaitPolls()
	w.ExpectRuns(1, append(sharing, alone)...)

	alone.WaitApplied(w.Repo.Push(Files{"alone/main.tf": ConstantModule("two")}))
	w.Expect(alone.Run(2).Succeeded().Inputs.Changed).To(ConsistOf("file alone/main.tf"))
	w.ExpectRuns(1, sharing...)

	commit := w.Repo.Push(Files{"shared/main.tf": ConstantModule("two")})
	for _, ws := range sharing {
		ws.WaitApplied(commit)
		w.Expect(ws.Outputs()).To(Equal(Data{"shared": "two"}))
		w.Expect(ws.Run(2).Succeeded().Inputs.Changed).To(ConsistOf("file shared/main.tf"))
	}
	w.ExpectRuns(2, append(sharing, alone)...)
}

func TestASparseRunGetsWhatIsWatchedAndNothingElse(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{
		// A command that named the root as .. would bring all of it into the fingerprint.
		"app/main.tf":     ScriptResource("echo seen: $(cd $(dirname $PWD) && find config other -type f | sort)"),
		"config/app.yaml": "size: 1", "config/notes.txt": "not watched", "other/main.tf": ConstantModule("other"),
	})
	ws := w.Workspace("app", Polled, func(s *Spec) {
		s.Source.Watch = []string{"config/*.yaml"}
		s.Source.Sparse = true
	})
	ws.WaitReady()
	w.Expect(ws.Run(1).Log()).To(ContainSubstring("seen: config/app.yaml\n"))

	ws.WaitApplied(w.Repo.Push(Files{"config/app.yaml": "size: 2", "config/notes.txt": "edited"}))
	w.Expect(ws.Run(2).Succeeded().Inputs.Changed).To(ConsistOf("file config/app.yaml"))
}

func TestARepositoryIsAskedOnceForAllItsWorkspacesAndSparedWhenItSays429(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ConstantModule("one")})
	applied := w.Workspace("app", Polled)
	// These poll like any other, but cost no Job.
	for i := range 7 {
		w.Workspace(fmt.Sprint("waiting-", i), AtPath("app"), Polled, DependsOn(&Workspace{World: w, Name: "absent"})).
			WaitReason(problem.DependencyNotReady)
	}
	applied.WaitReady()
	timeOf := func(lookups int) time.Duration {
		start := time.Now()
		seen := w.Repo.Lookups()
		w.Eventually(w.Repo.Lookups).Should(BeNumerically(">=", seen+lookups))
		return time.Since(start)
	}
	// A loaded machine only lengthens these intervals, so their lower bounds still hold.
	w.Expect(timeOf(5)).To(BeNumerically(">", 3*time.Second), "one look-up in each interval")

	lift := w.Fault(control.Fault{Service: control.Git, Repo: w.Repo.Name, Status: http.StatusTooManyRequests})
	limited := applied.Wait("git to be unavailable", func(s Status) bool {
		return Condition(s.Conditions, v1alpha1.ConditionSourceReady).Reason == string(problem.GitUnavailable)
	})
	w.Expect(IsReady(limited)).To(BeTrue())
	w.Expect(timeOf(3)).To(BeNumerically(">", 5*time.Second), "the pauses double")

	lift()
	applied.WaitApplied(w.Repo.Push(Files{"app/main.tf": ConstantModule("two")}))
}
