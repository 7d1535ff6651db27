package term

import (
	"strings"
	"unicode/utf8"

	"github.com/loam-operator/loam/internal/text/printable"
)

// Cell is a text, and how to colour it. Paint may be nil.
type Cell struct {
	Text  string
	Paint func(string) string
}

// Cells are plain cells.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// Table cleans the cells in place, and lines them up. With a positive width, the last column is cut to fit.
func Table(rows [][]Cell, width int) string {
	const gap, leastLast = 2, 20
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(len(row)-len(widths), 0))...)
		for i := range row {
			row[i].Text = printable.Line(row[i].Text)
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i].Text))
		}
	}
	var table strings.Builder
	for _, row := range rows {
		line := ""
		used := 0
		for i, cell := range row {
			if i == len(row)-1 && width > 0 {
				cell.Text = cut(cell.Text, max(width-used, leastLast))
			}
			line += cell.painted() + strings.Repeat(" ", widths[i]+gap-utf8.RuneCountInString(cell.Text))
			used += widths[i] + gap
		}
		table.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return table.String()
}

func (c Cell) painted() string {
	if c.Paint == nil {
		return c.Text
	}
	return c.Paint(c.Text)
}

func cut(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}
