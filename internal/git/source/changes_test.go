package source

import (
	"flag"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/git/tree"
)

// -rapid.seed and -rapid.checks on the command line pick other cases.
func init() { _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "20") }

func TestWhatDiffersBetweenCommits(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	base := files{"a/x": "1", "a/link": "link:x", "b/c/y": "1", "sub": "commit:" + strings.Repeat("1", 40)}
	from := r.commit("main", base)
	many := files{}
	for i := range maxChangedPaths + 1 {
		many[fmt.Sprint("many/", i)] = ""
	}
	for name, c := range map[string]struct {
		put                            files
		drop, files, listings, refusal string
	}{
		"nothing":           {},
		"content":           {put: files{"a/x": "2", "a/link": "link:y"}, files: "a/link a/x"},
		"mode":              {put: files{"a/x": "exec:1"}, files: "a/x", listings: "a"},
		"new folders":       {put: files{"a/d/e/z": ""}, files: "a/d/e/z", listings: "a a/d a/d/e"},
		"folder to file":    {drop: "b/c/y", put: files{"b": ""}, files: "b b/c/y", listings: ". b b/c"},
		"moved submodule":   {put: files{"sub": "commit:" + strings.Repeat("2", 40)}, refusal: "submodule sub"},
		"removed submodule": {drop: "sub", refusal: "submodule sub"},
		"submodule URLs":    {put: files{".gitmodules": ""}, refusal: ".gitmodules"},
		"LFS server":        {put: files{".lfsconfig": ""}, refusal: ".lfsconfig"},
		"too many":          {put: many, refusal: "too many"},
	} {
		next := maps.Clone(base)
		delete(next, c.drop)
		maps.Copy(next, c.put)
		changes, err := m.Changes(t.Context(), r.Remote, from, r.commit("main", next, from))
		if c.refusal != "" {
			m.Expect(err).To(MatchError(ContainSubstring(c.refusal)), name)
			continue
		}
		m.Expect(changes.Files, err).To(ConsistOf(strings.Fields(c.files)), name)
		m.Expect(changes.Listings).To(ConsistOf(strings.Fields(c.listings)), name)
	}
}

func TestAComparisonIsSharedEvenIfItFails(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	from, missing := r.commit("main", files{"a": "1"}), strings.Repeat("1", 40)
	to := r.commit("main", files{"a": "2"}, from)
	results := make([]tree.Changes, 20)
	var group errgroup.Group
	for i := range results {
		group.Go(func() (err error) {
			results[i], err = m.Changes(t.Context(), r.Remote, from, to)
			return err
		})
	}
	m.Expect(group.Wait()).To(Succeed())
	for _, result := range results {
		m.Expect(&result.Files[0]).To(BeIdenticalTo(&results[0].Files[0]))
	}
	_, err := m.Changes(t.Context(), r.Remote, missing, to)
	m.Expect(err).To(MatchError(ContainSubstring("has no commit")))
	m.Expect(m.Changes(t.Context(), r.Remote, missing, to)).Error().To(BeIdenticalTo(err))
	m.Expect(m.Changes(t.Context(), Remote{URL: r.Remote.URL}, from, to)).Error().To(HaveOccurred(), "another credential shares nothing")
}

// shape gives each folder's names and kinds.
func shape(g Gomega, t tree.Tree, dir string, into map[string]string) map[string]string {
	entries, err := t.List(dir)
	g.Expect(err).NotTo(HaveOccurred())
	into[dir] = "folder"
	for _, entry := range entries {
		into[dir] += fmt.Sprint(" ", entry.Name, entry.Kind)
		if entry.Kind == tree.Dir {
			shape(g, t, path.Join(dir, entry.Name), into)
		}
	}
	return into
}

func differingKeys(a, b map[string]string) []string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return slices.DeleteFunc(slices.Collect(maps.Keys(both)), func(key string) bool { return a[key] == b[key] })
}

func TestChangesAreExactlyWhatAReaderCouldSee(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	content := rapid.MapOf(rapid.StringMatching(`([ab]/){0,2}[abx]`), rapid.StringMatching(`(exec:|link:)?[12]`))
	draw := func(t *rapid.T) (files, string) {
		drawn := files(content.Draw(t, "files"))
		for _, name := range slices.Collect(maps.Keys(drawn)) {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				delete(drawn, dir)
			}
		}
		return drawn, r.commit("main", drawn)
	}
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		before, from := draw(t)
		beforeShape := shape(g, m.tree(r.Remote, from), ".", map[string]string{})
		after, to := draw(t)
		changes, err := m.Changes(t.Context(), r.Remote, from, to)
		g.Expect(changes.Files, err).To(ConsistOf(differingKeys(before, after)))
		g.Expect(changes.Listings).To(ConsistOf(differingKeys(beforeShape, shape(g, m.tree(r.Remote, to), ".", map[string]string{}))))
	})
}
