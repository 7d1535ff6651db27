package source

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/loam-operator/loam/internal/git/tree"
)

// fileTime is the same for all files, so that a tree has one bundle. Zip archives cannot hold a time before 1980.
var fileTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Bundle returns a commit's files, with submodules and LFS content, as a zstd-compressed tar.
func (m *Mirrors) Bundle(ctx context.Context, remote Remote, commit string) (io.ReadCloser, error) {
	c, err := m.checkout(ctx, remote, commit)
	if err != nil {
		return nil, err
	}
	file := c.cachedFile("bundle", c.root)
	if !m.touch(file) {
		if err := m.flights.do(ctx, file, m.now().Add(-recentAge), func() error { return c.buildBundle(m.work, file) }); err != nil {
			return nil, err
		}
	}
	bundle, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	return bundle, nil
}

func (c *checkout) buildBundle(ctx context.Context, file string) error {
	if c.touch(file) {
		return nil
	}
	ctx, end := c.inventories.Begin(ctx, c.key)
	defer end()
	all := inventory{root: c}
	if err := all.add(ctx, c); err != nil {
		return err
	}
	for _, p := range all.parts {
		if err := p.downloadLFS(ctx, p.pointers()); err != nil {
			return err
		}
	}
	// The slot is taken only now, so that a slow server keeps no other repository waiting.
	c.building <- struct{}{}
	defer func() { <-c.building }()
	return writeAtomically(file, func(w io.Writer) error {
		compressed, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		if err != nil {
			return err
		}
		archive := tar.NewWriter(compressed)
		for _, p := range all.parts {
			if err := p.write(ctx, archive); err != nil {
				return err
			}
		}
		return errors.Join(archive.Close(), compressed.Close())
	})
}

func (p part) pointers() (found []pointer) {
	for _, it := range p.items {
		if it.lfs != nil {
			found = append(found, *it.lfs)
		}
	}
	return found
}

func (p part) write(ctx context.Context, archive *tar.Writer) error {
	var blobs []item
	var ids []string
	for _, it := range p.items {
		var err error
		switch {
		case it.Kind == tree.Dir:
			err = it.write(archive, nil)
		case it.lfs != nil:
			err = it.writeFrom(archive, p.lfsFile(*it.lfs))
		default:
			blobs = append(blobs, it)
			ids = append(ids, it.ID)
		}
		if err != nil {
			return err
		}
	}
	return p.withObjects(ctx, func(local *mirror) error {
		return local.streamBlobs(ctx, ids, func(index int, content io.Reader) error { return blobs[index].write(archive, content) })
	})
}

func (it item) writeFrom(archive *tar.Writer, file string) error {
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	return errors.Join(it.write(archive, content), content.Close())
}

func (it item) write(archive *tar.Writer, content io.Reader) error {
	header := &tar.Header{Name: it.Name, Mode: 0o755, ModTime: fileTime}
	switch it.Kind {
	case tree.Dir:
		header.Typeflag = tar.TypeDir
		header.Name = it.Name + "/"
		return archive.WriteHeader(header)
	case tree.Symlink:
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		header.Typeflag = tar.TypeSymlink
		header.Linkname = string(target)
		return archive.WriteHeader(header)
	case tree.File:
		header.Mode = 0o644
	case tree.Executable:
	}
	header.Typeflag = tar.TypeReg
	header.Size = it.size
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := io.CopyN(archive, content, it.size)
	return err
}
