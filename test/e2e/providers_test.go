//go:build cluster

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// fromNodeCache ends where a package's hash begins, which tells it from the line about the package's schema.
const fromNodeCache = "from the node's cache ("

// publishProvider gives the world a provider that no cache has seen.
func publishProvider(w *World, version string) {
	w.T.Helper()
	w.Must(Testbed.Publish(w.Ctx, control.Provider{Namespace: w.Namespace, Version: version}))
}

// usingProvider is a module with one resource of the world's provider.
func usingProvider(w *World, constraint string) string {
	return fmt.Sprintf(`terraform {
  required_providers {
    null = { source = "%s/null", version = %q }
  }
}
resource "null_resource" "main" {}
`, w.Namespace, constraint)
}

// zipDownloads are the zip files that the registry has served from paths that contain part.
func zipDownloads(w *World, part string) []control.RegistryCall {
	w.T.Helper()
	calls, err := Testbed.RegistryCalls(w.Ctx)
	w.Must(err)
	return slices.DeleteFunc(calls, func(call control.RegistryCall) bool {
		return call.Status != http.StatusOK || !strings.HasSuffix(call.Path, ".zip") || !strings.Contains(call.Path, part)
	})
}

// The test is serial because it fills the queue.
func TestTwentyWorkspacesOnAColdCacheSucceedTheFirstTimeWithOneDownload(t *testing.T) {
	w := NewWorld(t, nil)
	publishProvider(w, "1.0.0")
	content := Files{}
	for i := range 20 {
		content[fmt.Sprintf("app%d/main.tf", i)] = usingProvider(w, "~> 1.0")
	}
	w.Repo.Push(content)
	var fleet []*Workspace
	for i := range len(content) {
		fleet = append(fleet, w.Workspace(fmt.Sprintf("app%d", i)))
	}

	for _, ws := range fleet {
		ws.WaitReady()
		w.Expect(ws.Run(1).Log()).To(ContainSubstring(fromNodeCache))
	}
	w.ExpectRuns(1, fleet...)
	w.Expect(zipDownloads(w, w.Namespace)).To(HaveLen(1))
}

func TestACorruptProviderStopsTheRunAndIsNotKept(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	publishProvider(w, "1.0.0")
	w.Repo.Push(Files{"app/main.tf": usingProvider(w, "1.0.0")})
	lift := w.Fault(control.Fault{Service: control.Registry, PathContains: w.Namespace, Corrupt: true})
	ws := w.Workspace("app")

	failed := ws.WaitReason(problem.ChecksumMismatch)
	w.Expect(Ready(failed).Message).To(ContainSubstring(w.Namespace + "/null"))
	w.Expect(failed.State.Applies).To(BeZero())

	lift()
	ws.Reconcile()
	ws.WaitReady()
}

func TestALockFileIsCheckedAgainstAProviderThatTheNodeAlreadyHas(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	publishProvider(w, "1.0.0")
	module := usingProvider(w, "1.0.0")
	lock := func(hash string) string {
		return fmt.Sprintf("provider \"registry.terraform.io/%s/null\" {\n  version = \"1.0.0\"\n  hashes  = [%q]\n}\n", w.Namespace, hash)
	}
	w.Repo.Push(Files{
		"right/main.tf": module, "right/.terraform.lock.hcl": lock(signedHash(w, "1.0.0")),
		"wrong/main.tf": module, "wrong/.terraform.lock.hcl": lock("zh:" + strings.Repeat("0", 64)),
	})
	w.Workspace("right").WaitReady()

	failed := w.Workspace("wrong").WaitReason(problem.InitFailed)
	w.Expect(Ready(failed).Message).To(And(ContainSubstring("checksums"), ContainSubstring(w.Namespace+"/null")))
	w.Expect(failed.State.Applies).To(BeZero())
}

// signedHash is what a lock file holds for the world's provider.
func signedHash(w *World, version string) string {
	sums := fmt.Sprintf("%s/files/%s/null/%s/terraform-provider-null_%[3]s_SHA256SUMS", w.DemoEnv("REGISTRY_URL"), w.Namespace, version)
	return "zh:" + strings.Fields(w.Exec(ProjectRoot, ClusterScript, "exec", "curl", "--silent", "--fail", sums))[0]
}

func TestARunCannotWriteTheNodesCache(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": `resource "null_resource" "main" {}` + "\n" + ScriptResource(`
provider=$(find /loam/cache/packages/registry.terraform.io/hashicorp/null -name 'terraform-provider-*' | head -n 1)
test -x "$provider"
for target in /loam/cache/new "$provider" "$provider.new"; do touch "$target" || echo refused-$((1+1)); done`)})
	ws := w.Workspace("app")

	ws.WaitReady()
	log := ws.Run(1).Log()
	w.Expect(strings.Count(log, "refused-2")).To(Equal(3), log)
	w.Expect(log).To(ContainSubstring("Read-only file system"))
}

func TestANewerProviderIsUsedNeitherByAnApprovedPlanNorByADriftCheck(t *testing.T) {
	w := NewWorld(t, nil)
	publishProvider(w, "1.0.0")
	w.Repo.Push(Files{"app/main.tf": usingProvider(w, "~> 1.0"), "later/main.tf": usingProvider(w, "~> 1.1")})
	ws := w.Workspace("app", ApproveAlways)
	plan := ws.WaitPending(1, AwaitingApproval)

	// The restart empties the manager's cache of versions. The second workspace shows that the newer one is on offer.
	w.RestartManager(func() { publishProvider(w, "1.1.0") })
	w.Workspace("later").WaitReady()
	ws.Edit(ApprovedInGit(plan.ID))
	ws.WaitReady()
	check := ws.OneOff("check", v1alpha1.OperationDriftCheck)
	check.Succeeded()

	for _, r := range []*Run{plan.Run, check} {
		w.Expect(r.Log()).To(And(ContainSubstring("/null 1.0.0 "+fromNodeCache), Not(ContainSubstring("1.1.0"))), r.Name)
	}
}
