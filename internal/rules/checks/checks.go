// Package checks reports the check blocks of a module that do not hold. The engine only warns of them.
package checks

import (
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	maxListed    = 10
	maxTextBytes = 256
)

// Summarise is what a pod reported, within fixed bounds. It is nil when no check failed.
func Summarise(reported []protocol.FailedCheck) *v1alpha1.FailedChecks {
	if len(reported) == 0 {
		return nil
	}
	listed := min(len(reported), maxListed)
	failed := &v1alpha1.FailedChecks{More: int32(len(reported) - listed)}
	for _, check := range reported[:listed] {
		failed.Checks = append(failed.Checks, v1alpha1.FailedCheck{
			Address: redact.Clip(check.Address, maxTextBytes), Message: redact.Clip(check.Message, maxTextBytes),
		})
	}
	return failed
}
