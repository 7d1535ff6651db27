//go:build cluster

package bench

import (
	_ "embed"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/runner/engine"
	. "github.com/loam-operator/loam/test/harness"
)

const lockFileName = ".terraform.lock.hcl"

//go:embed testdata/service.tf
var serviceResources string

// shape is what a module holds, and which engine applies it.
type shape struct {
	engine v1alpha1.EngineName
	// parameters is how many aws_ssm_parameter the module has. With none, it has one terraform_data.
	parameters int
	// more are resources that no change touches.
	more string
}

// workload is a module that both Loam and the bare engine apply, each to resources and S3 state of its own.
type workload struct {
	*World
	shape
	env, lock string
	edits     int
}

// lockFiles are kept by engine, because making one hashes the whole provider.
var lockFiles = map[v1alpha1.EngineName]string{}

func newWorkload(w *World, module shape) *workload {
	l := &workload{World: w, shape: module, env: w.Environment("dev", "dev")}
	w.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	w.SetDefaultEventuallyTimeout(5 * time.Minute)
	if l.parameters == 0 {
		return l
	}
	if lockFiles[l.engine] == "" {
		dir := l.folder("lock", "")
		l.Exec(dir, l.program(), "providers", "lock", "-fs-mirror="+w.DemoEnv("PROVIDERS"), "-platform=linux_"+runtime.GOARCH)
		lock, err := os.ReadFile(filepath.Join(dir, lockFileName))
		w.Must(err)
		lockFiles[l.engine] = string(lock)
	}
	l.lock = lockFiles[l.engine]
	return l
}

func (l *workload) program() string { return engine.Programs[string(l.engine)] }

// module has a value that no earlier call gave it.
func (l *workload) module(name string) string {
	l.edits++
	if l.parameters == 0 {
		return ValueModule(fmt.Sprint(l.edits))
	}
	return fmt.Sprintf(`provider "aws" {
  region = "eu-west-1"
}
locals {
  name = "%s-%s"
}
resource "aws_ssm_parameter" "main" {
  count = %d
  name  = "/${local.name}/${count.index}"
  type  = "String"
  value = "%d"
}
`, l.Namespace, name, l.parameters, l.edits) + OutputBlock("first", "aws_ssm_parameter.main[0].name") + l.more
}

func (l *workload) folder(name, more string) string {
	dir := l.T.TempDir()
	l.Must(os.WriteFile(filepath.Join(dir, "main.tf"), []byte(l.module(name)+more), 0o600))
	l.Must(os.WriteFile(filepath.Join(dir, lockFileName), []byte(l.lock), 0o600))
	return dir
}

func (l *workload) unpackedMirror() string {
	return fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", l.DemoEnv("PROVIDERS"))
}

// bare times init, plan and apply of a change, from a fresh folder.
func (l *workload) bare() sample {
	return l.runBare(l.unpackedMirror(), changeCommands)
}

var (
	changeCommands = [][]string{{"init"}, {"plan", "-out=plan"}, {"apply", "plan"}}
	createCommands = [][]string{{"init"}, {"apply", "-auto-approve"}}
)

func (l *workload) runBare(cliConfig string, commands [][]string) sample {
	dir := l.folder("bare", fmt.Sprintf(`terraform {
  backend "s3" {
    bucket         = "loam-demo-state"
    key            = "bare/%s.tfstate"
    region         = "eu-west-1"
    use_lockfile   = true
    use_path_style = true
    assume_role    = { role_arn = %q }
  }
}
`, l.Namespace, RoleARN(StateAccount, "bare")))
	config := filepath.Join(l.T.TempDir(), "cli.tfrc")
	l.Must(os.WriteFile(config, []byte(cliConfig), 0o600))
	command := []string{"TF_CLI_CONFIG_FILE=" + config, "AWS_ACCESS_KEY_ID=demo", "AWS_SECRET_ACCESS_KEY=demo", l.program()}
	for _, variable := range []string{"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_STS", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL_IAM"} {
		command = append([]string{variable + "=" + l.DemoEnv("AWS_URL")}, command...)
	}
	defer os.RemoveAll(dir)
	return timedCommands(l.World, func() {
		for _, args := range commands {
			l.Exec(dir, "env", append(command, args...)...)
		}
	})
}

// applied makes workspaces, and waits until they have created their resources.
func (l *workload) applied(names ...string) []*Workspace {
	return l.waitReady(l.workspaces(names))
}

// appliedBesideBare is applied, while the bare engine creates its own resources.
func (l *workload) appliedBesideBare(names ...string) []*Workspace {
	all := l.workspaces(names)
	l.runBare(l.unpackedMirror(), createCommands)
	return l.waitReady(all)
}

func (l *workload) workspaces(names []string) (all []*Workspace) {
	l.Repo.Push(l.changed(names...))
	for _, name := range names {
		all = append(all, l.Workspace(name, InEnvironment(l.env), func(s *Spec) {
			s.Engine.Name = l.engine
			s.Source.Interval = &metav1.Duration{Duration: time.Hour}
		}))
	}
	return all
}

func (l *workload) waitReady(all []*Workspace) []*Workspace {
	for _, ws := range all {
		ws.WaitReady()
	}
	l.waitIdle()
	return all
}

// waitIdle waits until the workload's pods are gone, so that their end takes no time from the next sample.
func (l *workload) waitIdle() { l.Eventually(l.pods).Should(BeEmpty()) }

func (l *workload) pods() []corev1.Pod {
	var pods corev1.PodList
	l.Must(Cluster.List(l.Ctx, &pods, l.InRunsNamespace()...))
	return pods.Items
}

func (l *workload) changed(names ...string) Files {
	content := Files{}
	for _, name := range names {
		content[name+"/main.tf"] = l.module(name)
		if l.lock != "" {
			content[name+"/"+lockFileName] = l.lock
		}
	}
	return content
}

// push changes the workspaces' modules in one commit, and times from the webhook until each is as reached wants.
func (l *workload) push(reached func(ws *Workspace, commit string), workspaces ...*Workspace) sample {
	var names []string
	for _, ws := range workspaces {
		names = append(names, ws.Name)
	}
	commit := l.Repo.Push(l.changed(names...))
	return l.timedPods(func() {
		l.Expect(l.Repo.SendWebhook(l.DemoEnv("WEBHOOK_TOKEN"))).To(Equal(http.StatusAccepted))
		for _, ws := range workspaces {
			reached(ws, commit)
		}
	})
}

func untilApplied(ws *Workspace, commit string) { ws.WaitApplied(commit) }

func (l *workload) pushToReady(ws *Workspace) benchCase {
	return benchCase{"push to Ready", func() sample { return l.push(untilApplied, ws) }}
}
