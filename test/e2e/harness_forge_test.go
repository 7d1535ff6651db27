package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/testbed/control"
)

// The people of every forge world.
const (
	author     = "author"
	maintainer = "maintainer"
	colleague  = "colleague"
	reader     = "reader"
	stranger   = "stranger"
)

// The commit statuses, and their states.
const (
	planStatus   = "loam/plan"
	applyStatus  = "loam/apply"
	mergedStatus = "loam/merged/main"

	statusPending = "pending"
	statusSuccess = "success"
	statusFailure = "failure"
)

var forgeKinds = []control.ForgeKind{control.GitHub, control.GitLab}

func onBothForges(t *testing.T, test func(*testing.T, control.ForgeKind)) {
	t.Parallel()
	for _, kind := range forgeKinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, kind)
		})
	}
}

// forgeWorld is a world whose repository is on a forge, which its local environment names.
type forgeWorld struct {
	*world
	forge control.Forge
	entry v1alpha1.Forge
}

type forgeSettings = control.ForgeRepository

// withoutWebhooks leaves the forge to be polled each second. Otherwise only its webhooks tell of anything within an hour.
func withoutWebhooks(s *forgeSettings) { s.WebhookURL = "" }

func newForgeWorld(t testing.TB, kind control.ForgeKind, content files, changes ...func(*forgeSettings)) *forgeWorld {
	t.Helper()
	w := &forgeWorld{world: newWorld(t, nil)}
	w.repo = w.repository(map[control.ForgeKind]string{control.GitHub: "org/infra", control.GitLab: "org/subgroup/infra"}[kind], content)
	w.atEnd(func() { w.must(os.RemoveAll(filepath.Join(w.demo("GIT_DIR"), w.namespace+"-org"))) })
	settings := forgeSettings{
		Kind: kind, Name: w.repo.name, WebhookSecret: w.demo("WEBHOOK_TOKEN"),
		WebhookURL: strings.TrimSuffix(w.demo("WEBHOOK_URL"), "generic") + strings.ToLower(string(kind)),
		Protection: control.Protection{Mergers: control.Write},
		Users: map[string]control.Access{
			author: control.Write, maintainer: control.Maintain, colleague: control.Write, reader: control.Triage, stranger: control.NoAccess,
		},
	}
	for _, change := range changes {
		change(&settings)
	}
	var err error
	w.forge, err = testbed.CreateForge(w.ctx, settings)
	w.must(err)

	login, interval := data{"token": w.forge.Token}, time.Hour
	if settings.App {
		login = data{"githubAppID": fmt.Sprint(w.forge.AppID), "githubAppPrivateKey": w.forge.AppKey}
	}
	if login["ca.crt"] = w.demoFile("GIT_CA_FILE"); settings.WebhookURL == "" {
		interval = time.Second
	}
	url := w.demo("FORGE_URL")
	w.entry = v1alpha1.Forge{Type: v1alpha1.ForgeType(kind), URL: url, SecretRef: w.hostCredential(url, login).SecretRef, Interval: &metav1.Duration{Duration: interval}}
	w.editEnvironment(w.local, w.namingTheForge)
	t.Cleanup(w.reportFailure)
	return w
}

func (w *forgeWorld) namingTheForge(e *envSpec) { e.Forges = []v1alpha1.Forge{w.entry} }

func (w *forgeWorld) editRules(change func(*v1alpha1.PullRequestRules)) {
	w.t.Helper()
	w.editEnvironment(w.local, func(e *envSpec) { change(&e.PullRequests) })
}

func beforeMerge(s *spec) { s.PullRequests.ApplyBeforeMerge = true }

// appliedBeforeMerge is a Ready workspace that `loam apply` may apply.
func (w *forgeWorld) appliedBeforeMerge(name string, changes ...func(*spec)) *workspace {
	w.t.Helper()
	w.editRules(func(r *v1alpha1.PullRequestRules) { r.ApplyBeforeMerge = true })
	ws := w.workspace(name, append(changes, beforeMerge)...)
	ws.waitReady()
	return ws
}

// branchOffMain checks out a branch at the tip that main has on the server.
func (w *forgeWorld) branchOffMain(r *repository, branch string) {
	w.t.Helper()
	r.git("fetch", "--quiet", w.repo.bare, "main")
	r.git("checkout", "--quiet", "-B", branch, "FETCH_HEAD")
}

func (w *forgeWorld) pushMain(content files) string {
	w.t.Helper()
	w.branchOffMain(w.repo, "main")
	commit := w.repo.push(content)
	w.must(w.forge.Pushed(w.ctx))
	return commit
}

func (w *forgeWorld) calls() []control.ForgeCall {
	w.t.Helper()
	calls, err := w.forge.Calls(w.ctx)
	w.must(err)
	return calls
}

func (w *forgeWorld) callsSince(start time.Time) []control.ForgeCall {
	w.t.Helper()
	return slices.DeleteFunc(w.calls(), func(call control.ForgeCall) bool { return call.Time.Before(start) })
}

// statuses are all of that name that the commit has had, oldest first.
func (w *forgeWorld) statuses(commit, name string) []control.ForgeStatus {
	w.t.Helper()
	all, err := w.forge.Statuses(w.ctx)
	w.must(err)
	return slices.DeleteFunc(all, func(s control.ForgeStatus) bool { return s.Commit != commit || s.Name != name })
}

// waitStatus waits until that is the commit's latest status of the name, and returns its description.
func (w *forgeWorld) waitStatus(commit, name, state string) string {
	w.t.Helper()
	var latest control.ForgeStatus
	w.Eventually(func() control.ForgeStatus {
		for _, s := range w.statuses(commit, name) {
			latest = s
		}
		return latest
	}).Should(HaveField("State", state), "%s of %s", name, commit)
	return latest.Description
}

func (w *forgeWorld) records() []v1alpha1.TerraformPullRequest {
	w.t.Helper()
	var all v1alpha1.TerraformPullRequestList
	w.must(cluster.List(w.ctx, &all))
	return slices.DeleteFunc(all.Items, func(r v1alpha1.TerraformPullRequest) bool {
		return !strings.HasSuffix(r.Spec.Repository, "/"+w.repo.name)
	})
}

func (w *forgeWorld) reportFailure() {
	if !w.t.Failed() {
		return
	}
	for _, record := range w.records() {
		text, _ := yaml.Marshal(record.Status)
		w.t.Logf("--- request %+v\n%s", record.Spec.PullRequestFacts, text)
		comments, _ := w.forge.Comments(w.ctx, record.Spec.Number)
		for _, comment := range comments {
			w.t.Logf("--- comment by %s\n%.3000s", comment.Author, comment.Text)
		}
	}
	calls := w.calls()
	w.t.Logf("--- the last calls to the forge\n%s", listCalls(calls[max(0, len(calls)-20):]))
}

func listCalls(calls []control.ForgeCall) string {
	var list strings.Builder
	for _, call := range calls {
		fmt.Fprintln(&list, call.Time.Format(time.StampMilli), call.Status, call.Method, call.Path)
	}
	return list.String()
}
