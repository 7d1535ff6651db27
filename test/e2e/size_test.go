//go:build cluster

package e2e

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

func TestALargePlanAndStateApplyOnceAndALargeOutputIsNamed(t *testing.T) {
	t.Parallel()
	random := make([]byte, 3<<20)
	_, _ = rand.Read(random)
	blob := base64.StdEncoding.EncodeToString(random)
	w := NewWorld(t, Files{
		"app/blob.txt": blob,
		"app/main.tf": `resource "terraform_data" "main" { triggers_replace = file("blob.txt") }` + "\n" +
			OutputBlock("small", "sha256(terraform_data.main.triggers_replace)") + OutputBlock("large", `file("part.txt")`),
		"app/part.txt": blob[:2<<20],
	})
	ws := w.Workspace("app")

	first := ws.WaitReady()
	w.Expect(first.Published.TooLarge).To(ConsistOf("large"))
	w.Expect(ws.Outputs()).To(Equal(Data{"small": fmt.Sprintf("%x", sha256.Sum256([]byte(blob)))}))
	w.Expect(len(w.JSON(first))).To(BeNumerically("<", 8<<10))

	ws.Reconcile()
	w.Expect(ws.WaitNextRun(first).State).To(Equal(first.State), "the stored state reads back, and nothing is applied again")
}

func TestAWorkspacesSizeAndChildrenLevelOff(t *testing.T) {
	t.Parallel()
	const kept = 10
	w := NewWorld(t, Files{"app/main.tf": OutputBlock("value", "1")})
	ws := w.Workspace("app")
	first := ws.WaitReady()

	last := first
	for range kept + 1 {
		ws.Reconcile()
		last = ws.WaitNextRun(last)
	}

	w.Expect(last.RunNumber).To(BeEquivalentTo(kept+2), "one run for each request")
	w.Expect(last.State.Applies).To(Equal(first.State.Applies))
	w.Expect(len(w.JSON(last))).To(BeNumerically("<", len(w.JSON(first))+256))
	w.Eventually(ws.Runs).Should(HaveLen(kept))
	w.Eventually(ws.Jobs).Should(BeEmpty())
	w.Eventually(ws.Pods).Should(BeEmpty())
	w.Eventually(func() []corev1.ConfigMap { return w.Visible().ConfigMaps.Items }).
		ShouldNot(ContainElement(HaveField("Labels", HaveKeyWithValue(v1alpha1.RunLabel, BeElementOf("app-1", "app-2")))))
}
