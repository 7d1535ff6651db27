//go:build cluster

package e2e

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/argocd"
	. "github.com/loam-operator/loam/test/harness"
)

// tracked holds what a round trip through Go's types would rewrite, and each of Argo CD's marks.
const tracked = `
apiVersion: loam.dev/v1alpha1
kind: TerraformWorkspace
metadata:
  name: app
  labels: {app.kubernetes.io/instance: shop}
  annotations:
    argocd.argoproj.io/tracking-id: "shop:loam.dev/TerraformWorkspace:%s/app"
    argocd.argoproj.io/sync-wave: "1"
spec:
  environment: %s
  source: {url: %q, path: app, interval: 1h}
  requireApproval: Always
  timeout: 90m
  variables: {}
  varFiles: []
  dependsOn: []
  drift: {interval: 1h, ignore: []}
  outputs: {}
`

func TestGitOpsSyncsChangeNothingAndLoseNoApproval(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	w.Repo.Push(Files{"app/main.tf": w.Repo.BlockingModule()})
	w.EditEnvironment(w.LocalEnv, DailyWindow(time.Now().UTC().Add(3*time.Hour)))
	manifest := fmt.Sprintf(tracked, w.Namespace, w.LocalEnv, w.Repo.URL())
	argoSync(w, manifest)
	ws := &Workspace{World: w, Name: "app"}
	server := argoServer(w)
	plan := ws.WaitPending(1, v1alpha1.ReasonAwaitingApproval)
	workspaceNode(ws).shows("workspace-awaits-approval")
	runNode(plan.Run).shows("run-awaits-approval")

	approve := func() error { return runNode(plan.Run).click(server, "approve", nil) }
	w.Expect(approve()).To(MatchError(ContainSubstring("lacks the verb approve")))
	w.Kubectl("create", "rolebinding", "argocd-approves", "--clusterrole=loam-approver", "--serviceaccount=argocd:argocd-server")
	w.Eventually(func() error { return runNode(plan.Run).click(server, "approve-as", map[string]any{"user": "another"}) }).
		Should(MatchError(ContainSubstring("set it to %q", argocd.ServerUser)))
	w.Must(approve())
	runNode(plan.Run).shows("run-awaits-window")

	w.Expect(argoSync(w, manifest)).To(HaveSuffix("unchanged"))
	argoSync(w, manifest, "--server-side")
	w.EditEnvironment(w.LocalEnv, func(e *EnvSpec) { e.ApplyWindows = nil })
	children := []client.Object{ws.WaitBlocked()}
	for _, job := range ws.Jobs() {
		children = append(children, &job)
	}
	w.Repo.Unblock()
	w.Expect(ws.WaitReady()).To(And(HaveField("LastApplied.Run", plan.Name), HaveField("RunNumber", int64(1))))

	var declared unstructured.Unstructured
	w.Must(yaml.Unmarshal([]byte(manifest), &declared))
	live, err := workspaceNode(ws).read()
	w.Must(err)
	w.Expect(live.Object["spec"]).To(Equal(declared.Object["spec"]))
	w.Expect(live.GetGeneration()).To(BeEquivalentTo(1))
	for _, child := range append(children, resourceTree(ws, plan.Run)...) {
		w.Expect(child.GetLabels()).NotTo(HaveKey("app.kubernetes.io/instance"), child.GetName())
		w.Expect(child.GetAnnotations()).NotTo(HaveKey(HavePrefix("argocd.argoproj.io/")), child.GetName())
	}
}

// resourceTree returns a run, its texts and the outputs, and asserts the owners by which Argo CD shows them and does not prune them.
func resourceTree(ws *Workspace, r *Run) []client.Object {
	record, err := Get[v1alpha1.TerraformRun](ws.World, r.Name)
	ws.Must(err)
	outputs, err := Get[corev1.Secret](ws.World, ws.Object().OutputsSecretName())
	ws.Must(err)
	ws.Expect(metav1.IsControlledBy(record, ws.Object())).To(BeTrue())
	ws.Expect(metav1.IsControlledBy(outputs, ws.Object())).To(BeTrue())
	children := []client.Object{record, outputs}
	for _, name := range []string{record.Status.PlanConfigMap, record.Status.LogConfigMap} {
		text, err := Get[corev1.ConfigMap](ws.World, name)
		ws.Must(err)
		ws.Expect(metav1.IsControlledBy(text, record)).To(BeTrue(), name)
		children = append(children, text)
	}
	return children
}

func TestGitOpsExamplesPassTheAPIServer(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	w.Expect(w.Kubectl("apply", "--dry-run=server", "--filename=examples/argocd/waves")).
		To(And(ContainSubstring("terraformworkspace.loam.dev/orders"), ContainSubstring("deployment.apps/orders")))
	w.Expect(w.Kubectl("apply", "--dry-run=server", "--kustomize=examples/argocd/services")).
		To(ContainSubstring("terraformworkspace.loam.dev/base"))
}

func TestGitOpsPatchesInstallWithKubectl(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	for _, name := range []string{"argocd-cm", "argocd-rbac-cm"} {
		w.ConfigMap(name, Data{"own": "kept"})
		w.Kubectl("patch", "configmap", name, "--type=merge", "--patch-file=config/argocd/"+name+".yaml")
	}
	want := argoSettings(w)
	want["own"] = "kept"
	w.Expect(Get[corev1.ConfigMap](w, "argocd-cm")).To(HaveField("Data", Equal(Data(want))))
	w.Expect(Get[corev1.ConfigMap](w, "argocd-rbac-cm")).To(HaveField("Data", And(HaveKey("own"), HaveKey("policy.loam.csv"))))
}
