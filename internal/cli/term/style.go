// Package term colours text and lays out tables for a terminal.
package term

import (
	"io"
	"os"
	"regexp"
	"strings"

	xterm "golang.org/x/term"

	"github.com/loam-operator/loam/internal/text/printable"
)

// Style colours text. The zero value leaves it plain.
type Style struct{ Color bool }

// For is the style of what is written to w: colour on a terminal, unless NO_COLOR is set.
func For(w io.Writer) Style {
	return Style{Color: IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	_, height := Size(w)
	return height >= 0
}

// Size is the size of the terminal w. It is -1 by -1 for anything else, and 0 by 0 for a terminal that does not say.
func Size(w io.Writer) (width, height int) {
	if file, ok := w.(*os.File); ok {
		if width, height, err := xterm.GetSize(int(file.Fd())); err == nil {
			return width, height
		}
	}
	return -1, -1
}

func (s Style) paint(code, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold is for headings.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim is for asides.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Red is for failures and deletions.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Green is for success and additions.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow is for what waits, and for updates.
func (s Style) Yellow(text string) string { return s.paint("33", text) }

// Cyan is for work under way, and for reads.
func (s Style) Cyan(text string) string { return s.paint("36", text) }

var planMark = regexp.MustCompile(`^( *)(-/\+|\+/-|<=|[-+~])( .*)$`)

// Plan cleans a plan's text, and colours it as the engine does.
func (s Style) Plan(text string) string {
	lines := strings.Split(printable.Clean(text), "\n")
	for i, line := range lines {
		lines[i] = s.planLine(line)
	}
	return strings.Join(lines, "\n")
}

func (s Style) planLine(line string) string {
	if strings.HasPrefix(line, "  # ") || strings.HasPrefix(line, "Plan: ") {
		return s.Bold(line)
	}
	parts := planMark.FindStringSubmatch(line)
	if parts == nil {
		return line
	}
	const forces = "# forces replacement"
	paint := s.Red
	switch parts[2] {
	case "+":
		paint = s.Green
	case "~":
		paint = s.Yellow
	case "<=":
		paint = s.Cyan
	}
	return parts[1] + paint(parts[2]) + strings.Replace(parts[3], forces, s.Red(forces), 1)
}
