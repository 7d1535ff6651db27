package gate

import (
	"fmt"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/creates"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	maxListedUnaccounted = 100
	maxUnaccountedBytes  = 32 << 10
	maxNamedUnaccounted  = 3
	maxQuotedBytes       = 160
)

// Unaccounted is a record of creates as status holds it, within fixed bounds. It is nil for an empty one.
func Unaccounted(record protocol.Creates) *v1alpha1.Unaccounted {
	record = creates.Fit(record)
	if record.Count() == 0 {
		return nil
	}
	shown, room := &v1alpha1.Unaccounted{Count: record.Count()}, maxUnaccountedBytes
	record.Listed = record.Listed[:min(len(record.Listed), maxListedUnaccounted)]
	for i, block := range creates.Imports(record) {
		entry := record.Listed[i]
		room -= len(entry.Address) + len(entry.ID) + len(block)
		if room < 0 {
			break
		}
		shown.Resources = append(shown.Resources, v1alpha1.UnaccountedResource{
			Address: entry.Address, ID: entry.ID, Stage: string(entry.Stage), Import: block,
		})
	}
	return shown
}

// unaccountedParts go into a plan's id, so that an approval covers only the unaccounted creates that the approver saw.
func unaccountedParts(record protocol.Creates) []string {
	if record.Count() == 0 {
		return nil
	}
	parts := []string{fmt.Sprint("unaccounted ", record.Count())}
	for _, entry := range record.Listed {
		parts = append(parts, entry.AddressKey+" "+entry.IDKey)
	}
	return parts
}

func explainUnaccounted(unaccounted *v1alpha1.Unaccounted) string {
	if unaccounted == nil {
		return ""
	}
	var named []string
	for _, resource := range unaccounted.Resources[:min(len(unaccounted.Resources), maxNamedUnaccounted)] {
		name := redact.Clip(resource.Address, maxQuotedBytes)
		if resource.ID != "" {
			name += fmt.Sprintf(" with id %q", redact.Clip(resource.ID, maxQuotedBytes))
		}
		named = append(named, name)
	}
	if more := int(unaccounted.Count) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("%d not named here", more))
	}
	return fmt.Sprintf("an interrupted apply may have created resources that the state lacks (%s): "+
		"commit the import blocks at the top of the plan, or approve it to go on without them", strings.Join(named, ", "))
}
