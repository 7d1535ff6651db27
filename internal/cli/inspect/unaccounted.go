package inspect

import (
	"fmt"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/text/printable"
)

// unaccountedText has the import blocks unindented, so that they can be copied.
func unaccountedText(unaccounted *v1alpha1.Unaccounted, style term.Style) string {
	if unaccounted == nil {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\n%s\n", style.Bold(fmt.Sprintf("Unaccounted resources: %d", unaccounted.Count)))
	text.WriteString("An interrupted apply may have created them, and the state may lack them. " +
		"Commit these blocks to import those that exist.\n")
	for _, resource := range unaccounted.Resources {
		text.WriteString("\n" + printable.Clean(resource.Import))
	}
	if more := int(unaccounted.Count) - len(unaccounted.Resources); more > 0 {
		fmt.Fprintf(&text, "\n# For %d more, see the top of the next plan, which `loam show` prints.\n", more)
	}
	return text.String()
}
