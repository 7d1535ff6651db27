package comment

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
)

const (
	// maxBytes keeps a comment readable where the forge would take more.
	maxBytes   = 256 << 10
	maxRows    = 200
	maxDetails = 50
	// leastSectionBytes is the room in which a workspace's section is still of use.
	leastSectionBytes = 1000
)

func marker(name string) string { return "<!-- loam report v1 " + url.QueryEscape(name) + " -->" }

// IsReport reports whether text starts as the comment of that name does. Anybody can write such a text.
func IsReport(text, name string) bool { return strings.HasPrefix(text, marker(name)) }

// Render writes the comment, in at most limit bytes. It calls detail once each for at most 50 of the workspaces that have a Run.
func Render(report Report, limit int, detail func(Workspace) Detail) string {
	limit = min(limit, maxBytes)
	text := ifItFits(marker(report.Name)+"\n\n", limit)
	if text == "" {
		return ""
	}
	if headline := prose(report.Headline); headline != "" {
		text += ifItFits("### "+headline+"\n\n", limit-len(text))
	}
	text += paragraphs(report.Notes...)((limit - len(text)) / 4)
	advice := advise(report.Advice, (limit-len(text))/4)
	room := limit - len(text) - len(advice)

	workspaces := slices.SortedStableFunc(slices.Values(report.Workspaces), bySeverity)
	rows := table(workspaces).write(room / 2)
	return text + rows + sections(workspaces, room-len(rows), detail) + advice
}

// advise puts a horizontal rule before the advice, so that it does not read as part of the last workspace's section.
func advise(advice []string, room int) string {
	const rule = "***\n\n"
	if text := paragraphs(advice...)(room - len(rule)); text != "" {
		return rule + text
	}
	return ""
}

func bySeverity(a, b Workspace) int {
	return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

func (w Workspace) rank() int {
	switch {
	case w.Counts != nil && w.Counts.Destructive():
		return 0
	case w.Failed:
		return 1
	case w.Counts != nil && *w.Counts != v1alpha1.ChangeCounts{}:
		return 2
	}
	return 3
}

func (w Workspace) title() string { return code(w.Namespace + "/" + w.Name) }

func table(workspaces []Workspace) listing {
	shown := min(len(workspaces), maxRows)
	l := listing{
		opening: "| Workspace | Environment | Add | Change | Destroy | State |\n|---|---|--:|--:|--:|---|\n", closing: "\n",
		unlisted: len(workspaces) - shown, rest: notShown("more workspace", "more workspaces"),
	}
	for _, w := range workspaces[:shown] {
		l.lines = append(l.lines, fmt.Sprintf("| %s | %s | %s | %s |",
			cell(w.title()), cell(code(clip(w.Environment, maxCellBytes))), countCells(w.Counts), stateCell(w)))
	}
	return l
}

// stateCell also has the counts that are too rare for columns of their own.
func stateCell(w Workspace) string {
	state := cell(prose(clip(w.State, maxCellBytes)))
	if w.Counts == nil || w.Counts.Rare() == "" {
		return state
	}
	return state + "; **" + w.Counts.Rare() + "**"
}

func countCells(counts *v1alpha1.ChangeCounts) string {
	switch {
	case counts == nil:
		return "– | – | –"
	case counts.Destroy > 0:
		return fmt.Sprintf("%d | %d | **%d**", counts.Add, counts.Change, counts.Destroy)
	}
	return fmt.Sprintf("%d | %d | 0", counts.Add, counts.Change)
}

// omission is the note that replaces the sections that did not fit.
func omission(count int) string {
	return notShown("workspace's details", "workspaces' details")(count) +
		"To read such a plan whole, find this request's run with `loam history WORKSPACE -n NAMESPACE`, " +
		"and give it to `loam show WORKSPACE -n NAMESPACE --run RUN`.\n\n"
}

func sections(workspaces []Workspace, room int, detail func(Workspace) Detail) string {
	shared := room - len(omission(len(workspaces)))
	var parts []part
	var read, omitted int
	for _, w := range workspaces {
		switch {
		case w.Run == "" && len(w.Notes) == 0:
		case len(parts) >= min(maxRows, shared/leastSectionBytes), w.Run != "" && read == maxDetails:
			omitted++
		case w.Run == "":
			parts = append(parts, section(w, Detail{}))
		default:
			parts = append(parts, section(w, detail(w)))
			read++
		}
	}
	text := share(shared, parts...)
	if omitted > 0 {
		text += ifItFits(omission(omitted), room-len(text))
	}
	return text
}
