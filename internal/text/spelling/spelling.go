// Package spelling finds what a mistyped name may have meant.
package spelling

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// longestName bounds the work, which grows with the product of two names' lengths.
const longestName = 256

// Match is a candidate, and how many edits away it is, whatever the case.
type Match struct {
	Name     string
	Distance int
}

// Rank puts the nearest candidates first, and equally near ones in the order given. Overlong names match nothing.
func Rank(name string, candidates []string) (ranked []Match) {
	if len(name) > longestName {
		return nil
	}
	name = strings.ToLower(name)
	for _, candidate := range candidates {
		if len(candidate) <= longestName {
			ranked = append(ranked, Match{candidate, levenshtein.Distance(name, strings.ToLower(candidate), nil)})
		}
	}
	slices.SortStableFunc(ranked, func(a, b Match) int { return cmp.Compare(a.Distance, b.Distance) })
	return ranked
}

// Suggest is the first of the candidates that name is most likely a typo of, or empty.
func Suggest(name string, candidates []string) string {
	if ranked := Rank(name, candidates); len(ranked) > 0 && ranked[0].IsTypo(name) {
		return ranked[0].Name
	}
	return ""
}

// IsTypo reports whether name is near enough to be a typo of the match. A longer name may have more edits.
func (m Match) IsTypo(name string) bool { return m.Distance < min(len(name), 3+len(name)/8) }
