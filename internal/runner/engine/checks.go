package engine

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/protocol"
)

// checkStatus is "pass", "fail", "error", or "unknown" for a check that has to wait for an apply.
type checkStatus string

func (s checkStatus) failed() bool { return s == "fail" || s == "error" }

// plannedCheck is an entry of a plan's checks.
type plannedCheck struct {
	Instances []struct {
		Address struct {
			Text string `json:"to_display"`
		} `json:"address"`
		Status   checkStatus `json:"status"`
		Problems []struct {
			Message string `json:"message"`
		} `json:"problems"`
	} `json:"instances"`
}

func failedInPlan(checks []plannedCheck) []protocol.FailedCheck {
	var failed []protocol.FailedCheck
	for _, check := range checks {
		for _, instance := range check.Instances {
			if !instance.Status.failed() {
				continue
			}
			var messages []string
			for _, problem := range instance.Problems {
				messages = append(messages, problem.Message)
			}
			failed = append(failed, protocol.FailedCheck{Address: instance.Address.Text, Message: strings.Join(messages, "; ")})
		}
	}
	return sortChecks(failed)
}

// FailedChecks are those that did not hold at the end of the last apply.
func (s *State) FailedChecks() []protocol.FailedCheck {
	var stored struct {
		Results []struct {
			Objects []struct {
				Address  string      `json:"object_addr"`
				Status   checkStatus `json:"status"`
				Messages []string    `json:"failure_messages"`
			} `json:"objects"`
		} `json:"check_results"`
	}
	_ = json.Unmarshal(s.Document, &stored) // Only the absence of a state does not parse.
	var failed []protocol.FailedCheck
	for _, result := range stored.Results {
		for _, object := range result.Objects {
			if object.Status.failed() {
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
