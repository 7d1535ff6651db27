package inputs

import (
	"hash/maphash"
	"slices"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/fingerprint"
)

// footprint is all that a resolution saw of a repository: the folders that it listed, and the files whose content counted.
// Rendering and fingerprinting are pure, so a commit that changes none of it gives the same result.
// It holds sorted hashes, which keep a fleet's footprints small. A collision costs only a needless rendering.
type footprint []uint32

var footprintSeed = maphash.MakeSeed()

func mark(path string, listed bool) uint32 {
	if listed {
		path += "/"
	}
	return uint32(maphash.String(footprintSeed, path))
}

func (f footprint) has(path string, listed bool) bool {
	_, found := slices.BinarySearch(f, mark(path, listed))
	return found
}

func (f footprint) touchedBy(changes tree.Changes) bool {
	return slices.ContainsFunc(changes.Files, func(path string) bool { return f.has(path, false) }) ||
		slices.ContainsFunc(changes.Listings, func(dir string) bool { return f.has(dir, true) })
}

// tracer records the folders that are listed and the files that are read.
type tracer struct {
	tree.Tree
	marks footprint
}

func (t *tracer) List(dir string) ([]tree.Entry, error) {
	t.marks = append(t.marks, mark(dir, true))
	return t.Tree.List(dir)
}

func (t *tracer) Read(path string) ([]byte, error) {
	t.marks = append(t.marks, mark(path, false))
	return t.Tree.Read(path)
}

// footprint adds the fingerprinted files, most of which were never read because their git ids stand for them.
func (t *tracer) footprint(files []fingerprint.Input) footprint {
	for _, file := range files {
		t.marks = append(t.marks, mark(file.Path, false))
	}
	slices.Sort(t.marks)
	return slices.Clone(slices.Compact(t.marks))
}
