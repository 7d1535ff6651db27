package render

import "github.com/loam-operator/loam/internal/text/spelling"

// nearest gives the first of the candidates that name is most likely a misspelling of, or nothing.
func nearest(name string, candidates []string) string {
	if ranked := spelling.Rank(name, candidates); len(ranked) > 0 && ranked[0].IsTypo(name) {
		return ranked[0].Name
	}
	return ""
}
