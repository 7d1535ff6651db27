package gate

import (
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

// ActionReport bounds what a pod says of its actions. It clips an address as a plan's summary does, so that the two match.
func ActionReport(actions protocol.Actions) v1alpha1.ActionReport {
	bound := func(addresses []string) (bounded []string) {
		for _, address := range addresses[:min(len(addresses), protocol.MaxReportedActions)] {
			bounded = append(bounded, redact.Clip(address, maxNameBytes))
		}
		return bounded
	}
	return v1alpha1.ActionReport{Succeeded: bound(actions.Succeeded), Unfinished: bound(actions.Unfinished)}
}
