// Package archive writes and unpacks zstd-compressed tar files. An archive is laid over a folder:
// its entries take the place of what is there, and it can remove paths too.
package archive

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/zstd"
)

const (
	formatRecord  = "LOAM.format"
	formatVersion = "1"
	removeRecord  = "LOAM.remove"
)

// Writer writes an archive. Names are slash-separated and relative. Equal entries give equal bytes.
type Writer struct {
	compressor *zstd.Encoder
	tar        *tar.Writer
}

// NewWriter starts an archive, which Close completes.
func NewWriter(out io.Writer) (*Writer, error) {
	compressor, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return nil, err
	}
	w := &Writer{compressor: compressor, tar: tar.NewWriter(compressor)}
	return w, w.tar.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{formatRecord: formatVersion}})
}

// File adds a file of size bytes.
func (w *Writer) File(name string, mode fs.FileMode, size int64, content io.Reader) error {
	if err := w.tar.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: int64(mode.Perm()), Size: size}); err != nil {
		return err
	}
	_, err := io.CopyN(w.tar, content, size)
	return err
}

// Dir adds a folder. Only an empty one needs it.
func (w *Writer) Dir(name string) error {
	return w.tar.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name, Mode: dirMode})
}

// Symlink adds a link.
func (w *Writer) Symlink(name, target string) error {
	return w.tar.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target})
}

// Remove makes Unpack delete the path, with all below it.
func (w *Writer) Remove(name string) error {
	return w.tar.WriteHeader(&tar.Header{Typeflag: tar.TypeReg, Name: name, PAXRecords: map[string]string{removeRecord: "true"}})
}

// Copy adds one file, link or folder of root, without what is below it. Sockets, pipes and devices are left out.
func (w *Writer) Copy(root *os.Root, name string) error {
	info, err := root.Lstat(name)
	if err != nil {
		return err
	}
	switch info.Mode().Type() {
	case fs.ModeDir:
		return w.Dir(name)
	case fs.ModeSymlink:
		target, err := root.Readlink(name)
		if err != nil {
			return err
		}
		return w.Symlink(name, target)
	case 0:
		file, err := root.Open(name)
		if err != nil {
			return err
		}
		return errors.Join(w.File(name, info.Mode(), info.Size(), file), file.Close())
	}
	return nil
}

// Close completes the archive.
func (w *Writer) Close() error {
	if err := errors.Join(w.tar.Close(), w.compressor.Close()); err != nil {
		return fmt.Errorf("completing the archive: %w", err)
	}
	return nil
}
