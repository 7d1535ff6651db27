package harness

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

// The users that the repository of each ForgeWorld has.
const (
	Author     = "author"
	Maintainer = "maintainer"
	Colleague  = "colleague"
	Reader     = "reader"
	Stranger   = "stranger"
)

// The commit statuses, and their states.
const (
	PlanStatus   = "loam/plan"
	ApplyStatus  = "loam/apply"
	MergedStatus = "loam/merged/main"

	StatusPending = "pending"
	StatusSuccess = "success"
	StatusFailure = "failure"
)

var ForgeKinds = []control.ForgeKind{control.GitHub, control.GitLab}

func OnBothForges(t *testing.T, test func(*testing.T, control.ForgeKind)) {
	t.Parallel()
	for _, kind := range ForgeKinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, kind)
		})
	}
}

// ForgeWorld is a world whose repository is on a forge, which its local environment names.
type ForgeWorld struct {
	*World
	Forge control.Forge
	entry v1alpha1.Forge
}

type ForgeSettings = control.ForgeRepository

// WithoutWebhooks makes the manager poll the forge each second. With webhooks, it polls once an hour.
func WithoutWebhooks(s *ForgeSettings) { s.WebhookURL = "" }

func NewForgeWorld(t testing.TB, kind control.ForgeKind, content Files, changes ...func(*ForgeSettings)) *ForgeWorld {
	t.Helper()
	w := &ForgeWorld{World: NewWorld(t, nil)}
	w.Repo = w.Repository(map[control.ForgeKind]string{control.GitHub: "org/infra", control.GitLab: "org/subgroup/infra"}[kind], content)
	w.AtEnd(func() { w.Must(os.RemoveAll(filepath.Join(w.DemoEnv("GIT_DIR"), w.Namespace+"-org"))) })
	settings := ForgeSettings{
		Kind: kind, Name: w.Repo.Name, WebhookSecret: w.DemoEnv("WEBHOOK_TOKEN"),
		WebhookURL: strings.TrimSuffix(w.DemoEnv("WEBHOOK_URL"), "generic") + strings.ToLower(string(kind)),
		Protection: control.Protection{Mergers: control.Write},
		Users: map[string]control.Access{
			Author: control.Write, Maintainer: control.Maintain, Colleague: control.Write, Reader: control.Triage, Stranger: control.NoAccess,
		},
	}
	for _, change := range changes {
		change(&settings)
	}
	var err error
	w.Forge, err = Testbed.CreateForge(w.Ctx, settings)
	w.Must(err)

	login := Data{"token": w.Forge.Token}
	if settings.App {
		login = Data{"githubAppID": fmt.Sprint(w.Forge.AppID), "githubAppPrivateKey": w.Forge.AppKey}
	}
	login["ca.crt"] = w.DemoFile("GIT_CA_FILE")
	interval := time.Hour
	if settings.WebhookURL == "" {
		interval = time.Second
	}
	url := w.DemoEnv("FORGE_URL")
	w.entry = v1alpha1.Forge{
		Type:      v1alpha1.ForgeType(kind),
		URL:       url,
		SecretRef: w.HostCredential(url, login).SecretRef,
		Interval:  &metav1.Duration{Duration: interval},
	}
	w.EditEnvironment(w.LocalEnv, w.UseForge)
	t.Cleanup(w.reportFailure)
	return w
}

func (w *ForgeWorld) UseForge(e *EnvSpec) { e.Forges = []v1alpha1.Forge{w.entry} }

func (w *ForgeWorld) EditRules(change func(*v1alpha1.PullRequestRules)) {
	w.T.Helper()
	w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { change(&e.PullRequests) })
}

// AppliedBeforeMerge is a Ready workspace that `loam apply` may apply.
func (w *ForgeWorld) AppliedBeforeMerge(name string, changes ...func(*Spec)) *Workspace {
	w.T.Helper()
	w.EditRules(func(r *v1alpha1.PullRequestRules) { r.ApplyBeforeMerge = true })
	ws := w.Workspace(name, append(changes, BeforeMerge)...)
	ws.WaitReady()
	return ws
}

