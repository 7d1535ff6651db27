//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

// startShard runs a second manager until the test ends. The test must not be parallel.
func startShard(w *World, name string) {
	w.T.Helper()
	meta := metav1.ObjectMeta{Namespace: SystemNamespace, Name: ManagerName + "-" + name}
	shard := &appsv1.Deployment{ObjectMeta: meta, Spec: w.Manager().Spec}
	shard.Spec.Selector.MatchLabels[v1alpha1.ShardLabel], shard.Spec.Template.Labels[v1alpha1.ShardLabel] = name, name
	container := &shard.Spec.Template.Spec.Containers[0]
	container.Args = append(container.Args, "--shard="+name)
	w.Create(shard)
	w.AtEnd(func() {
		w.Eventually(w.ManagerPods).Should(HaveLen(1))
		w.Must(Cluster.Delete(w.Ctx, &coordinationv1.Lease{ObjectMeta: meta}))
	})
}

func TestAShardsWorkspaceIsLeftToItsOwnManagerAndCanDependOnAnothers(t *testing.T) {
	w := NewWorld(t, Files{
		"network/main.tf": ConstantModule("vpc-1"),
		"app/main.tf":     VariableBlock("value", "string") + ValueModule("var.value"),
	})
	network, app := &Workspace{World: w, Name: "network"}, &Workspace{World: w, Name: "app"}
	labelled := w.Manifest(app.Name, network.Feeds("value"))
	labelled.Labels = map[string]string{v1alpha1.ShardLabel: w.Namespace}
	w.Create(labelled)
	w.Workspace(network.Name).WaitReady()
	w.Expect(app.Status().ObservedGeneration).To(BeEquivalentTo(-1))

	startShard(w, w.Namespace)
	app.WaitReady()
	w.Expect(app.Outputs()).To(Equal(Data{"value": "vpc-1"}))
	w.ExpectRuns(1, network, app)
	app.Delete()
}
