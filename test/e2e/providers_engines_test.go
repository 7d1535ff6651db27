//go:build cluster

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestANamedEngineVersionIsDownloadedOnceAndRuns(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	version := w.DemoEnv("OLDER_TERRAFORM")
	module := "terraform {\n  required_version = \"" + version + "\"\n}\n" + `resource "null_resource" "main" {}`
	w.Repo.Push(Files{"one/main.tf": module, "two/main.tf": module})
	older := func(s *Spec) { s.Engine = v1alpha1.Engine{Name: v1alpha1.Terraform, Version: version} }

	for _, ws := range []*Workspace{w.Workspace("one", older), w.Workspace("two", older)} {
		w.Expect(ws.WaitReady().LastApplied.Engine).To(ContainSubstring(version))
	}
	// The manager keeps a download for as long as its pod lives.
	var downloads []control.RegistryCall
	started := w.ManagerPods()[0].CreationTimestamp.Time
	w.Expect(zipDownloads(w, "/terraform/"+version)).To(ContainElement(HaveField("Time", BeTemporally(">=", started)), &downloads))
	w.Expect(downloads).To(HaveLen(1))
}

func TestAnUnmetRequiredVersionNamesTheSetting(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": "terraform {\n  required_version = \"< 1.0\"\n}\n"})

	failed := w.Workspace("app").WaitReason(problem.InitFailed)
	w.Expect(Ready(failed).Message).To(And(ContainSubstring("main.tf:2"), ContainSubstring("engine.version")))
	w.Expect(Stalled(failed)).To(BeTrue())
}

// expectProvidersWork applies a module that needs the providers with each engine, with and without a lock file.
func expectProvidersWork(w *World, environment string, providers ...string) {
	var required strings.Builder
	for _, name := range providers {
		fmt.Fprintf(&required, "    %s = { source = \"hashicorp/%[1]s\" }\n", name)
	}
	module := "terraform {\n  required_providers {\n" + required.String() + "  }\n}\n" + `resource "random_pet" "main" {}`
	var all []*Workspace
	for engine, program := range map[v1alpha1.EngineName]string{v1alpha1.Terraform: "terraform", v1alpha1.OpenTofu: "tofu"} {
		locked := program + "-locked"
		w.Repo.Push(Files{program + "/main.tf": module, locked + "/main.tf": module})
		w.Exec(ProjectRoot, "hack/offline.sh", program, "-chdir="+filepath.Join(w.Repo.Work, locked),
			"providers", "lock", "-fs-mirror="+w.DemoEnv("PROVIDERS"))
		w.Repo.Push(nil)
		for _, name := range []string{program, locked} {
			all = append(all, w.Workspace(name, InEnvironment(environment), func(s *Spec) { s.Engine.Name = engine }))
		}
	}
	for _, ws := range all {
		ws.WaitReady()
		w.Expect(strings.Count(ws.Run(1).Log(), fromNodeCache)).To(Equal(len(providers)), ws.Name)
	}
}

func TestBothEnginesTakeProvidersFromTheNodeWithAndWithoutALockFile(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	expectProvidersWork(w, w.LocalEnv, "archive", "local", "null", "random")
}
