package source

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
)

// Tree returns a commit's files, and fetches the commit if the mirror lacks it. The tree works while ctx lives.
func (m *Mirrors) Tree(ctx context.Context, remote Remote, commit string) (tree.Tree, error) {
	root, err := m.checkout(ctx, remote, commit)
	if err != nil {
		return nil, err
	}
	return &commitTree{ctx: ctx, root: root}, nil
}

// checkout is one repository at one commit: the workspace's own, or a submodule.
type checkout struct {
	*repository
	commit, root string
	// mount is where it lies in the outermost repository, and depth is how many submodules down.
	mount string
	depth int
}

func (m *Mirrors) checkout(ctx context.Context, remote Remote, commit string) (*checkout, error) {
	r, err := m.repository(remote)
	if err != nil {
		return nil, err
	}
	c := &checkout{repository: r, commit: pinned(commit).commit, mount: "."}
	return c, r.use(func(local *mirror) (err error) {
		c.root, err = r.rootTree(ctx, local, pinned(commit), r.now().Add(-recentAge))
		return err
	})
}

// withObjects calls f with a mirror that has the commit, even if one was evicted since the checkout was made.
func (c *checkout) withObjects(ctx context.Context, f func(*mirror) error) error {
	return c.use(func(local *mirror) error {
		if _, err := c.rootTree(ctx, local, pinned(c.commit), c.now().Add(-recentAge)); err != nil {
			return err
		}
		return f(local)
	})
}

// readAtOnceBytes is the size up to which an object is read without reserving memory first.
const readAtOnceBytes = 1 << 20

func (c *checkout) object(ctx context.Context, id, kind, name string) (content []byte, err error) {
	readUpTo := func(limit int64) error {
		return c.withObjects(ctx, func(local *mirror) error {
			content, err = local.readObject(id, kind, limit)
			return err
		})
	}
	err = readUpTo(min(readAtOnceBytes, c.limits.fileBytes))
	if errors.Is(err, errObjectTooLarge) {
		err = memory.Use(ctx, int(c.limits.fileBytes))
		if err == nil {
			err = readUpTo(c.limits.fileBytes)
		}
	}
	if errors.Is(err, errObjectTooLarge) {
		err = c.fileTooLarge(name)
	}
	return content, err
}

func (c *checkout) fileTooLarge(name string) error {
	return problem.New(problem.TooLarge, "%s is larger than %s, which is the most that Loam reads of one file; split it",
		name, size(c.limits.fileBytes))
}

// node is an entry of a git tree.
type node struct {
	tree.Entry
	submodule bool
}

func newNode(mode, name, id string) node {
	n := node{Entry: tree.Entry{Name: name, ID: id}}
	bits, _ := strconv.ParseUint(mode, 8, 32)
	switch kind := bits & syscall.S_IFMT; {
	case kind == syscall.S_IFLNK:
		n.Kind = tree.Symlink
	case kind != syscall.S_IFREG:
		n.Kind = tree.Dir
		n.submodule = kind != syscall.S_IFDIR
	case bits&0o100 != 0:
		n.Kind = tree.Executable
	}
	return n
}

// folder is a git tree. Its entries are sorted by name, and shared by all who list it.
type folder struct {
	entries    []tree.Entry
	submodules map[string]bool
}

func (c *checkout) folder(ctx context.Context, id, dir string) (folder, error) {
	return c.objects.load(cacheKey{c.key, "tree", id}, func() (folder, int64, error) {
		const entryBytes = 64
		raw, err := c.object(ctx, id, "tree", dir)
		if err != nil {
			return folder{}, 0, err
		}
		parsed, err := parseFolder(raw, dir)
		return parsed, int64(len(raw) + cap(parsed.entries)*entryBytes), err
	})
}

func parseFolder(raw []byte, dir string) (folder, error) {
	const idBytes = 20
	var f folder
	for rest := raw; len(rest) > 0; rest = rest[idBytes:] {
		var header []byte
		header, rest, _ = bytes.Cut(rest, []byte{0})
		mode, name, _ := strings.Cut(string(header), " ")
		if len(rest) < idBytes || !safeName(name) {
			return folder{}, unsafeEntry(dir + "/" + name)
		}
		n := newNode(mode, name, hex.EncodeToString(rest[:idBytes]))
		f.entries = append(f.entries, n.Entry)
		if n.submodule {
			if f.submodules == nil {
				f.submodules = map[string]bool{}
			}
			f.submodules[name] = true
		}
	}
	f.entries = slices.Clone(f.entries) // Drops the room to grow.
	slices.SortFunc(f.entries, func(a, b tree.Entry) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(f.entries); i++ {
		if name := f.entries[i].Name; name == f.entries[i-1].Name {
			return folder{}, unsafeEntry(dir + "/" + name)
		}
	}
	return f, nil
}

func safeName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.EqualFold(name, ".git") && !strings.Contains(name, "/")
}

func unsafeEntry(name string) error {
	return problem.New(problem.InvalidSource, "the repository has the entry %.200q, which is unsafe to check out; remove it in a new commit",
		name)
}

func (f folder) find(name string) (node, bool) {
	index, found := tree.Search(f.entries, name)
	if !found {
		return node{}, false
	}
	return f.node(f.entries[index]), true
}

func (f folder) node(entry tree.Entry) node {
	return node{Entry: entry, submodule: f.submodules[entry.Name]}
}

type commitTree struct {
	ctx  context.Context
	root *checkout
}

func (t *commitTree) List(dir string) ([]tree.Entry, error) {
	_, found, err := t.open(dir)
	return slices.Clip(found.entries), err
}

func (t *commitTree) Read(name string) ([]byte, error) {
	c, parent, err := t.open(path.Dir(name))
	if err != nil {
		return nil, err
	}
	file, found := parent.find(path.Base(name))
	switch {
	case name == "." || file.Kind == tree.Dir:
		return nil, &fs.PathError{Op: "read", Path: name, Err: syscall.EISDIR}
	case !found:
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	content, err := c.objects.load(cacheKey{c.key, "blob", file.ID}, func() ([]byte, int64, error) {
		content, err := c.object(t.ctx, file.ID, "blob", name)
		return content, int64(len(content)), err
	})
	if err != nil {
		return nil, err
	}
	if pointer, isPointer := parsePointer(content, name); isPointer && file.Kind != tree.Symlink {
		return c.readLFS(t.ctx, pointer)
	}
	if err := memory.Use(t.ctx, len(content)); err != nil {
		return nil, err
	}
	return bytes.Clone(content), nil
}

// open walks down to a folder, through submodules, and returns the checkout that holds it.
func (t *commitTree) open(dir string) (*checkout, folder, error) {
	if err := t.ctx.Err(); err != nil {
		return nil, folder{}, err
	}
	c := t.root
	at, err := c.folder(t.ctx, c.root, ".")
	if err != nil || dir == "." {
		return c, at, err
	}
	end := -1
	for name := range strings.SplitSeq(dir, "/") {
		end += len("/") + len(name)
		child, found := at.find(name)
		if !found || child.Kind != tree.Dir {
			return nil, folder{}, &fs.PathError{Op: "open", Path: dir, Err: fs.ErrNotExist}
		}
		if child.submodule {
			inner, err := c.submodule(t.ctx, dir[:end], child.ID)
			if errors.Is(err, errSkippedSubmodule) {
				at = folder{}
				continue
			}
			if err != nil {
				return nil, folder{}, err
			}
			c = inner
			child.ID = inner.root
		}
		at, err = c.folder(t.ctx, child.ID, dir[:end])
		if err != nil {
			return nil, folder{}, err
		}
	}
	return c, at, nil
}
