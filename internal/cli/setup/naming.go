package setup

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/loam-operator/loam/internal/text/names"
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func slug(text string) string {
	return names.Derive(names.Label, cmp.Or(strings.Trim(notInName.ReplaceAllString(strings.ToLower(text), "-"), "-"), "unnamed"))
}

// workspaceNames gives each site its own name. Sites that would share one all get a digest, so that order does not matter.
func workspaceNames(sites []site) []string {
	uses := map[string]int{}
	for _, s := range sites {
		uses[slug(s.label)]++
	}
	var chosen []string
	for _, s := range sites {
		name := slug(s.label)
		if uses[name] > 1 {
			name = names.Derive(names.Label, name, names.Digest(s.module, s.stage)[:8])
		}
		chosen = append(chosen, name)
	}
	return chosen
}

// stageMap gives environments by stage. That of the empty stage is for root modules that show none.
type stageMap map[string]string

func parseStageMap(pairs []string) (stageMap, error) {
	stages := stageMap{}
	for _, pair := range pairs {
		stage, name, paired := strings.Cut(strings.TrimSpace(pair), "=")
		if !paired {
			stage, name = "", stage
		}
		if len(name) > names.Label || len(validation.IsDNS1123Subdomain(name)) > 0 {
			return nil, fmt.Errorf("--environment %q does not end in an environment's name; give STAGE=NAME, or NAME for root modules", pair)
		}
		if first, again := stages[stage]; again && first != name {
			return nil, fmt.Errorf("--environment gives both %s and %s for the same modules; keep one", first, name)
		}
		stages[stage] = name
	}
	return stages, nil
}

// environmentOf is empty for a root module that nothing maps. Of the stages in its path, the last counts.
func (m stageMap) environmentOf(s site) string {
	if s.stage != "" {
		return cmp.Or(m[s.stage], slug(s.stage))
	}
	name := m[""]
	for part := range strings.SplitSeq(s.module, "/") {
		name = cmp.Or(m[part], name)
	}
	return name
}
