//go:build cluster

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

func TestRunsOfANewProviderGetItsSchemaFromTheNode(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	publishProvider(w, "1.0.0")
	w.Repo.Push(Files{"app/main.tf": usingProvider(w, "1.0.0")})
	ws := w.Workspace("app")

	ws.WaitReady()
	check := ws.OneOff("check", v1alpha1.OperationDriftCheck)
	check.Succeeded()
	for _, r := range []*Run{ws.Run(1), check} {
		w.Expect(r.Log()).To(ContainSubstring("The schema of registry.terraform.io/%s/null comes from the node's cache.", w.Namespace), r.Name)
	}
}
