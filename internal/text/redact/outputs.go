package redact

import (
	"regexp"
	"slices"
	"strings"
)

var outputEntry = regexp.MustCompile(`^  [-+~ ] (\S+) += `)

// Outputs hides the named outputs' values in a plan's text, as the engine does for those that the module marks.
func Outputs(plan string, names []string) string {
	var masked strings.Builder
	inOutputs, hiding := false, false
	for line := range strings.Lines(plan) {
		entry := outputEntry.FindStringSubmatch(line)
		switch {
		case !inOutputs:
			inOutputs = strings.TrimSpace(line) == "Changes to Outputs:" && line[0] != ' '
		case entry != nil:
			hiding = slices.Contains(names, entry[1])
			if hiding {
				masked.WriteString(entry[0] + "(sensitive value)\n")
			}
		case line[0] != ' ' && line != "\n":
			hiding = false
		}
		if !hiding {
			masked.WriteString(line)
		}
	}
	return masked.String()
}
