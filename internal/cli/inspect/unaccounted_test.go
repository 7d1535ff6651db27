package inspect

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/term"
)

func TestStatusPrintsTheImportsOfUnaccountedResources(t *testing.T) {
	const block = "import {\n  to = queue.a\n  id = \"one\"\n}\n"
	ws := &workspace{}
	ws.Status.Unaccounted = &v1alpha1.Unaccounted{Count: 3, Resources: []v1alpha1.UnaccountedResource{{Import: block}}}
	NewWithT(t).Expect(describe(ws).text(term.Style{})).To(And(ContainSubstring("\n"+block), ContainSubstring("2 more")))
}
