package archive

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"github.com/loam-operator/loam/internal/problem"
)

const dirMode = 0o755

// Limits bound what an archive may unpack to.
type Limits struct {
	Bytes   int64
	Entries int
}

// Unpack lays an archive over root. It writes nothing outside of root, whatever the names and links are.
// A plain tar without a format version is read as the first version.
func Unpack(in io.Reader, root *os.Root, limits Limits) error {
	decompressor, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer decompressor.Close()
	reader := tar.NewReader(decompressor)
	left := limits
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			// The checksum comes last.
			_, err = io.Copy(io.Discard, decompressor)
			return err
		}
		if err != nil {
			return fmt.Errorf("reading the archive: %w", err)
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			if version, ok := header.PAXRecords[formatRecord]; ok && version != formatVersion {
				return problem.New(problem.StoreCorrupt,
					"the archive has format %q, and this runner reads %q; use the runner of the manager's version", version, formatVersion)
			}
			continue
		}
		left.Entries--
		left.Bytes -= header.Size
		if left.Entries < 0 || left.Bytes < 0 {
			return problem.New(problem.TooLarge,
				"the archive unpacks to more than %d MiB or %d files, at %s; make it smaller", limits.Bytes>>20, limits.Entries, header.Name)
		}
		if err := extract(root, header, reader); err != nil {
			return fmt.Errorf("unpacking %s: %w", header.Name, err)
		}
	}
}

func extract(root *os.Root, header *tar.Header, content io.Reader) error {
	name := path.Clean(header.Name)
	switch {
	case !filepath.IsLocal(name):
		return errors.New("the path leaves the folder")
	case header.PAXRecords[removeRecord] != "":
		return root.RemoveAll(name)
	case header.Typeflag == tar.TypeDir:
		if info, err := root.Lstat(name); err == nil && info.IsDir() {
			return nil
		}
		return replace(root, name, func() error { return root.Mkdir(name, dirMode) })
	case header.Typeflag == tar.TypeSymlink:
		return replace(root, name, func() error { return root.Symlink(header.Linkname, name) })
	case header.Typeflag == tar.TypeReg:
		return WriteFile(root, name, header.FileInfo().Mode().Perm(), content)
	}
	return fmt.Errorf("entries of type %q are not supported", header.Typeflag)
}

// WriteFile makes a file and its folders. It takes the place of whatever is there, and never writes through a link of that name.
func WriteFile(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	return replace(root, name, func() error {
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	})
}

// replace tries create first, because for nearly every entry the parent exists and the name is free.
func replace(root *os.Root, name string, create func() error) error {
	err := create()
	switch {
	case errors.Is(err, fs.ErrExist):
		err = root.RemoveAll(name)
	case errors.Is(err, fs.ErrNotExist):
		err = root.MkdirAll(path.Dir(name), dirMode)
	default:
		return err
	}
	if err != nil {
		return err
	}
	return create()
}