// branchOffMain checks out a branch at the tip that main has on the server.
func (w *ForgeWorld) branchOffMain(r *Repository, branch string) {
	w.T.Helper()
	r.Git("fetch", "--quiet", w.Repo.Bare, "main")
	r.Git("checkout", "--quiet", "-B", branch, "FETCH_HEAD")
}

func (w *ForgeWorld) PushMain(content Files) string {
	w.T.Helper()
	w.branchOffMain(w.Repo, "main")
	commit := w.Repo.Push(content)
	w.Must(w.Forge.Pushed(w.Ctx))
	return commit
}

func (w *ForgeWorld) Calls() []control.ForgeCall {
	w.T.Helper()
	calls, err := w.Forge.Calls(w.Ctx)
	w.Must(err)
	return calls
}

func (w *ForgeWorld) CallsSince(start time.Time) []control.ForgeCall {
	w.T.Helper()
	return slices.DeleteFunc(w.Calls(), func(call control.ForgeCall) bool { return call.Time.Before(start) })
}

// Statuses are all of that name that the commit has had, oldest first.
func (w *ForgeWorld) Statuses(commit, name string) []control.ForgeStatus {
	w.T.Helper()
	all, err := w.Forge.Statuses(w.Ctx)
	w.Must(err)
	return slices.DeleteFunc(all, func(s control.ForgeStatus) bool { return s.Commit != commit || s.Name != name })
}

// WaitStatus waits until that is the commit's latest status of the name, and returns its description.
func (w *ForgeWorld) WaitStatus(commit, name, state string) string {
	w.T.Helper()
	var latest control.ForgeStatus
	w.Eventually(func() control.ForgeStatus {
		for _, s := range w.Statuses(commit, name) {
			latest = s
		}
		return latest
	}).Should(HaveField("State", state), "%s of %s", name, commit)
	return latest.Description
}

func (w *ForgeWorld) Records() []v1alpha1.TerraformPullRequest {
	w.T.Helper()
	var all v1alpha1.TerraformPullRequestList
	w.Must(Cluster.List(w.Ctx, &all))
	return slices.DeleteFunc(all.Items, func(r v1alpha1.TerraformPullRequest) bool {
		return !strings.HasSuffix(r.Spec.Repository, "/"+w.Repo.Name)
	})
}

func (w *ForgeWorld) reportFailure() {
	if !w.T.Failed() {
		return
	}
	for _, record := range w.Records() {
		text, _ := yaml.Marshal(record.Status)
		w.T.Logf("--- request %+v\n%s", record.Spec.PullRequestFacts, text)
		comments, _ := w.Forge.Comments(w.Ctx, record.Spec.Number)
		for _, comment := range comments {
			w.T.Logf("--- comment by %s\n%.3000s", comment.Author, comment.Text)
		}
	}
	calls := w.Calls()
	w.T.Logf("--- the last calls to the forge\n%s", ListCalls(calls[max(0, len(calls)-20):]))
}

func ListCalls(calls []control.ForgeCall) string {
	var list strings.Builder
	for _, call := range calls {
		fmt.Fprintln(&list, call.Time.Format(time.StampMilli), call.Status, call.Method, call.Path)
	}
	return list.String()
}

func (w *ForgeWorld) EnvironmentCondition(kind string) metav1.Condition {
	w.T.Helper()
	env, err := Get[v1alpha1.TerraformEnvironment](w.World, w.LocalEnv)
	w.Must(err)
	return Condition(env.Status.Conditions, kind)
}

func (w *ForgeWorld) ForgeReady() metav1.Condition {
	return w.EnvironmentCondition(v1alpha1.ConditionForgeReady)
}
