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
	"github.com/loam-operator/loam/test/testbed/control"
)

var inForeground = client.PropagationPolicy(metav1.DeletePropagationForeground)

func destroyedOnDeletion(s *spec) {
	s.DeletionPolicy, s.RequireApproval = v1alpha1.Destroy, v1alpha1.ApproveNever
}

func destroyedOnApproval(s *spec) { s.DeletionPolicy = v1alpha1.Destroy }

func retainedOnDeletion(s *spec) { s.DeletionPolicy = v1alpha1.Retain }

// pushMarked gives each of these workspaces a folder with a marked resource, and more code.
func (w *world) pushMarked(more files) {
	content := files{}
	for name, code := range more {
		content[name+"/main.tf"] = w.marked(name, "1") + code
	}
	w.repo.push(content)
}

func TestDeletionKeepsOrDestroysWhatWasApplied(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.pushMarked(files{
		"kept":     "",
		"half":     running("exit 1 # ${terraform_data.witness.id}"),
		"unusable": calling("gone", "git::"+w.demo("GIT_URL")+"/no-such-module.git"),
	})
	kept, half, unusable := w.workspace("kept"), w.workspace("half", destroyedOnDeletion), w.workspace("unusable", destroyedOnDeletion)

	half.waitReason(problem.ApplyFailed)
	half.beginDeletion(inForeground)
	unusable.waitReason(problem.InitFailed)
	unusable.delete()
	kept.waitReady()
	kept.delete()
	half.waitDeleted()

	kept.expectThingKept()
	half.expectThingDestroyed()
	w.Expect(unusable.marks()).To(BeEmpty())
}

