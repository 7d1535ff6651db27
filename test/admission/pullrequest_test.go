package admission_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func (w world) newRequest() *v1alpha1.TerraformPullRequest {
	request := &v1alpha1.TerraformPullRequest{ObjectMeta: metav1.ObjectMeta{GenerateName: "infra-"}}
	request.Spec.State, request.Spec.Fork = v1alpha1.PullRequestOpen, true
	return request
}

func (w world) request() *v1alpha1.TerraformPullRequest {
	request := w.newRequest()
	w.Expect(w.as(manager).Create(w.t.Context(), request)).To(Succeed())
	return request
}

func TestOnlyTheManagerMakesAndWritesAPullRequest(t *testing.T) {
	w := newWorld(t)
	admin, request, refused := server.Client, w.request(), beRefused("only the Loam manager makes and writes a TerraformPullRequest")
	w.Expect(admin.Create(t.Context(), w.newRequest())).To(refused)
	for _, edit := range []string{`spec: {head: other}`, `spec: {fork: null}`, `spec: {state: Merged}`} {
		w.Expect(w.patch(admin, request, edit)).To(refused, edit)
	}
	trusted := request.DeepCopy()
	trusted.Status.Trusted = true
	w.Expect(admin.Status().Update(t.Context(), trusted.DeepCopy())).To(refused)
	w.Expect(admin.Status().Patch(t.Context(), trusted.DeepCopy(), client.MergeFrom(request))).To(refused)
	w.Expect(admin.Update(t.Context(), trusted)).To(Succeed())
	w.Expect(trusted.Status.Trusted).To(BeFalse(), "an update of the object leaves its status alone")

	trusted.Status.Trusted = true
	w.Expect(w.as(manager).Status().Update(t.Context(), trusted)).To(Succeed())
	w.Expect(w.patch(w.as(manager), request, `spec: {head: other}`)).To(Succeed())
}

func TestAPullRequestCanBeDeletedAndCollected(t *testing.T) {
	w := newWorld(t)
	admin, request := server.Client, w.request()
	for _, edit := range ownershipEdits {
		w.Expect(w.patch(admin, request, edit)).To(Succeed(), edit)
	}
	w.Expect(admin.Delete(t.Context(), request, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
	w.Expect(w.patch(admin, request, `metadata: {finalizers: null}`)).To(Succeed(), "as the garbage collector does")
	w.Expect(admin.Get(t.Context(), client.ObjectKeyFromObject(request), request)).To(MatchError(ContainSubstring("not found")))
}

func TestOnlyTheManagerMakesAPullRequestsRun(t *testing.T) {
	w := newWorld(t)
	editor, run := w.bind("editor", "loam-editor"), w.newRun()
	run.Spec.Operation, run.Spec.PullRequest = v1alpha1.OperationPlan, &v1alpha1.RunPullRequest{Name: "infra-7"}
	for _, person := range []client.Client{editor, server.Client} {
		w.Expect(person.Create(t.Context(), run.DeepCopy())).To(beRefused("only the manager makes the runs of a pull request"))
	}
	w.Expect(w.as(manager).Create(t.Context(), run)).To(Succeed())
	w.Expect(w.patch(editor, run, `spec: {cancel: true}`)).To(Succeed())

	collector := w.grant("system:serviceaccount:kube-system:generic-garbage-collector",
		rule("patch", "terraformruns"), rule("delete", "terraformruns"))
	for _, edit := range ownershipEdits {
		w.Expect(w.patch(collector, run, edit)).To(Succeed(), edit)
	}
	w.Expect(collector.Delete(t.Context(), run)).To(Succeed())
}
