// Package tfconfig reads Terraform and OpenTofu configuration that nobody has vouched for. It bounds the size and
// depth of what it parses, and evaluates only literals.
package tfconfig

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/loam-operator/loam/internal/problem"
)

// MaxFileBytes is the size of the largest configuration or variable file.
const MaxFileBytes = 1 << 20

// Parse is Parser.File for a single file.
func Parse(name string, content []byte) (*hcl.File, error) {
	return NewParser(context.Background()).File(name, content)
}

func checkText(name string, content []byte, isJSON bool) error {
	switch {
	case len(content) > MaxFileBytes:
		return problem.New(problem.TooLarge, "%s has %d bytes, and the limit is %d; split it", name, len(content), MaxFileBytes)
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return problem.New(problem.InvalidConfiguration, "%s is not UTF-8 text; save it as UTF-8", name)
	case isJSON && bytes.HasPrefix(content, []byte("\ufeff")):
		return problem.New(problem.InvalidConfiguration,
			"%s:1: the engines refuse a byte-order mark in JSON; save the file as UTF-8 without one", name)
	}
	return nil
}

// Invalid turns the first error in diags into a problem. It is nil when there is none.
func Invalid(diags hcl.Diagnostics) error {
	for _, diag := range diags {
		if diag.Severity != hcl.DiagError {
			continue
		}
		place := ""
		if diag.Subject != nil {
			place = Place(*diag.Subject) + ": "
		}
		return problem.New(problem.InvalidConfiguration, "%s%s. %.400s", place, diag.Summary, strings.Join(strings.Fields(diag.Detail), " "))
	}
	return nil
}

// Place is file:line.
func Place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }
