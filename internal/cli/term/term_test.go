package term_test

import (
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/cli/term"
)

func TestColourOnlyAddsToAPlan(t *testing.T) {
	const plan = "  # a.b must be replaced\n-/+ resource \"a\" \"b\" {\n      ~ x = 1 -> 2 # forces replacement\n      + y = 1\n    }\n"
	g, coloured := NewWithT(t), term.Style{Color: true}.Plan(plan)
	g.Expect(coloured).To(And(ContainSubstring("\x1b[31m-/+"), ContainSubstring("\x1b[33m~"), ContainSubstring("\x1b[32m+")))
	g.Expect(regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, "")).To(Equal(plan))
	g.Expect(term.For(&strings.Builder{}).Plan(plan)).To(Equal(plan))
}

func TestATableLinesUpAndFitsTheScreen(t *testing.T) {
	rows := [][]term.Cell{term.Cells("A", "B"), term.Cells("long", "two\nlines "+strings.Repeat("x", 40))}
	NewWithT(t).Expect(term.Table(rows, 30)).To(Equal("A     B\nlong  two lines xxxxxxxxxxxxx…\n"))
}
