package harness

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// World is what one test owns: a namespace, a git repository and an environment.
type World struct {
	Gomega
	T testing.TB
	// Ctx lasts through the test's clean-up.
	Ctx       context.Context
	Namespace string
	Repo      *Repository
	// LocalEnv is the world's copy of the demo's environment of that name.
	LocalEnv string
	// removals run last, so that a failure's report shows the world as the test left it.
	removals *[]func()
}

// NewWorld makes a namespace, an environment with embedded state, and a repository with a first commit of content.
func NewWorld(t testing.TB, content Files) *World {
	t.Helper()
	w := (&World{Ctx: context.WithoutCancel(t.Context()), Namespace: "e2e-" + strings.ToLower(rand.Text()[:6]), removals: new([]func())}).In(t)
	t.Cleanup(w.finish)
	w.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}})
	w.LocalEnv = w.Environment("local", "local")
	w.Repo = w.Repository("infra", content)
	return w
}

// In is the same world for a subtest.
func (w *World) In(t testing.TB) *World {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(WaitTimeout)
	g.SetDefaultEventuallyPollingInterval(PollInterval)
	sub := *w
	sub.T, sub.Gomega = t, g
	return &sub
}

func (w *World) AtEnd(remove func()) { *w.removals = append(*w.removals, remove) }

// finish deletes workspaces at once, so that their retries take no time from other tests.
func (w *World) finish() {
	if w.T.Failed() {
		w.T.Log(w.describe())
		if os.Getenv("E2E_KEEP") != "" {
			return
		}
	}
	w.Must(Cluster.DeleteAllOf(w.Ctx, &v1alpha1.TerraformWorkspace{}, client.InNamespace(w.Namespace)))
	for _, remove := range *w.removals {
		remove()
	}
}

func (w *World) Must(err error) {
	w.T.Helper()
	w.Expect(err).NotTo(HaveOccurred())
}

func (w *World) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: w.Namespace, Name: name}
}

// Create makes an object. One outside the world's namespace is deleted when the test ends.
func (w *World) Create(object client.Object) {
	w.T.Helper()
	w.Must(Cluster.Create(w.Ctx, object))
	if object.GetNamespace() != w.Namespace {
		w.AtEnd(func() { w.Must(client.IgnoreNotFound(Cluster.Delete(w.Ctx, object))) })
	}
}

// Get reads an object of the world's namespace, or of the cluster.
func Get[T any, P interface {
	*T
	client.Object
}](w *World, name string) (P, error) {
	object := P(new(T))
	return object, Cluster.Get(w.Ctx, client.ObjectKey{Namespace: w.Namespace, Name: name}, object)
}

// Update changes the stored version of an object.
func (w *World) Update(object client.Object, change func()) {
	w.T.Helper()
	w.Must(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := Cluster.Get(w.Ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		change()
		return Cluster.Update(w.Ctx, object)
	}))
}

type Data = map[string]string

func (w *World) Secret(name string, content Data) *corev1.Secret {
	w.T.Helper()
	secret := &corev1.Secret{ObjectMeta: w.Meta(name), StringData: content}
	w.Create(secret)
	return secret
}

func (w *World) ConfigMap(name string, content Data) {
	w.T.Helper()
	w.Create(&corev1.ConfigMap{ObjectMeta: w.Meta(name), Data: content})
}

// Exec runs a program in dir, and returns what it printed.
func (w *World) Exec(dir, program string, args ...string) string {
	w.T.Helper()
	command := exec.CommandContext(w.Ctx, program, args...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "CHECKPOINT_DISABLE=1")
	out, err := command.CombinedOutput()
	w.Expect(err).NotTo(HaveOccurred(), "%s %s: %s", program, strings.Join(args, " "), out)
	return strings.TrimSpace(string(out))
}

// Canary is a dummy secret that nothing else holds.
func Canary() string { return "canary" + rand.Text() }

func (w *World) JSON(value any) string {
	w.T.Helper()
	text, err := json.Marshal(value)
	w.Must(err)
	return string(text)
}
