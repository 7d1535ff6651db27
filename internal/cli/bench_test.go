package cli_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/text/names"
)

func BenchmarkStatusOf5000(b *testing.B) {
	const namespaces, each = 50, 100
	g := NewWithT(b)
	var seeding errgroup.Group
	seeding.SetLimit(16)
	for range namespaces {
		namespace := server.Namespace(b)
		for i := range each {
			seeding.Go(func() error { return seed(b.Context(), namespace, i) })
		}
	}
	g.Expect(seeding.Wait()).To(Succeed())
	for b.Loop() {
		listed := call(b, server.Config, "loam", "status", "-A")
		g.Expect(strings.Count(listed.Out, "\n")).To(BeNumerically(">", namespaces*each), listed.Err)
	}
}

// seed writes a workspace as an apply leaves it. One in twenty has failed since.
func seed(ctx context.Context, namespace string, i int) error {
	name := fmt.Sprintf("service-%d", i)
	ws, digest := newWorkspace(namespace, name), names.Digest(namespace, name)
	ws.Finalizers, ws.Labels = []string{v1alpha1.Finalizer}, map[string]string{"team": namespace}
	ws.Spec.Source.Path, ws.Spec.Source.Ref.Branch = "services/"+name+"/modules/base", "main"
	ws.Spec.Variables = v1alpha1.Values{"size": {Raw: []byte(`"db.r6g.large"`)}, "zones": {Raw: []byte(`["eu-west-1a","eu-west-1b"]`)}}
	ws.Spec.DependsOn = []v1alpha1.WorkspaceReference{{Name: "network"}}
	if err := server.Client.Create(ctx, ws); err != nil {
		return err
	}
	run := v1alpha1.RunReference{Run: name + "-7", UID: ws.UID}
	ws.Status = v1alpha1.WorkspaceStatus{
		ObservedGeneration: 1, Fingerprint: digest, RunNumber: 7, LastAttempted: &run,
		LastApplied: &v1alpha1.AppliedRun{
			RunReference: run, Commit: digest + digest[:8], Fingerprint: digest, Time: metav1.Now(), Engine: "terraform 1.15.5",
		},
		Drift: v1alpha1.DriftStatus{Checks: 40, CheckedAt: new(metav1.Now())},
		State: v1alpha1.StateStatus{
			Location: "s3://acme-state/prod/" + namespace + "/" + name + ".tfstate", Written: true, Applies: 7,
			StateVersion: v1alpha1.StateVersion{Lineage: string(ws.UID), Serial: 21, Resources: 30},
		},
		Outputs:   v1alpha1.Values{"endpoint": {Raw: []byte(`"` + digest + `.eu-west-1.example.com"`)}, "port": {Raw: []byte("5432")}},
		Published: &v1alpha1.PublishedOutputs{SecretName: name + "-outputs", SecretVersion: "123456", From: digest},
	}
	summary := conditions.Summary{
		Health: conditions.Ready, Reason: v1alpha1.ReasonApplied, Message: "commit " + digest[:12] + " is applied, by run " + run.Run,
	}
	if i%20 == 0 {
		summary = conditions.Summary{
			Health: conditions.Stalled, Reason: "PlanFailed", Message: strings.Repeat("main.tf:12: unsupported argument; ", 8),
		}
	}
	conditions.Summarise(&ws.Status.Conditions, 1, summary)
	conditions.Set(&ws.Status.Conditions, 1, v1alpha1.ConditionSourceReady, true, v1alpha1.ReasonFetched, "the repository was read")
	conditions.Set(&ws.Status.Conditions, 1, v1alpha1.ConditionDrifted, false, v1alpha1.ReasonNoDrift,
		"nothing differed from the code at the last look")
	return server.Client.Status().Update(ctx, ws)
}
