package fingerprint

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/bom"
)

const (
	maxAlternatives = 256
	anyFolders      = "**"
)

// watch covers what a pattern of source.watch matches.
func (c *collector) watch(pattern string) {
	alternatives, fault := parseWatch(pattern)
	if fault != "" {
		c.fail(problem.New(problem.InvalidPath, "source.watch: %q %s", pattern, fault))
	}
	for _, steps := range alternatives {
		w := watcher{collector: c, seen: map[position]bool{}}
		w.walk(".", steps)
	}
}

// parseWatch gives the steps of each alternative. A fault completes a sentence about the pattern.
func parseWatch(pattern string) (alternatives [][]string, fault string) {
	const invalid = "is not a valid pattern; give one such as config/*.yaml, and close each [ and {"
	pattern = strings.TrimSpace(bom.Decode(pattern))
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return nil, invalid
	}
	for pending := []string{pattern}; len(pending) > 0; pending = pending[1:] {
		if len(alternatives)+len(pending) > maxAlternatives {
			return nil, "has too many alternatives in braces; use a wildcard"
		}
		if expanded := expandBraces(pending[0]); expanded != nil {
			pending = append(pending, expanded...)
			continue
		}
		if path.IsAbs(pending[0]) || slices.Contains(strings.Split(pending[0], "/"), "..") {
			return nil, "must stay inside the repository; write it from the root, without a leading / or .."
		}
		steps := strings.Split(path.Clean(pending[0]), "/")
		if slices.ContainsFunc(steps, func(step string) bool { return !doublestar.ValidatePattern(step) }) {
			return nil, invalid
		}
		alternatives = append(alternatives, steps)
	}
	return alternatives, ""
}

// expandBraces writes out the first braces of a valid pattern, since they may hold slashes. It is nil if there are none.
func expandBraces(pattern string) (expanded []string) {
	var cuts []int
	depth := 0
	inClass := false
	for i := 0; i < len(pattern); i++ {
		switch char := pattern[i]; {
		case char == '\\':
			i++
		case inClass || char == '[':
			inClass = char != ']'
		case char == '{':
			depth++
			if depth == 1 {
				cuts = append(cuts, i)
			}
		case char == ',' && depth == 1:
			cuts = append(cuts, i)
		case char == '}':
			depth--
			if depth == 0 {
				for n, end := range append(cuts[1:len(cuts):len(cuts)], i) {
					expanded = append(expanded, pattern[:cuts[0]]+pattern[cuts[n]+1:end]+pattern[i+1:])
				}
				return expanded
			}
		}
	}
	return nil
}

// watcher matches one step at a time, so it lists only the folders that the pattern can reach.
type watcher struct {
	*collector
	// seen stops the walk when symbolic links form a loop.
	seen map[position]bool
}

type position struct {
	dir       string
	stepsLeft int
}

func (w watcher) walk(dir string, steps []string) {
	here := position{dir, len(steps)}
	if w.seen[here] {
		return
	}
	w.seen[here] = true
	switch {
	case len(steps) == 0:
		w.add(dir, everything)
	case !strings.ContainsAny(steps[0], `*?[\`):
		w.enter(path.Join(dir, steps[0]), steps[1:])
	case steps[0] == anyFolders:
		w.walk(dir, steps[1:])
		w.enterMatches(dir, "*", steps)
	default:
		w.enterMatches(dir, steps[0], steps[1:])
	}
}

func (w watcher) enterMatches(dir, step string, rest []string) {
	for _, entry := range w.list(dir) {
		if !doublestar.MatchUnvalidated(step, entry.Name) {
			continue
		}
		if name := path.Join(dir, entry.Name); len(rest) == 0 || w.leadsToFolder(name, entry) {
			w.enter(name, rest)
		}
	}
}

// leadsToFolder follows a link. One that loops or leaves the repository is no error here, since only a wildcard matched it.
func (w watcher) leadsToFolder(name string, entry tree.Entry) bool {
	if entry.Kind != tree.Symlink {
		return entry.Kind == tree.Dir
	}
	target, err := tree.Resolve(w.tree, name)
	if !problem.Is(err, problem.InvalidPath) {
		w.fail(err)
	}
	return target.Entry.Kind == tree.Dir
}

func (w watcher) enter(name string, rest []string) {
	switch target, entry, ok := w.resolve(name); {
	case ok && entry.Kind == tree.Dir:
		w.walk(target, rest)
	case ok && len(rest) == 0:
		w.keep(target, entry)
	}
}
