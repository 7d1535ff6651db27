// Package tree is a read-only view of a repository at one commit, from git or from a checkout.
package tree

// Kind is what an entry is.
type Kind uint8

// The kinds. A submodule is a Dir.
const (
	File Kind = iota
	Executable
	Symlink
	Dir
)

// Entry is one name in a folder.
type Entry struct {
	Name string
	Kind Kind
	// ID changes whenever a file's content or a link's target does. A folder's may be empty.
	ID string
}

// Tree reads a repository. Paths are clean, slash-separated and relative to the root, which is ".".
// No method follows links. A missing path gives an error that wraps fs.ErrNotExist.
type Tree interface {
	// List returns a folder's entries, sorted by name. They may be shared, and must not be changed.
	List(dir string) ([]Entry, error)
	// Read returns a file's content or a link's target.
	Read(path string) ([]byte, error)
}
