package tree_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/problem"
)

func linkedTree() tree.Tree {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	return tree.FromFS(fstest.MapFS{
		"a/b/file": {Data: []byte("x")}, "a/side": {}, ".git/config": {},
		"deep": link("a/b"), "a/up": link("../deep/file"), "loop": link("loop"), "dangling": link("a/new"),
		"out": link("../x"), "absolute": link("/x"), "root": link("."), "long": link(strings.Repeat("./", 4096)),
	})
}

func TestResolveFollowsLinksAsTheSystemDoes(t *testing.T) {
	for name, want := range map[string]string{
		".": ".", "a/b/": "a/b", "deep/file": "a/b/file", "a/up": "a/b/file", "deep/../side": "a/side", "root/root/a": "a",
	} {
		target, err := tree.Resolve(linkedTree(), name)
		NewWithT(t).Expect(target.Path, err).To(Equal(want), name)
	}
}

func TestResolveSaysWhereAMissingPathWouldBe(t *testing.T) {
	for name, want := range map[string]string{"dangling/x": "a/new/x", "a/side/x": "a/side/x", ".git/config": ".git/config"} {
		g := NewWithT(t)
		target, err := tree.Resolve(linkedTree(), name)
		g.Expect(err).To(MatchError(fs.ErrNotExist), name)
		g.Expect(target.Path).To(Equal(want))
	}
}

func TestResolveRefusesToLeaveOrLoop(t *testing.T) {
	for _, name := range []string{"..", "/a", "out", "out/y", "absolute", "root/..", "missing/../..", "loop", "long"} {
		_, err := tree.Resolve(linkedTree(), name)
		NewWithT(t).Expect(problem.Is(err, problem.InvalidPath)).To(BeTrue(), name)
	}
}

func TestOverlayChangesOnlyItself(t *testing.T) {
	g := NewWithT(t)
	base := linkedTree()
	overlay := tree.NewOverlay(base)
	g.Expect(overlay.Write("new/deep/file", []byte("y"), tree.File)).To(Succeed())
	g.Expect(overlay.Write("a/up", []byte("z"), tree.File)).To(Succeed())
	g.Expect(overlay.Remove("a/side")).To(Succeed())
	g.Expect(overlay.Write("a/b", nil, tree.File)).To(MatchError(fs.ErrExist))
	g.Expect(overlay.Write("a/b/file/x", nil, tree.File)).To(MatchError(fs.ErrExist))

	g.Expect(overlay.Read("new/deep/file")).To(BeEquivalentTo("y"))
	g.Expect(tree.Resolve(overlay, "a/up")).To(HaveField("Path", "a/up"))
	g.Expect(overlay.Read("a/side")).Error().To(MatchError(fs.ErrNotExist))
	g.Expect(base.List("a")).To(HaveLen(3))
}
