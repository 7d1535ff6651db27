package fingerprint

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/loam-operator/loam/internal/git/tree"
)

// glob keeps the files that match a pattern of fileset, and returns their paths.
func (p *program) glob(pattern string) []string {
	base, rest := doublestar.SplitPattern(pattern)
	levels := strings.Count(rest, "/")
	if strings.Contains(rest, "**") {
		levels = maxDepth
	}
	var matches, ancestors []string
	var walk func(dir, relative string)
	walk = func(dir, relative string) {
		if len(ancestors) > levels || slices.Contains(ancestors, dir) || !p.spend(1) {
			return
		}
		ancestors = append(ancestors, dir)
		for _, entry := range p.files.list(dir) {
			name, candidate := path.Join(dir, entry.Name), path.Join(relative, entry.Name)
			matched := doublestar.MatchUnvalidated(rest, candidate)
			if entry.Kind == tree.Symlink && (matched || len(ancestors) <= levels) {
				var err error
				name, entry, err = p.files.follow(name)
				if err != nil {
					if matched {
						p.files.fail(err)
					}
					continue
				}
			}
			if entry.Kind == tree.Dir {
				walk(name, candidate)
			} else if matched {
				p.files.keep(name, entry)
				matches = append(matches, path.Join(base, candidate))
			}
		}
		ancestors = ancestors[:len(ancestors)-1]
	}
	if dir, entry, ok := p.files.resolve(base); ok && entry.Kind == tree.Dir {
		walk(dir, "")
	}
	return matches
}
