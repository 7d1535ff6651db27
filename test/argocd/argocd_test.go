package argocd

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/test/tools"
)

const root = "../.."

func settings(g Gomega) Settings {
	loaded, err := Load(root)
	g.Expect(err).NotTo(HaveOccurred())
	return loaded
}

func captured(g Gomega, state string) *unstructured.Unstructured {
	content, err := os.ReadFile(filepath.Join("testdata", state+".yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	object := &unstructured.Unstructured{}
	g.Expect(yaml.Unmarshal(content, object)).To(Succeed())
	return object
}

func TestTheScriptsAndKStatusJudgeEveryCapturedState(t *testing.T) {
	for state := range States {
		t.Run(state, func(t *testing.T) {
			g := NewWithT(t)
			settings(g).Expect(g, captured(g, state), state)
		})
	}
}

func TestAHoldIsADeliberateWaitOnlyWhileSomethingIsDue(t *testing.T) {
	g := NewWithT(t)
	held := func(state string, summary conditions.Summary) *unstructured.Unstructured {
		var ws v1alpha1.TerraformWorkspace
		g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(captured(g, state).Object, &ws)).To(Succeed())
		conditions.Summarise(&ws.Status.Conditions, ws.Generation, summary)
		conditions.Set(&ws.Status.Conditions, ws.Generation, v1alpha1.ConditionHeld, true, v1alpha1.ReasonHeld, "request 7 has it")
		object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&ws)
		g.Expect(err).NotTo(HaveOccurred())
		return &unstructured.Unstructured{Object: object}
	}
	g.Expect(settings(g).Health(held("workspace-awaits-window", conditions.Summary{Health: conditions.Waiting, Reason: v1alpha1.ReasonHeld}))).
		To(And(HaveField("Status", suspended), HaveField("Message", HavePrefix("HeldByPullRequest: "))))
	g.Expect(settings(g).Health(held("workspace-applied", conditions.Summary{Health: conditions.Ready, Reason: v1alpha1.ReasonApplied}))).
		To(And(HaveField("Status", healthy), HaveField("Message", HaveSuffix("HeldByPullRequest: request 7 has it"))))
}

func TestTheSandboxHasNoStringOrMathLibrary(t *testing.T) {
	g := NewWithT(t)
	for _, call := range []string{`string.len("a")`, `("a"):len()`, `math.abs(1)`} {
		g.Expect(evaluate("return {"+call+"}", &unstructured.Unstructured{}, nil)).
			Error().To(MatchError(ContainSubstring("attempt to index")), call)
	}
}

func TestAWorkspacesActionPatchesOneField(t *testing.T) {
	g := NewWithT(t)
	awkward := map[string]any{"mixed": []any{"a", false, map[string]any{}}, "account": int64(111111111111), "none": []any{}}
	for _, variables := range []map[string]any{nil, {}, awkward} {
		applied, held := captured(g, "workspace-applied"), captured(g, "workspace-suspended")
		for _, object := range []*unstructured.Unstructured{applied, held} {
			unstructured.RemoveNestedField(object.Object, "spec", "variables")
			if variables != nil {
				g.Expect(unstructured.SetNestedMap(object.Object, variables, "spec", "variables")).To(Succeed())
				g.Expect(unstructured.SetNestedMap(object.Object, variables, "status", "outputs")).To(Succeed())
			}
		}
		g.Expect(settings(g).Patch(applied, "suspend", nil)).To(MatchJSON(`{"spec": {"suspend": true}}`))
		g.Expect(settings(g).Patch(held, "resume", nil)).To(MatchJSON(`{"spec": {"suspend": null}}`))
		g.Expect(settings(g).Patch(applied, "reconcile", nil)).To(MatchJSON(
			`{"metadata": {"annotations": {"loam.dev/reconcile": "argocd-` + applied.GetResourceVersion() + `"}}}`))
	}
}

func TestApprovingNamesThePlanThatTheMenuShowed(t *testing.T) {
	g := NewWithT(t)
	s, run := settings(g), captured(g, "run-awaits-approval")
	id, _, err := unstructured.NestedString(run.Object, "status", "plan", "id")
	g.Expect(err).NotTo(HaveOccurred())
	const approval = `{"spec": {"approval": {"plan": %q, "by": %q}}}`

	g.Expect(s.Menu(run)).To(HaveKeyWithValue("approve", MenuItem{DisplayName: "Approve plan " + id + " (+2 ~0 -0)"}))
	g.Expect(s.Patch(run, "approve", nil)).To(MatchJSON(fmt.Sprintf(approval, id, ServerUser)))
	g.Expect(s.Patch(run, "approve-as", map[string]any{"user": "remote"})).To(MatchJSON(fmt.Sprintf(approval, id, "remote")))
}

func TestALateClickChangesNothing(t *testing.T) {
	g := NewWithT(t)
	s := settings(g)
	for _, state := range []string{"run-unseen", "run-planning", "run-applying", "run-superseded", "run-succeeded"} {
		g.Expect(s.Patch(captured(g, state), "approve", nil)).Error().To(MatchError(ContainSubstring("has no plan that waits")), state)
	}
	g.Expect(s.Patch(captured(g, "run-awaits-window"), "approve", nil)).To(MatchJSON(`{}`), "the first approver stays")
	g.Expect(s.Patch(captured(g, "run-succeeded"), "cancel", nil)).Error().To(MatchError(ContainSubstring("nothing to cancel")))
}

func TestTheComponentAddsToArgoCDsSettings(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	const stock = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: argocd}, data: {own: kept}}"
	g.Expect(os.CopyFS(filepath.Join(dir, "loam"), os.DirFS(filepath.Join(root, "config", "argocd")))).To(Succeed())
	for name, content := range map[string]string{
		"kustomization.yaml": "resources: [cm.yaml, rbac.yaml]\ncomponents: [loam]\n",
		"cm.yaml":            fmt.Sprintf(stock, "argocd-cm"),
		"rbac.yaml":          fmt.Sprintf(stock, "argocd-rbac-cm"),
	} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)).To(Succeed())
	}
	built, err := exec.CommandContext(t.Context(), tools.Path(t, "kubectl"), "kustomize", dir).CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", built)

	data := map[string]Settings{}
	for document := range strings.SplitSeq(string(built), "\n---\n") {
		var configMap corev1.ConfigMap
		g.Expect(yaml.Unmarshal([]byte(document), &configMap)).To(Succeed())
		data[configMap.Name] = configMap.Data
	}
	want := settings(g)
	want["own"] = "kept"
	g.Expect(data["argocd-cm"]).To(Equal(want))
	g.Expect(data["argocd-rbac-cm"]).To(And(HaveKey("own"), HaveKey("policy.loam.csv")))
}
