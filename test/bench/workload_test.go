//go:build cluster

package bench

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/runner/engine"
	. "github.com/loam-operator/loam/test/harness"
)

const lockFileName = ".terraform.lock.hcl"

// workload is a module that both Loam and the bare engine apply, each to resources and S3 state of its own.
type workload struct {
	*World
	engine v1alpha1.EngineName
	// parameters is how many aws_ssm_parameter the module has. With none, it has one terraform_data.
	parameters int
	env, lock  string
	edits      int
}

func newWorkload(w *World, name v1alpha1.EngineName, parameters int) *workload {
	l := &workload{World: w, engine: name, parameters: parameters, env: w.Environment("dev", "dev")}
	w.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	w.SetDefaultEventuallyTimeout(10 * time.Minute)
	if parameters > 0 {
		dir := l.folder("lock", "")
		l.Exec(dir, l.program(), "providers", "lock", "-fs-mirror="+w.DemoEnv("PROVIDERS"), "-platform=linux_"+runtime.GOARCH)
		lock, err := os.ReadFile(filepath.Join(dir, lockFileName))
		w.Must(err)
		l.lock = string(lock)
	}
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
resource "aws_ssm_parameter" "main" {
  count = %d
  name  = "/%s/%s/${count.index}"
  type  = "String"
  value = "%d"
}
`, l.parameters, l.Namespace, name, l.edits) + OutputBlock("first", "aws_ssm_parameter.main[0].name")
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

// bare times init, plan and apply of a change, from a fresh folder. The first call creates the resources.
func (l *workload) bare(cliConfig string) sample {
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
	return timed(l.World, func() {
		for _, args := range [][]string{{"init"}, {"plan", "-out=plan"}, {"apply", "plan"}} {
			l.Exec(dir, "env", append(command, args...)...)
		}
	})
}

// applied makes workspaces, and waits until they have created their resources.
func (l *workload) applied(names ...string) []*Workspace {
	l.Repo.Push(l.changed(names))
	var all []*Workspace
	for _, name := range names {
		all = append(all, l.Workspace(name, InEnvironment(l.env), func(s *Spec) {
			s.Engine.Name = l.engine
			s.Source.Interval = &metav1.Duration{Duration: time.Hour}
		}))
	}
	for _, ws := range all {
		ws.WaitReady()
	}
	return all
}

func (l *workload) changed(names []string) Files {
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
		l.Eventually(ws.Pods).Should(BeEmpty())
	}
	commit := l.Repo.Push(l.changed(names))
	return timed(l.World, func() {
		l.Expect(l.Repo.SendWebhook(l.DemoEnv("WEBHOOK_TOKEN"))).To(Equal(http.StatusAccepted))
		for _, ws := range workspaces {
			reached(ws, commit)
		}
	})
}

func untilApplied(ws *Workspace, commit string) { ws.WaitApplied(commit) }
