package engine

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Diagnostic is an error or a warning of the engine. It leaves out the quoted source and the values in it.
type Diagnostic struct {
	Severity tfjson.DiagnosticSeverity `json:"severity"`
	Summary  string                    `json:"summary"`
	Detail   string                    `json:"detail"`
	Address  string                    `json:"address"`
	Range    tfjson.Range              `json:"range"`
	Snippet  struct {
		// Context is the header of the enclosing block.
		Context string `json:"context"`
	} `json:"snippet"`
}

// String is the diagnostic for the log.
func (d Diagnostic) String() string {
	label := "Warning: "
	if d.Severity == tfjson.DiagnosticSeverityError {
		label = "Error: "
	}
	return label + d.describe(d.Range.Filename)
}

func (d Diagnostic) describe(file string) string {
	var parts []string
	if file != "" {
		parts = append(parts, fmt.Sprintf("%s:%d", file, d.Range.Start.Line))
	}
	for _, part := range []string{d.Address, d.Summary, d.Detail} {
		if part := strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ": ")
}

var (
	colour      = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	frame       = regexp.MustCompile(`^[╷│╵] ?`)
	placeLine   = regexp.MustCompile(`^  on (.+) line (\d+)(?:, in (.+))?:$`)
	addressLine = regexp.MustCompile(`^  with (.+),$`)
	sourceLine  = regexp.MustCompile(`^ *\d+:( |$)|^ +[├│]`)
)

// parseDiagnostics reads the errors of a command that has no JSON stream. Other text, such as a crash, becomes one error.
func parseDiagnostics(text string) []Diagnostic {
	text = colour.ReplaceAllString(text, "") // terraform-exec leaves colour on for the state commands.
	var all []Diagnostic
	var details [][]string
	inWarning := false
	for line := range strings.Lines(text) {
		line = frame.ReplaceAllString(strings.TrimRight(line, "\r\n"), "")
		if summary, starts := strings.CutPrefix(line, "Error: "); starts {
			all = append(all, Diagnostic{Severity: tfjson.DiagnosticSeverityError, Summary: summary})
			details = append(details, nil)
			inWarning = false
			continue
		}
		inWarning = inWarning || strings.HasPrefix(line, "Warning: ")
		if inWarning || len(all) == 0 {
			continue
		}
		last := len(all) - 1
		if place := placeLine.FindStringSubmatch(line); place != nil {
			all[last].Range.Filename = place[1]
			all[last].Snippet.Context = place[3]
			all[last].Range.Start.Line, _ = strconv.Atoi(place[2]) // The pattern admits only digits.
		} else if address := addressLine.FindStringSubmatch(line); address != nil {
			all[last].Address = address[1]
		} else if !sourceLine.MatchString(line) {
			details[last] = append(details[last], strings.Fields(line)...)
		}
	}
	// Undoing the engine's word wrap lets a secret with spaces be recognised.
	for i := range all {
		all[i].Detail = strings.Join(details[i], " ")
	}
	if len(all) == 0 && !inWarning && strings.TrimSpace(text) != "" {
		return []Diagnostic{{Severity: tfjson.DiagnosticSeverityError, Summary: oneLine(text)}}
	}
	return all
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
