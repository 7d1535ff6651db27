package comment

import "strings"

// asDiff moves a plan's signs to the first column, where forges colour them. Diff syntax has no ~, so that becomes !.
func asDiff(lines []string) []string {
	// heredoc is the column of the attribute whose heredoc is being read, or -1. Inside one, the engine prints its signs
	// two columns further in. A dash anywhere else is content, such as a YAML list.
	heredoc := -1
	for i, line := range lines {
		rest := strings.TrimLeft(line, " ")
		column := len(line) - len(rest)
		signed := len(rest) > 1 && rest[1] == ' ' && strings.IndexByte("+-~", rest[0]) >= 0
		if signed && (heredoc < 0 || column == heredoc+2) {
			lines[i] = strings.Replace(rest[:1], "~", "!", 1) + line[:column] + rest[1:]
		}
		switch {
		case heredoc >= 0 && column <= heredoc && strings.HasPrefix(rest, "EOT"):
			heredoc = -1
		case heredoc < 0 && strings.Contains(rest, "<<-EOT"):
			heredoc = column
			if signed {
				heredoc += 2
			}
		}
	}
	return lines
}
