package source

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/protocol/archive"
)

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
	// The build slot is taken after the downloads, so that a slow server keeps no other repository waiting.
	c.building <- struct{}{}
	defer func() { <-c.building }()
	return writeAtomically(file, func(w io.Writer) error {
		writer, err := archive.NewWriter(w)
		if err != nil {
			return err
		}
		for _, p := range all.parts {
			if err := p.write(ctx, writer); err != nil {
				return err
			}
		}
		return writer.Close()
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

func (p part) write(ctx context.Context, writer *archive.Writer) error {
	var blobs []item
	var ids []string
	for _, it := range p.items {
		var err error
		switch {
		case it.Kind == tree.Dir:
			err = it.write(writer, nil)
		case it.lfs != nil:
			err = it.writeFrom(writer, p.lfsFile(*it.lfs))
		default:
			blobs = append(blobs, it)
			ids = append(ids, it.ID)
		}
		if err != nil {
			return err
		}
	}
	return p.withObjects(ctx, func(local *mirror) error {
		return local.streamBlobs(ctx, ids, func(index int, content io.Reader) error { return blobs[index].write(writer, content) })
	})
}

func (it item) writeFrom(writer *archive.Writer, file string) error {
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	return errors.Join(it.write(writer, content), content.Close())
}

func (it item) write(writer *archive.Writer, content io.Reader) error {
	return AddToArchive(writer, it.Name, it.Kind, it.size, content)
}

// AddToArchive writes one entry of a repository. A link's content is its target.
func AddToArchive(writer *archive.Writer, name string, kind tree.Kind, size int64, content io.Reader) error {
	switch kind {
	case tree.Dir:
		return writer.Dir(name)
	case tree.Symlink:
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return writer.Symlink(name, string(target))
	case tree.Executable:
		return writer.File(name, 0o755, size, content)
	}
	return writer.File(name, 0o644, size, content)
}
