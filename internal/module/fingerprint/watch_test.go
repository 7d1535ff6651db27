package fingerprint_test

import (
	"context"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// watched gives what a pattern adds to an empty module.
func watched(t tree.Tree, pattern string) ([]string, error) {
	inputs, err := fingerprint.Files(tfconfig.NewParser(context.Background()), t, "none", protocol.Module{Dir: "none"}, pattern)
	var found []string
	for _, input := range inputs {
		found = append(found, input.Path)
	}
	return found, err
}

func TestWhatAWatchPatternAdds(t *testing.T) {
	links := bystanders.with(repository{"l/data": "-> ../data/deep", "l/loop": "-> .", "l/bad": "-> /etc", "l/x": "-> ../other/x.sh"})
	for pattern, want := range map[string]string{
		"other/x.sh": "other/x.sh", "./other/\r\n": "other/x.sh", "data": dataFolder + " data/workspace.yaml", "missing/*": "",
		"*.md": "README.md", "data/**/*.json": "data/a.json data/deep/c.json", "{data/deep,oth{e,x}r}/*": "data/deep/c.json other/x.sh",
		"l/x": "l/x other/x.sh", "l/**/*.json": "data/deep/c.json l/data l/loop", `other/[{x]\.sh`: "other/x.sh",
	} {
		NewWithT(t).Expect(watched(links.tree(), pattern)).To(ConsistOf(strings.Fields(want)), pattern)
	}
	for _, pattern := range []string{"", "a[", "{a", "../x", "*/../..", "{a,..}/x", "/data", "l/bad", "l/b*", strings.Repeat("{a,b}", 40)} {
		_, err := watched(links.tree(), pattern)
		NewWithT(t).Expect(problem.Is(err, problem.InvalidPath)).To(BeTrue(), pattern)
	}
}

func TestWatchAgreesWithDoublestar(t *testing.T) {
	name := rapid.StringMatching(`([ab]/){0,3}[ab]\.(md|sh)`)
	rapid.Check(t, func(t *rapid.T) {
		files := rapid.MapOf(name, rapid.Just("")).Draw(t, "files")
		pattern := rapid.StringMatching(`((a|b|\*|\*\*|\{a,b/a\})/){0,3}(a|\*|\*\.md|\?\.sh)`).Draw(t, "pattern")
		var want []string
		for file := range files {
			for at := file; at != "."; at = path.Dir(at) {
				if doublestar.MatchUnvalidated(pattern, at) {
					want = append(want, file)
					break
				}
			}
		}
		slices.Sort(want)
		NewWithT(t).Expect(watched(repository(files).tree(), pattern)).To(Equal(want))
	})
}

type listings struct {
	tree.Tree
	dirs []string
}

func (l *listings) List(dir string) ([]tree.Entry, error) {
	l.dirs = append(l.dirs, dir)
	return l.Tree.List(dir)
}

func TestWatchListsOnlyWhatItCanReach(t *testing.T) {
	g, seen := NewWithT(t), &listings{Tree: bystanders.tree()}
	g.Expect(watched(seen, "d*/*.json")).To(Equal([]string{"data/a.json"}))
	g.Expect(seen.dirs).To(ConsistOf(".", "data"))
}
