package admission_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// runOf is a valid run of the operation.
func (w world) runOf(operation v1alpha1.Operation) *v1alpha1.TerraformRun {
	run := w.newRun()
	run.Spec.Operation, run.Spec.Environment = operation, "prod"
	publicKey := strings.Repeat("0", 64)
	switch operation {
	case v1alpha1.OperationUnlock:
		run.Spec.LockID = "1"
	case v1alpha1.OperationRestoreState:
		run.Spec.StateVersion = 1
	case v1alpha1.OperationListResources, v1alpha1.OperationPullState:
		run.Spec.State = &v1alpha1.StateRequest{PublicKey: publicKey}
	case v1alpha1.OperationImport:
		run.Spec.State = &v1alpha1.StateRequest{PublicKey: publicKey, Addresses: []string{"a.b"}, ImportID: "1"}
	case v1alpha1.OperationRemoveFromState, v1alpha1.OperationMoveInState:
		run.Spec.State = &v1alpha1.StateRequest{Addresses: []string{"a.b", "a.c"}}
	case v1alpha1.OperationPushState:
		run.Spec.State = &v1alpha1.StateRequest{Upload: &v1alpha1.ChunkedData{Parts: []string{"part"}, Digest: "0"}}
	}
	return run
}

func (w world) renamedFrom(namespace string) *v1alpha1.TerraformWorkspace {
	ws := w.newWorkspace()
	ws.Spec.State.MovedFrom = &v1alpha1.WorkspaceReference{Namespace: namespace, Name: "orders"}
	return ws
}

func TestAdmissionAsksForAnApproverWhereTheTraitsDo(t *testing.T) {
	w := newWorld(t)
	createRuns := rule("create", "terraformruns")
	editor := w.bind("editor", "loam-editor")
	w.grant("dev-approver", createRuns, rule("approve", "terraformenvironments", "dev"))
	w.grant("prod-approver", createRuns, rule("approve", "terraformenvironments", "prod"))
	w.grant("neighbour", createRuns)
	newWorld(t).bind("neighbour", "loam-approver")
	for _, operation := range v1alpha1.Operations() {
		withoutEnvironment := w.runOf(operation)
		withoutEnvironment.Spec.Environment = ""
		if !operation.NeedsApprover() {
			w.Expect(editor.Create(t.Context(), w.runOf(operation))).To(Succeed(), "%s", operation)
			w.Expect(editor.Create(t.Context(), withoutEnvironment)).To(Succeed(), "%s", operation)
			continue
		}
		w.Expect(w.as(manager).Create(t.Context(), withoutEnvironment)).
			To(MatchError(ContainSubstring("name the workspace's environment")), "%s", operation)
		for _, user := range []string{"editor", "dev-approver", "neighbour"} {
			w.Expect(w.as(user).Create(t.Context(), w.runOf(operation))).
				To(beRefused(user + " lacks the verb approve on terraformenvironments/prod in namespace " + w.namespace))
		}
		for _, user := range []string{"prod-approver", manager} {
			w.Expect(w.as(user).Create(t.Context(), w.runOf(operation))).To(Succeed())
		}
	}
}

func TestRenamingAcrossNamespacesTakesTheRightToDelete(t *testing.T) {
	w, old := newWorld(t), newWorld(t)
	editor, mover := w.bind("editor", "loam-editor"), w.bind("mover", "loam-editor")
	old.grant("mover", rule("delete", "terraformworkspaces", "orders"))
	refused := beRefused("lacks the verb delete")

	local, moved := w.renamedFrom(""), w.renamedFrom(old.namespace)
	w.Expect(editor.Create(t.Context(), local)).To(Succeed())
	w.Expect(editor.Create(t.Context(), w.renamedFrom(w.namespace))).To(Succeed())
	w.Expect(w.patch(editor, local, `spec: {state: {movedFrom: {namespace: `+old.namespace+`}}}`)).To(refused)
	w.Expect(editor.Create(t.Context(), moved)).To(refused)
	w.Expect(mover.Create(t.Context(), moved)).To(Succeed())
	w.Expect(w.patch(mover, moved, `spec: {state: {movedFrom: {name: billing}}}`)).To(refused)
	w.Expect(w.patch(editor, moved, `spec: {suspend: true}`)).To(Succeed())
	w.Expect(w.patch(editor, moved, `spec: {state: null}`)).To(Succeed())
}

func TestOnlyARunInLoamRunsNamesAnotherNamespace(t *testing.T) {
	w := newWorld(t)
	run := w.newRun()
	run.Spec.WorkspaceNamespace = w.namespace
	w.Expect(w.as(manager).Create(t.Context(), run)).To(beRefused("only for a run in the namespace loam-runs"))
	run.Namespace = v1alpha1.RunsNamespace
	w.Expect(w.as(manager).Create(t.Context(), run)).To(Succeed())

	w.move(run, waiting())
	w.Expect(w.patch(w.bind("tenant", "loam-approver"), run, approval(planID, "tenant"))).To(beRefused("cannot patch"))
	platform := world{w.WithT, t, v1alpha1.RunsNamespace}.bind("platform", "loam-approver")
	w.Expect(w.patch(platform, run, approval(planID, "platform"))).To(Succeed())
}

func TestOnlyTheManagerTiesARunToAWorkspace(t *testing.T) {
	w := newWorld(t)
	editor, refused := w.bind("editor", "loam-editor"), beRefused("loam.dev/workspace-uid ties")
	run := w.newRun()
	run.Annotations = map[string]string{v1alpha1.WorkspaceUIDAnnotation: "1"}
	w.Expect(editor.Create(t.Context(), run)).To(refused)
	w.Expect(w.as(manager).Create(t.Context(), run)).To(Succeed())
	w.Expect(w.patch(editor, run, `metadata: {annotations: {loam.dev/workspace-uid: "2"}}`)).To(refused)
	w.Expect(w.patch(editor, run, `metadata: {annotations: null}`)).To(refused)
	w.Expect(w.patch(editor, run, `metadata: {annotations: {note: hello}}`)).To(Succeed())
}
