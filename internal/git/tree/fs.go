package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"path"
)

// FromFS reads a checkout. It leaves out .git, and whatever git cannot hold, such as a socket.
func FromFS(fsys fs.FS) Tree { return fsTree{fsys} }

type fsTree struct{ fsys fs.FS }

func (t fsTree) List(dir string) ([]Entry, error) {
	found, err := fs.ReadDir(t.fsys, dir)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(found))
	for _, item := range found {
		if item.Name() == ".git" || item.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue
		}
		info, err := item.Info()
		if err != nil {
			return nil, err
		}
		entry := Entry{Name: item.Name(), Kind: kindOf(info.Mode())}
		if entry.Kind != Dir {
			entry.ID, err = t.digest(path.Join(dir, entry.Name), entry.Kind)
			if err != nil {
				return nil, err
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (t fsTree) Read(name string) ([]byte, error) {
	info, err := fs.Lstat(t.fsys, name)
	if err != nil {
		return nil, err
	}
	if kindOf(info.Mode()) == Symlink {
		target, err := fs.ReadLink(t.fsys, name)
		return []byte(target), err
	}
	return fs.ReadFile(t.fsys, name)
}

func (t fsTree) digest(name string, kind Kind) (string, error) {
	if kind == Symlink {
		return fs.ReadLink(t.fsys, name)
	}
	file, err := t.fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsDir():
		return Dir
	case mode&fs.ModeSymlink != 0:
		return Symlink
	case mode&0o100 != 0:
		return Executable
	}
	return File
}
