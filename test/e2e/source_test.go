//go:build cluster

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

func TestOnlyACommitThatChangesItsInputsStartsAWorkspacesRun(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{
		"quiet/main.tf":    ValueModule(`"quiet"`),
		"busy/main.tf":     ModuleCall("shared", "../shared"),
		"shared/main.tf":   ValueModule(`file("${path.module}/../config/value.txt")`),
		"config/value.txt": "one",
	})
	quiet, busy := w.Workspace("quiet", Polled), w.Workspace("busy", Polled)
	quiet.WaitReady()
	busy.WaitReady()
	w.Eventually(quiet.Pods).Should(BeEmpty())
	before := quiet.Object()

	// The two share a mirror and an interval, so a whole run of one is ample time for the other to see the commit.
	busy.WaitApplied(w.Repo.Push(Files{
		"config/value.txt":     "two",
		"quiet/README.md":      "# Quiet",
		"quiet/workspace.yaml": "apiVersion: loam.dev/v1alpha1\nkind: TerraformWorkspace\n",
	}))
	seen := len(w.Repo.Calls())
	w.Eventually(func() int { return len(w.Repo.Calls()) }).Should(BeNumerically(">", seen+1))

	w.Expect(busy.Outputs()).To(Equal(Data{"shared": "two"}))
	w.Expect(quiet.Runs()).To(HaveLen(1))
	w.Expect(quiet.Pods()).To(BeEmpty())
	w.Expect(quiet.Object()).To(Equal(before), "not even status is written")
}

func TestARunSeesTheRepositoryAsALaptopDoes(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{
		".gitattributes":   "*.bin filter=lfs diff=lfs merge=lfs -text\nignored.txt export-ignore\n",
		"ignored.txt":      "not exported",
		"app/link.txt":     "-> ../ignored.txt",
		"scripts/check.sh": "#!/bin/sh\necho script-ran\n",
		"app/main.tf": ScriptResource("../scripts/check.sh") +
			OutputBlock("link", `file("link.txt")`) + OutputBlock("lfs", `file("../large.bin")`) +
			OutputBlock("folder", "basename(path.cwd)") + ModuleCall("submodule", "../vendor/lib"),
	})
	lib := w.Repository("lib", Files{"main.tf": OutputBlock("value", `"from the submodule"`)})
	w.Repo.Git("clone", "--quiet", lib.Bare, "vendor/lib")
	commit := w.Repo.Push(Files{
		".gitmodules": "[submodule \"lib\"]\n\tpath = vendor/lib\n\turl = ../" + lib.Name + ".git\n",
		"large.bin":   w.Repo.LFS("from LFS"),
	})
	w.Secret("git", w.HTTPSLogin())
	ws := w.Workspace("app", FromURL(w.Repo.URLAt("GIT_HTTPS_URL"), "git"), AtRef(v1alpha1.GitRef{Commit: commit}))

	ws.WaitApplied(commit)
	w.Expect(ws.Outputs()).To(Equal(Data{"link": "not exported", "lfs": "from LFS", "folder": "app", "submodule": "from the submodule"}))
	w.Expect(ws.Run(1).Log()).To(ContainSubstring("script-ran"))
}

func TestPrivateModulesGetOnlyTheirOwnHostsCredential(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	module := func(name string) *Repository {
		return w.Repository(name, Files{"main.tf": OutputBlock("value", `"`+name+`"`)})
	}
	https, ssh, other := module("https"), module("ssh"), module("other")
	commit := w.Repo.Push(Files{"app/main.tf": ModuleCall("https", "git::"+https.URLAt("GIT_HTTPS_URL")) +
		ModuleCall("ssh", "git::"+ssh.URLAt("GIT_SSH_URL")) + ModuleCall("other", "git::"+other.URLAt("GIT_OTHER_URL"))})
	w.Repo.Git("tag", "--annotate", "--message", "Release", "v1")
	w.Repo.Git("push", "--quiet", "origin", "v1")
	w.Repo.Push(Files{"app/main.tf": "not released"})
	private := w.Environment("private", "local", func(env *v1alpha1.EnvironmentSpec) {
		env.Credentials = []v1alpha1.HostCredential{
			w.HostCredential(w.DemoEnv("GIT_HTTPS_URL"), w.HTTPSLogin()),
			w.HostCredential(w.DemoEnv("GIT_SSH_URL"), w.SSHLogin()),
			w.HostCredential(w.DemoEnv("GIT_OTHER_URL"), Data{"ca.crt": w.DemoFile("GIT_CA_FILE")}),
		}
	})
	ws := w.Workspace("app", InEnvironment(private), FromURL(w.Repo.URLAt("GIT_SSH_URL"), ""), AtRef(v1alpha1.GitRef{Tag: "v1"}))

	ws.WaitApplied(commit)
	w.Expect(ws.Outputs()).To(Equal(Data{"https": "https", "ssh": "ssh", "other": "other"}))
	w.Expect(https.Calls()).To(ContainElement(HaveField("HadAuth", true)))
	w.Expect(other.Calls()).To(HaveEach(HaveField("HadAuth", false)))
	w.ExpectHidden(w.DemoEnv("GIT_PASSWORD"))
}

func TestTheNewTipIsPlannedAfterHistoryIsRewritten(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"base"`)})
	w.Repo.Git("switch", "--quiet", "--create", "x/y")
	first := w.Repo.Push(Files{"app/main.tf": ValueModule(`"first"`)})
	ws := w.Workspace("app", Polled, AtRef(v1alpha1.GitRef{Branch: "x/y"}), ApproveAlways)
	w.Expect(ws.Run(1).WaitPhase(v1alpha1.PhaseAwaitingApproval).Inputs.Commit).To(Equal(first))

	w.Repo.Git("reset", "--quiet", "--hard", "main")
	forced := w.Repo.Push(Files{"app/main.tf": ValueModule(`"forced"`)})
	ws.Run(1).WaitPhase(v1alpha1.PhaseSuperseded)
	w.Expect(ws.Run(2).WaitPhase(v1alpha1.PhaseAwaitingApproval).Inputs.Commit).To(Equal(forced))

	w.Repo.Git("push", "--quiet", "--delete", "origin", "x/y")
	w.Repo.Git("branch", "--move", "x")
	renamed := w.Repo.Push(Files{"app/main.tf": ValueModule(`"renamed"`)})
	ws.Edit(AtRef(v1alpha1.GitRef{Branch: "x"}))
	w.Eventually(ws.Runs).Should(ContainElement(HaveField("Status", And(
		HaveField("Phase", v1alpha1.PhaseAwaitingApproval), HaveField("Inputs.Commit", renamed)))))
	w.Expect(ws.Status().State.Applies).To(BeZero())
}

func TestALockFileForAnotherPlatformGetsTheCommandThatMendsIt(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	const provider = "registry.terraform.io/hashicorp/null"
	versions, err := os.ReadDir(filepath.Join(w.DemoEnv("PROVIDERS"), provider))
	w.Must(err)
	w.Repo.Push(Files{
		"app/main.tf": `resource "null_resource" "main" {}`,
		"app/.terraform.lock.hcl": `provider "` + provider + `" {
  version = "` + versions[0].Name() + `"
  hashes  = ["h1:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU="]
}
`,
	})

	failed := w.Workspace("app").WaitReason(problem.InitFailed)
	w.Expect(Ready(failed).Message).To(ContainSubstring("terraform providers lock -platform=linux_"))
}
