//go:build cluster

package e2e

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

// pushMarked gives each of these workspaces a folder with a marked resource, and more code.
func pushMarked(w *World, more Files) {
	content := Files{}
	for name, code := range more {
		content[name+"/main.tf"] = w.MarkedResource(name, "1") + code
	}
	w.Repo.Push(content)
}

func TestDeletionKeepsOrDestroysWhatWasApplied(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	pushMarked(w, Files{
		"kept":     "",
		"half":     ScriptResource("exit 1 # ${terraform_data.witness.id}"),
		"unusable": ModuleCall("gone", "git::"+w.DemoEnv("GIT_URL")+"/no-such-module.git"),
	})
	kept, half, unusable := w.Workspace("kept"), w.Workspace("half", DestroyedOnDeletion), w.Workspace("unusable", DestroyedOnDeletion)

	half.WaitReason(problem.ApplyFailed)
	half.BeginDeletion(InForeground)
	unusable.WaitReason(problem.InitFailed)
	unusable.Delete()
	kept.WaitReady()
	kept.Delete()
	half.WaitDeleted()

	kept.ExpectResourceKept()
	half.ExpectResourceDestroyed()
	w.Expect(unusable.Marks()).To(BeEmpty())
}

func TestADestroyWaitsAndASuccessorFindsWhatWasKept(t *testing.T) {
	t.Parallel()
	for backend, like := range map[string]string{"embedded": "local", "S3": "dev"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w := NewWorld(t, nil)
			pushMarked(w, Files{"app": ""})
			inEnv := InEnvironment(w.Environment("own", like))
			ws := w.Workspace("app", inEnv, DestroyedOnApproval)
			before := ws.WaitReady().State

			// One Application prunes the workspace, and another applies its manifest.
			ws.BeginDeletion(InForeground)
			w.Expect(ws.WaitPending(2, v1alpha1.ReasonAwaitingApproval).Message).To(ContainSubstring("`loam keep app`"))
			w.Must(Cluster.Patch(w.Ctx, ws.Object(),
				client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"application": "second"}}}`))))
			w.Expect(w.LoamAs(w.User("editor").Flags(), "", "keep", "app")).To(And(HaveField("Code", 0), HaveField("Stderr", BeEmpty())))
			ws.WaitDeleted()

			ws = w.Workspace("app", inEnv, DestroyedOnApproval)
			found := ws.WaitReady()
			ws.ExpectNoChanges(found)
			w.Expect(found.State).To(And(HaveField("Location", before.Location), HaveField("StateVersion", before.StateVersion)))
			ws.ExpectResourceKept()
			w.Expect(w.Loam("keep", "app")).To(failsSaying("is not being deleted"))

			ws.BeginDeletion()
			ws.Wait("its destroy's plan", func(s Status) bool { return s.PendingPlan != nil })
			w.Expect(w.LoamAs(nil, "yes\n", "approve", "app")).
				To(And(HaveField("Code", 0), HaveField("Stderr", ContainSubstring("this is its destroy"))))
			ws.WaitDeleted()
			ws.ExpectResourceDestroyed()
		})
	}
}

func TestDestroysWaitOnWhenTheirNamespaceIsDeleted(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	pushMarked(w, Files{"kept": "", "gone": ""})
	kept, gone := w.Workspace("kept", DestroyedOnApproval), w.Workspace("gone", DestroyedOnApproval)
	kept.WaitReady()
	gone.WaitReady()
	kept.BeginDeletion()
	kept.WaitPending(2, v1alpha1.ReasonAwaitingApproval)

	w.Must(Cluster.Delete(w.Ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}))
	for _, ws := range []*Workspace{kept, gone} {
		ws.Wait("a destroy that waits elsewhere", func(s Status) bool {
			return strings.Contains(Ready(s).Message, "in namespace "+RunsNamespace)
		})
		ws.ExpectResourceKept()
	}
	w.Exec(ProjectRoot, "kubectl", "annotate", "tfws", "kept", "--namespace", w.Namespace, v1alpha1.KeepAnnotation+"=true")
	w.LoamOK("approve", "gone", "--plan", gone.Status().PendingPlan.ID)
	kept.WaitDeleted()
	gone.WaitDeleted()
	kept.ExpectResourceKept()
	gone.ExpectResourceDestroyed()
}

func TestADeletionWaitsForTheApplyAndForTheEnvironmentsApproval(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	pushMarked(w, Files{"app": w.Repo.BlockingModule()})
	ws := w.Workspace("app", DestroyedOnDeletion)
	ws.WaitBlocked()
	w.EditEnvironment(w.LocalEnv, func(env *EnvSpec) { env.RequireApproval = v1alpha1.ApproveAlways })

	ws.BeginDeletion(InForeground)
	w.Eventually(ws.Runs).Should(HaveExactElements(HaveField("DeletionTimestamp", Not(BeNil()))))
	w.Repo.Unblock()
	plan := ws.WaitPending(2, v1alpha1.ReasonAwaitingApproval)
	w.Expect(ws.Status()).To(And(HaveField("LastApplied.Run", "app-1"), HaveField("PendingPlan.Destroy", BeEquivalentTo(4))))
	ws.ExpectResourceKept()

	w.Must(plan.Approve(w.User("approver"), plan.ID))
	ws.WaitDeleted()
	ws.ExpectResourceDestroyed()
}

func TestDestroyNeedsNeitherTheNamespaceNorGitNorTheModuleNorTheSecrets(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	pushMarked(w, Files{"app": VariableBlock("password", "string") + ValueModule("var.password")})
	secret := w.Secret("db", Data{"password": Canary()})
	ws := w.Workspace("app", InEnvironment(w.Environment("dev", "dev")), DestroyedOnDeletion, Polled,
		VariablesFrom(v1alpha1.VariableSource{SecretRef: LocalRef(secret.Name)}))
	location := ws.WaitReady().State.Location

	w.Repo.Git("rm", "--quiet", "-r", "app")
	w.Repo.Push(nil)
	ws.Wait("the module to be missed", func(s Status) bool { return !IsReady(s) })
	w.Fault(control.Fault{Service: control.Git, Repo: w.Repo.Name, Status: http.StatusServiceUnavailable})
	w.Must(Cluster.Delete(w.Ctx, secret))
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}
	w.Must(Cluster.Delete(w.Ctx, namespace))

	homeless := func() ([]v1alpha1.TerraformRun, error) {
		var runs v1alpha1.TerraformRunList
		err := Cluster.List(w.Ctx, &runs, w.InRunsNamespace()...)
		return runs.Items, err
	}
	w.Eventually(homeless).Should(HaveExactElements(HaveField("Spec.Operation", v1alpha1.OperationDestroy)))
	ws.WaitDeleted()
	ws.ExpectResourceDestroyed()
	w.Expect(w.Account(StateAccount).Object(location)).NotTo(ContainSubstring("terraform_data"))
	w.Eventually(homeless).Should(BeEmpty())
	w.Eventually(func() error { return Cluster.Get(w.Ctx, client.ObjectKeyFromObject(namespace), namespace) }).
		Should(MatchError(apierrors.IsNotFound, "is not found"))
}

func TestAFailingDestroyIsMendedByAPushOrCalledOff(t *testing.T) {
	t.Parallel()
	const protected = "resource \"terraform_data\" \"protected\" {\n  lifecycle {\n    prevent_destroy = true\n  }\n}\n"
	w := NewWorld(t, nil)
	pushMarked(w, Files{"mended": protected, "kept": protected})
	mended, kept := w.Workspace("mended", DestroyedOnDeletion, Polled), w.Workspace("kept", DestroyedOnDeletion)
	for _, ws := range []*Workspace{mended, kept} {
		ws.WaitReady()
		ws.BeginDeletion()
	}
	for _, ws := range []*Workspace{mended, kept} {
		w.Expect(Ready(ws.WaitReason(problem.PlanFailed)).Message).
			To(And(ContainSubstring("terraform_data.protected"), ContainSubstring("Retain")))
	}

	pushMarked(w, Files{"mended": ""})
	kept.Edit(RetainedOnDeletion)
	mended.WaitDeleted()
	kept.WaitDeleted()
	mended.ExpectResourceDestroyed()
	kept.ExpectResourceKept()
}
