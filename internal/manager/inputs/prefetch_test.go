package inputs

import (
	"io/fs"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/module/fingerprint"
)

func TestPrefetchingPacksOnlyAWholeRepository(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	bundles := filepath.Join(dir, "files", "bundle-*")
	resolver := &Resolver{Mirrors: source.NewMirrors(dir)}
	remote := source.Remote{URL: serveModules(t, map[string]string{"app": "locals {}"})}
	revision, err := resolver.Mirrors.Resolve(t.Context(), remote, source.Ref{}, time.Time{})
	g.Expect(err).NotTo(HaveOccurred())
	in := Inputs{Commit: revision.Commit, Files: []fingerprint.Input{{Path: "app/main.tf"}}}

	in.Source.Sparse = true
	t.Setenv("TMPDIR", filepath.Join(dir, "missing")) // Packing a sparse source would need a temporary file.
	g.Expect(resolver.Prefetch(t.Context(), remote, in)).To(Succeed())
	g.Expect(filepath.Glob(bundles)).To(BeEmpty())

	in.Files[0].Path = "app/absent.tf"
	g.Expect(resolver.Prefetch(t.Context(), remote, in)).To(MatchError(fs.ErrNotExist), "each file is read")

	in.Source.Sparse = false
	g.Expect(resolver.Prefetch(t.Context(), remote, in)).To(Succeed())
	g.Expect(filepath.Glob(bundles)).To(HaveLen(1))
}