func TestADestroyWaitsAndASuccessorFindsWhatWasKept(t *testing.T) {
	t.Parallel()
	for backend, like := range map[string]string{"embedded": "local", "S3": "dev"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, nil)
			w.pushMarked(files{"app": ""})
			inEnv := inEnvironment(w.environment("own", like))
			ws := w.workspace("app", inEnv, destroyedOnApproval)
			before := ws.waitReady().State

			// One Application prunes the workspace, and another applies its manifest.
			ws.beginDeletion(inForeground)
			w.Expect(ws.waitPending(2, v1alpha1.ReasonAwaitingApproval).message).To(ContainSubstring("`loam keep app`"))
			w.must(cluster.Patch(w.ctx, ws.object(), client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"application": "second"}}}`))))
			w.Expect(w.loamAs(w.user("editor").flags(), "", "keep", "app")).To(And(HaveField("Code", 0), HaveField("Stderr", BeEmpty())))
			ws.waitDeleted()

			ws = w.workspace("app", inEnv, destroyedOnApproval)
			found := ws.waitReady()
			ws.expectNoChanges(found)
			w.Expect(found.State).To(And(HaveField("Location", before.Location), HaveField("StateVersion", before.StateVersion)))
			ws.expectThingKept()
			w.Expect(w.loam("keep", "app")).To(failsSaying("is not being deleted"))

			ws.beginDeletion()
			ws.wait("its destroy's plan", func(s status) bool { return s.PendingPlan != nil })
			w.Expect(w.loamAs(nil, "yes\n", "approve", "app")).To(And(HaveField("Code", 0), HaveField("Stderr", ContainSubstring("this is its destroy"))))
			ws.waitDeleted()
			ws.expectThingDestroyed()
		})
	}
}

func TestDestroysWaitOnWhenTheirNamespaceIsDeleted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.pushMarked(files{"kept": "", "gone": ""})
	kept, gone := w.workspace("kept", destroyedOnApproval), w.workspace("gone", destroyedOnApproval)
	kept.waitReady()
	gone.waitReady()
	kept.beginDeletion()
	kept.waitPending(2, v1alpha1.ReasonAwaitingApproval)

	w.must(cluster.Delete(w.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}))
	for _, ws := range []*workspace{kept, gone} {
		ws.wait("a destroy that waits elsewhere", func(s status) bool { return strings.Contains(ready(s).Message, "in namespace "+runsNamespace) })
		ws.expectThingKept()
	}
	w.exec(projectRoot, "kubectl", "annotate", "tfws", "kept", "--namespace", w.namespace, v1alpha1.KeepAnnotation+"=true")
	w.loamOK("approve", "gone", "--plan", gone.status().PendingPlan.ID)
	kept.waitDeleted()
	gone.waitDeleted()
	kept.expectThingKept()
	gone.expectThingDestroyed()
}

func TestADeletionWaitsForTheApplyAndForTheEnvironmentsApproval(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.pushMarked(files{"app": w.repo.heldOpen()})
	ws := w.workspace("app", destroyedOnDeletion)
	ws.waitHeldOpen()
	w.editEnvironment(w.local, func(env *envSpec) { env.RequireApproval = v1alpha1.ApproveAlways })

	ws.beginDeletion(inForeground)
	w.Eventually(ws.runs).Should(HaveExactElements(HaveField("DeletionTimestamp", Not(BeNil()))))
	w.repo.letGo()
	plan := ws.waitPending(2, v1alpha1.ReasonAwaitingApproval)
	w.Expect(ws.status()).To(And(HaveField("LastApplied.Run", "app-1"), HaveField("PendingPlan.Destroy", BeEquivalentTo(4))))
	ws.expectThingKept()

	w.must(plan.approve(w.user("approver"), plan.id))
	ws.waitDeleted()
	ws.expectThingDestroyed()
}

func TestDestroyNeedsNeitherTheNamespaceNorGitNorTheModuleNorTheSecrets(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.pushMarked(files{"app": variable("password", "string") + storing("var.password")})
	secret := w.secret("db", data{"password": canary()})
	ws := w.workspace("app", inEnvironment(w.environment("dev", "dev")), destroyedOnDeletion, polled,
		variablesFrom(v1alpha1.VariableSource{SecretRef: named(secret.Name)}))
	location := ws.waitReady().State.Location

	w.repo.git("rm", "--quiet", "-r", "app")
	w.repo.push(nil)
	ws.wait("the module to be missed", func(s status) bool { return !isReady(s) })
	w.fault(control.Fault{Service: control.Git, Repo: w.repo.name, Status: http.StatusServiceUnavailable})
	w.must(cluster.Delete(w.ctx, secret))
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}
	w.must(cluster.Delete(w.ctx, namespace))

	homeless := func() ([]v1alpha1.TerraformRun, error) {
		var runs v1alpha1.TerraformRunList
		err := cluster.List(w.ctx, &runs, w.ofWorld()...)
		return runs.Items, err
	}
	w.Eventually(homeless).Should(HaveExactElements(HaveField("Spec.Operation", v1alpha1.OperationDestroy)))
	ws.waitDeleted()
	ws.expectThingDestroyed()
	w.Expect(w.account(stateAccount).object(location)).NotTo(ContainSubstring("terraform_data"))
	w.Eventually(homeless).Should(BeEmpty())
	w.Eventually(func() error { return cluster.Get(w.ctx, client.ObjectKeyFromObject(namespace), namespace) }).
		Should(MatchError(apierrors.IsNotFound, "is not found"))
}

func TestAFailingDestroyIsMendedByAPushOrCalledOff(t *testing.T) {
	t.Parallel()
	const protected = "resource \"terraform_data\" \"protected\" {\n  lifecycle {\n    prevent_destroy = true\n  }\n}\n"
	w := newWorld(t, nil)
	w.pushMarked(files{"mended": protected, "kept": protected})
	mended, kept := w.workspace("mended", destroyedOnDeletion, polled), w.workspace("kept", destroyedOnDeletion)
	for _, ws := range []*workspace{mended, kept} {
		ws.waitReady()
		ws.beginDeletion()
	}
	for _, ws := range []*workspace{mended, kept} {
		w.Expect(ready(ws.waitReason(problem.PlanFailed)).Message).To(And(ContainSubstring("terraform_data.protected"), ContainSubstring("Retain")))
	}

	w.pushMarked(files{"mended": ""})
	kept.edit(retainedOnDeletion)
	mended.waitDeleted()
	kept.waitDeleted()
	mended.expectThingDestroyed()
	kept.expectThingKept()
}
