package runner

import (
	"cmp"
	"slices"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

// outputBudget leaves room in a result for the log, of which JSON can make six times the size, and for the rest.
const outputBudget = protocol.MaxReportBytes - 8*protocol.MaxTextBytes

// reportOutputs marks the outputs that hold a secret, and drops the values that do not fit, the largest first.
func reportOutputs(outputs []protocol.Output, secrets *redact.Redactor) []protocol.Output {
	const framing = len(`{"name":"","value":,"sensitive":true,"tooLarge":true},`)
	outputs = slices.Clone(outputs)
	budget := outputBudget
	for _, output := range outputs {
		budget -= framing + len(output.Name)
	}
	slices.SortStableFunc(outputs, func(a, b protocol.Output) int { return cmp.Compare(len(a.Value), len(b.Value)) })
	for i := range outputs {
		output := &outputs[i]
		output.Sensitive = output.Sensitive || secrets.ContainsJSON(output.Value)
		budget -= len(output.Value)
		if budget < 0 || len(output.Value) > protocol.MaxOutputBytes {
			output.Value, output.TooLarge = nil, true
		}
	}
	slices.SortFunc(outputs, func(a, b protocol.Output) int { return cmp.Compare(a.Name, b.Name) })
	return outputs
}
