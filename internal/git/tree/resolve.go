package tree

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/loam-operator/loam/internal/problem"
)

// MaxLinks is how many links one path may pass through, as on Linux.
const MaxLinks = 40

// maxTargetBytes is Linux's limit too.
const maxTargetBytes = 4096

// Target is where a path leads.
type Target struct {
	// Path holds no link.
	Path  string
	Entry Entry
	// Links are the paths of the links on the way.
	Links []string
}

// Resolve follows the links in name as the operating system would. A path that leaves the repository, or loops,
// is a problem. A missing one gives fs.ErrNotExist, with a Target whose Path says where it would be.
func Resolve(t Tree, name string) (Target, error) {
	if path.IsAbs(name) {
		return Target{}, outside(name, nil)
	}
	at := Target{Path: ".", Entry: Entry{Kind: Dir}}
	for rest := name + "/"; rest != ""; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := path.Join(at.Path, step)
		if !fs.ValidPath(next) {
			return Target{}, outside(name, at.Links)
		}
		entry, err := enter(t, at, step)
		if errors.Is(err, fs.ErrNotExist) {
			at.Path = path.Join(next, rest)
			at.Entry = Entry{}
			if !fs.ValidPath(at.Path) {
				return Target{}, outside(name, at.Links)
			}
			return at, &fs.PathError{Op: "resolve", Path: name, Err: fs.ErrNotExist}
		}
		if err != nil {
			return Target{}, err
		}
		if entry.Kind != Symlink {
			at.Path, at.Entry = next, entry
			continue
		}
		at.Links = append(at.Links, next)
		if len(at.Links) > MaxLinks {
			return Target{}, problem.New(problem.InvalidPath, "%s passes through more than %d links; mend the loop at %s", name, MaxLinks, next)
		}
		target, err := t.Read(next)
		if err != nil {
			return Target{}, err
		}
		if path.IsAbs(string(target)) {
			return Target{}, outside(name, at.Links)
		}
		if len(target) > maxTargetBytes {
			return Target{}, problem.New(problem.InvalidPath, "the link %s has a target of over %d bytes, which no file system takes; "+
				"mend or remove it", next, maxTargetBytes)
		}
		rest = string(target) + "/" + rest
	}
	return at, nil
}

func enter(t Tree, from Target, step string) (Entry, error) {
	if from.Entry.Kind != Dir {
		return Entry{}, fs.ErrNotExist
	}
	if step == "" || step == "." || step == ".." {
		return Entry{Name: path.Base(path.Join(from.Path, step)), Kind: Dir}, nil
	}
	entries, err := t.List(from.Path)
	if err != nil {
		return Entry{}, err
	}
	index, found := Search(entries, step)
	if !found {
		return Entry{}, fs.ErrNotExist
	}
	return entries[index], nil
}

func outside(name string, links []string) error {
	if len(links) == 0 {
		return problem.New(problem.InvalidPath, "%s is outside the repository; use a relative path that stays inside it", name)
	}
	return problem.New(problem.InvalidPath, "%s leads outside the repository through the link %s; give the link a relative target inside it",
		name, links[len(links)-1])
}
