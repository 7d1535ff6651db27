package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Overlay is a Tree with files added and removed in memory. It lists each folder of its base once, and is for
// one goroutine.
type Overlay struct {
	base    Tree
	folders map[string][]Entry
	files   map[string][]byte
}

// NewOverlay starts with no changes.
func NewOverlay(base Tree) *Overlay {
	return &Overlay{base: base, folders: map[string][]Entry{}, files: map[string][]byte{}}
}

// List implements Tree.
func (o *Overlay) List(dir string) ([]Entry, error) {
	if entries, ok := o.folders[dir]; ok {
		return entries, nil
	}
	entries, err := o.base.List(dir)
	if err == nil {
		o.folders[dir] = entries
	}
	return entries, err
}

// Read implements Tree.
func (o *Overlay) Read(name string) ([]byte, error) {
	if content, ok := o.files[name]; ok {
		return content, nil
	}
	if entries, ok := o.folders[path.Dir(name)]; ok {
		if _, found := Search(entries, path.Base(name)); !found {
			return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
		}
	}
	return o.base.Read(name)
}

// Write puts a file in the place of a file or link, and makes its folders. It gives fs.ErrExist when a folder is
// where the file should be, or anything else where a folder should be.
func (o *Overlay) Write(name string, content []byte, kind Kind) error {
	sum := sha256.Sum256(content)
	if err := o.put(name, Entry{Name: path.Base(name), Kind: kind, ID: hex.EncodeToString(sum[:])}); err != nil {
		return err
	}
	o.files[name] = content
	return nil
}

// Remove takes a file or link away, if it is there.
func (o *Overlay) Remove(name string) error {
	entries, err := o.List(path.Dir(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if index, found := Search(entries, path.Base(name)); found {
		o.folders[path.Dir(name)] = slices.Concat(entries[:index], entries[index+1:])
		delete(o.files, name)
	}
	return nil
}

func (o *Overlay) put(name string, entry Entry) error {
	dir := path.Dir(name)
	if dir != "." {
		if err := o.put(dir, Entry{Name: path.Base(dir), Kind: Dir}); err != nil {
			return err
		}
	}
	entries, err := o.List(dir)
	if err != nil {
		return err
	}
	index, found := Search(entries, entry.Name)
	switch {
	case !found:
		o.folders[dir] = slices.Concat(entries[:index], []Entry{entry}, entries[index:])
		if entry.Kind == Dir {
			o.folders[name] = nil
		}
	case (entries[index].Kind == Dir) != (entry.Kind == Dir):
		return &fs.PathError{Op: "write", Path: name, Err: fs.ErrExist}
	case entry.Kind != Dir:
		o.folders[dir] = slices.Concat(entries[:index], []Entry{entry}, entries[index+1:])
	}
	return nil
}

// Search finds a name in a listing, or else the place where it would be.
func Search(entries []Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
}
