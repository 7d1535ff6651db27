package pullrequest_test

import (
	"encoding/pem"
	"net/http/httptest"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/controllertest"
	"github.com/loam-operator/loam/test/gitrepo"
	"github.com/loam-operator/loam/test/testbed/control"
	"github.com/loam-operator/loam/test/testbed/forgeserver"
)

func TestMain(m *testing.M) { controllertest.Main(m) }

// forgeWorld is a world whose repository is on a forge, and whose workspace app is applied.
type forgeWorld struct {
	*controllertest.World
	t     *testing.T
	forge control.Forge
	app   *v1alpha1.TerraformWorkspace
}

func newForgeWorld(t *testing.T, kind control.ForgeKind) *forgeWorld {
	w := &forgeWorld{World: controllertest.New(t), t: t}
	forges := forgeserver.New(w.Repo.Root)
	api := httptest.NewTLSServer(forges.API())
	t.Cleanup(api.Close)
	people := httptest.NewServer(forges.Control())
	t.Cleanup(people.Close)
	var err error
	w.forge, err = control.Client{URL: people.URL}.CreateForge(t.Context(), control.ForgeRepository{
		Kind: kind, Name: w.Repo.Name, Users: map[string]control.Access{"writer": control.Write, "reader": control.Read},
	})
	w.Expect(err).NotTo(HaveOccurred())

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw})
	secret := w.SystemSecret(map[string]string{"token": w.forge.Token, "ca.crt": string(authority)})
	w.Create(secret)
	w.Edit(w.Environment, func() {
		w.Environment.Spec.Forges = []v1alpha1.Forge{{
			Type: v1alpha1.ForgeType(kind), URL: api.URL, SecretRef: v1alpha1.LocalReference{Name: secret.Name},
			Interval: controllertest.EverySecond(),
		}}
	})
	w.Await(w.Environment, controllertest.BeReady(v1alpha1.ReasonAvailable))
	w.app = w.Workspace("app")
	w.Apply(w.app)
	return w
}

// open opens a request with one commit, and returns its number and that commit.
func (w *forgeWorld) open(author string, files gitrepo.Files) (number int64, head string) {
	head = w.Repo.Branch("change", files)
	number, err := w.forge.Open(w.t.Context(), control.NewRequest{Author: author, Branch: "change"})
	w.Expect(err).NotTo(HaveOccurred())
	return number, head
}

// plan plays the Job that plans a request's head, and returns its run.
func (w *forgeWorld) plan(head string) *v1alpha1.TerraformRun {
	pod := w.NextPod(w.app)
	w.Expect(pod.Run.Spec.PullRequest).To(HaveField("Head", head))
	w.Expect(pod.Assignment.ReadOnly).To(BeTrue())
	w.Expect(pod.Plan(protocol.Update)).To(Equal(runjob.VerdictFinish))
	pod.Finish()
	return pod.Run
}

// comments are those that Loam wrote.
func (w *forgeWorld) comments(number int64) ([]control.ForgeComment, error) {
	all, err := w.forge.Comments(w.t.Context(), number)
	return slices.DeleteFunc(all, func(c control.ForgeComment) bool { return c.Author != w.forge.Login }), err
}

// awaitComment waits until Loam has exactly one comment, with those words.
func (w *forgeWorld) awaitComment(number int64, words string) {
	w.t.Helper()
	w.Eventually(w.comments).WithArguments(number).Should(ConsistOf(HaveField("Text", ContainSubstring(words))))
}

// awaitPlanStatus waits until the commit's latest status loam/plan has that state, and those words in its description.
func (w *forgeWorld) awaitPlanStatus(commit, state, words string) {
	w.t.Helper()
	w.Eventually(func() (latest control.ForgeStatus, err error) {
		all, err := w.forge.Statuses(w.t.Context())
		for _, status := range all {
			if status.Commit == commit && status.Name == "loam/plan" {
				latest = status
			}
		}
		return latest, err
	}).Should(And(HaveField("State", state), HaveField("Description", ContainSubstring(words))))
}

func changedApp(value string) gitrepo.Files {
	return gitrepo.Files{"app/main.tf": controllertest.Module(value)}
}

func TestARequestGetsAStatusAndOneCommentThatFollowsItsHead(t *testing.T) {
	for _, kind := range []control.ForgeKind{control.GitHub, control.GitLab} {
		t.Run(string(kind), func(t *testing.T) {
			w := newForgeWorld(t, kind)
			applied := w.app.Status.LastApplied
			number, head := w.open("writer", changedApp("second"))
			w.awaitPlanStatus(head, "pending", "")
			w.awaitComment(number, "planned by "+w.plan(head).Name)
			w.awaitPlanStatus(head, "success", "")

			head = w.Repo.Push("change", changedApp("third"))
			w.Expect(w.forge.Pushed(t.Context())).To(Succeed())
			run := w.plan(head)
			w.awaitComment(number, "planned by "+run.Name)
			w.awaitPlanStatus(head, "success", "")

			w.Expect(w.forge.End(t.Context(), number, control.Close)).Error().NotTo(HaveOccurred())
			w.awaitComment(number, "Closed")
			w.Await(w.app, HaveField("Status.LastApplied", Equal(applied)))
		})
	}
}

func TestAFailedPlanFailsTheStatus(t *testing.T) {
	w := newForgeWorld(t, control.GitHub)
	number, head := w.open("writer", changedApp("second"))
	w.NextPod(w.app).Fail(problem.New(problem.PlanFailed, "no such argument"))
	w.awaitPlanStatus(head, "failure", "")
	w.awaitComment(number, "no such argument")
	w.Await(w.app, controllertest.BeReady(v1alpha1.ReasonApplied))
}

func TestARequestThatChangesNoWorkspaceGetsOnlyAStatus(t *testing.T) {
	w := newForgeWorld(t, control.GitHub)
	number, head := w.open("writer", gitrepo.Files{"README.md": "words"})
	w.awaitPlanStatus(head, "success", "")
	w.Expect(w.comments(number)).To(BeEmpty())
	w.Expect(w.Runs(w.app)).To(HaveLen(1))
}

func TestAReadersRequestIsPlannedOnlyWhenAWriterAsks(t *testing.T) {
	w := newForgeWorld(t, control.GitHub)
	number, head := w.open("reader", changedApp("second"))
	w.awaitPlanStatus(head, "pending", "write access")
	w.awaitComment(number, "loam plan")
	w.Expect(w.Runs(w.app)).To(HaveLen(1))

	w.Expect(w.forge.Comment(t.Context(), number, "writer", "loam plan "+head)).Error().NotTo(HaveOccurred())
	w.plan(head)
	w.awaitPlanStatus(head, "success", "")
}
