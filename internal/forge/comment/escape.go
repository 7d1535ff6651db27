package comment

import (
	"regexp"
	"strings"

	"github.com/loam-operator/loam/internal/text/printable"
)

// Forges look for mentions and references after they have parsed the Markdown, so a backslash stops none of them.
// They leave only code alone. Hence whatever is not a plain word is set as code.

const (
	maxSentenceBytes = 2000
	maxCodeBytes     = 600
	maxCellBytes     = 130
)

var (
	span        = regexp.MustCompile("`[^`]+`")
	beforeSpan  = regexp.MustCompile(`(^| )[("'“‘]*$`)
	punctuated  = regexp.MustCompile(`^([("'“‘]*)(.*?)([.,;:!?)"'”’…]*)$`)
	plainWord   = regexp.MustCompile(`^([\pL\pM\pN]+([-,'’][\pL\pM\pN]+)*|[–—])?$`)
	ticket      = regexp.MustCompile(`-\d`) // GH-1, and the keys of other trackers.
	startsAList = regexp.MustCompile(`^(\d+)([.)])`)
)

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// code sets text as one span.
func code(text string) string {
	text = printable.Line(clip(text, maxCodeBytes))
	if text == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(text, "`", `\x60`) + "`"
}

// cell writes pipes as \x7c, because Markdown parsers disagree on how to escape one in code inside a table.
func cell(markdown string) string { return strings.ReplaceAll(markdown, "|", `\x7c`) }

// prose sets text on one line, with its `spans` as code.
func prose(text string) string {
	text = printable.Line(clip(text, maxSentenceBytes))
	var line strings.Builder
	done := 0
	for _, at := range span.FindAllStringIndex(text, -1) {
		before := text[done:at[0]]
		// A word that touches the span could start a link, such as www.`x`, which would swallow its backtick.
		if !beforeSpan.MatchString(before) {
			before += " "
		}
		line.WriteString(words(before) + code(text[at[0]+1:at[1]-1]))
		done = at[1]
	}
	line.WriteString(words(text[done:]))
	// Spans that touch become one, as two backticks in a row would close neither.
	joined := strings.TrimSpace(strings.ReplaceAll(line.String(), "``", ""))
	return startsAList.ReplaceAllString(joined, `$1\$2`)
}

func words(text string) string {
	all := strings.Split(text, " ")
	for i, word := range all {
		parts := punctuated.FindStringSubmatch(word)
		if core := parts[2]; !plainWord.MatchString(core) || ticket.MatchString(core) {
			all[i] = parts[1] + code(core) + parts[3]
		}
	}
	return strings.Join(all, " ")
}

// blockLines splits text into lines that are safe inside a code fence. It drops what no comment would have room for.
func blockLines(text string) []string {
	text = strings.Trim(printable.Clean(clip(text, 2*maxBytes)), "\n")
	if strings.TrimSpace(text) == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		// Indented by four spaces, a line can neither close the fence nor run as a GitLab quick action.
		if strings.HasPrefix(line, "/") || strings.HasPrefix(strings.TrimLeft(line, " \t"), "```") {
			lines[i] = "    " + line
		}
	}
	return lines
}
