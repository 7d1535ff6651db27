// Package fingerprint finds the files of a repository that a workspace depends on.
//
// It reads code and never runs it. Where it cannot tell which file is meant it takes more, never less:
// a needless plan costs seconds, and a missed change is never applied.
package fingerprint

import (
	"maps"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/protocol"
)

// Past these bounds the code is no longer followed, and the whole repository counts.
const (
	maxModules = 2000
	maxSteps   = 1_000_000
	maxDepth   = 500
	// maxKnownBytes bounds the names of the references whose values are remembered.
	maxKnownBytes = 64 << 20
)

// bytesPerInput is about what one input takes, with the entry of its folder.
const bytesPerInput = 400

// Input is a file or a link of the repository.
type Input struct {
	Path string
	Kind tree.Kind
	ID   string
}

// Files lists, sorted, the repository's files and links that the working folder's code depends on, and those
// that the patterns in watch match. It uses the ID of no other entry.
// The files that module removes or lays over the repository are not among them.
// parser should be the rendering's, which has most of the code already.
func Files(parser *tfconfig.Parser, t tree.Tree, sourcePath string, module protocol.Module, watch ...string) ([]Input, error) {
	files := newCollector(parser, t, module)
	files.add(sourcePath, ownFiles)
	for _, name := range module.VarFiles {
		files.add(name, everything)
	}
	for _, pattern := range watch {
		files.watch(pattern)
	}
	newProgram(files, module).follow()
	if files.err != nil {
		return nil, files.err
	}
	return slices.SortedFunc(maps.Values(files.inputs), func(a, b Input) int { return strings.Compare(a.Path, b.Path) }), nil
}
