package engine

import (
	"cmp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/loam-operator/loam/internal/protocol"
)

func checkFailed(status tfjson.CheckStatus) bool {
	return status == tfjson.CheckStatusFail || status == tfjson.CheckStatusError
}

func failedInPlan(checks []tfjson.CheckResultStatic) []protocol.FailedCheck {
	var failed []protocol.FailedCheck
	for _, check := range checks {
		for _, instance := range check.Instances {
			if !checkFailed(instance.Status) {
				continue
			}
			var messages []string
			for _, problem := range instance.Problems {
				messages = append(messages, problem.Message)
			}
			failed = append(failed, protocol.FailedCheck{Address: instance.Address.ToDisplay, Message: strings.Join(messages, "; ")})
		}
	}
	return sortChecks(failed)
}

// FailedChecks are those that did not hold at the end of the last apply.
func (s *State) FailedChecks() []protocol.FailedCheck {
	var failed []protocol.FailedCheck
	for _, result := range s.stored.CheckResults {
		for _, object := range result.Objects {
			if checkFailed(object.Status) {
				failed = append(failed, protocol.FailedCheck{Address: object.Address, Message: strings.Join(object.Messages, "; ")})
			}
		}
	}
	return sortChecks(failed)
}

func sortChecks(checks []protocol.FailedCheck) []protocol.FailedCheck {
	slices.SortFunc(checks, func(a, b protocol.FailedCheck) int { return cmp.Compare(a.Address, b.Address) })
	return checks
}
