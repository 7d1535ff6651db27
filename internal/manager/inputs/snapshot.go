package inputs

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"

	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol/archive"
)

const (
	maxSnapshotBytes = 16 << 20
	maxSparseBytes   = 512 << 20
)

// Snapshot packs the fingerprinted files, from which a destroy works when git is gone. It is nil when they are too large.
func (r *Resolved) Snapshot() ([]byte, error) {
	var packed bytes.Buffer
	err := pack(&packed, r.repository, r.Files, maxSnapshotBytes)
	if problem.Is(err, problem.TooLarge) {
		return nil, nil
	}
	return packed.Bytes(), err
}

// Source opens the archive that a run works in: the whole repository or, for a sparse source, the fingerprinted files.
func (r *Resolver) Source(ctx context.Context, remote source.Remote, in Inputs) (io.ReadCloser, error) {
	if err := r.ensureMerge(ctx, remote, in); err != nil {
		return nil, err
	}
	if !in.Source.Sparse {
		return r.Mirrors.Bundle(ctx, remote, in.Commit)
	}
	ctx, end := memory.Code.Begin(ctx, in.Source.URL)
	defer end()
	repository, err := r.Mirrors.Tree(ctx, remote, in.Commit)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "sparse")
	if err != nil {
		return nil, err
	}
	err = cmp.Or(os.Remove(file.Name()), pack(file, repository, in.Files, maxSparseBytes))
	if _, rewound := file.Seek(0, io.SeekStart); cmp.Or(err, rewound) != nil {
		return nil, cmp.Or(err, rewound, file.Close())
	}
	return file, nil
}

// Prefetch downloads all that Source will need, submodules and LFS included. It packs only a whole repository, whose archive is cached.
func (r *Resolver) Prefetch(ctx context.Context, remote source.Remote, in Inputs) error {
	if !in.Source.Sparse {
		bundle, err := r.Source(ctx, remote, in)
		if err != nil {
			return err
		}
		return bundle.Close()
	}
	if err := r.ensureMerge(ctx, remote, in); err != nil {
		return err
	}
	ctx, end := memory.Code.Begin(ctx, in.Source.URL)
	defer end()
	repository, err := r.Mirrors.Tree(ctx, remote, in.Commit)
	if err != nil {
		return err
	}
	return readEach(repository, in.Files, maxSparseBytes, func(fingerprint.Input, []byte) error { return nil })
}

// ensureMerge makes a pull request's merge commit, which this replica's mirror may not have yet.
func (r *Resolver) ensureMerge(ctx context.Context, remote source.Remote, in Inputs) (err error) {
	if in.MergeOf != nil {
		_, err = r.Mirrors.Merge(ctx, remote, in.MergeOf.Base, in.MergeOf.Head)
	}
	return err
}

func pack(out io.Writer, repository tree.Tree, files []fingerprint.Input, limit int) error {
	writer, err := archive.NewWriter(out)
	if err != nil {
		return err
	}
	err = readEach(repository, files, limit, func(file fingerprint.Input, content []byte) error {
		return source.AddToArchive(writer, file.Path, file.Kind, int64(len(content)), bytes.NewReader(content))
	})
	return cmp.Or(err, writer.Close())
}

func readEach(repository tree.Tree, files []fingerprint.Input, limit int, use func(fingerprint.Input, []byte) error) error {
	size := 0
	for _, file := range files {
		content, err := repository.Read(file.Path)
		if err != nil {
			return err
		}
		size += len(content)
		if size > limit {
			return problem.New(problem.TooLarge, "the workspace's own files take over %d MiB; move large files out of its folder", limit>>20)
		}
		if err := use(file, content); err != nil {
			return err
		}
	}
	return nil
}
