package source

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/loam-operator/loam/internal/git/tree"
)

const (
	maxChangedPaths = 2000
	maxChangedBytes = 1 << 20
	// comparisonBytes is the memory for all comparisons.
	comparisonBytes = 8 << 20
	stringBytes     = 32
)

var errTooManyChanges = errors.New("too many paths differ")

// comparison is the difference between two commits, or why it cannot be told.
type comparison struct {
	tree.Changes
	err   error
	bytes int64
}

// Changes compares two commits. After an error, anything may have changed. The result is shared, and must not be changed.
func (m *Mirrors) Changes(ctx context.Context, remote Remote, fromCommit, toCommit string) (tree.Changes, error) {
	r, err := m.repository(remote)
	if err != nil {
		return tree.Changes{}, err
	}
	key := cacheKey{r.key, fromCommit, toCommit}
	for {
		if known, ok := m.comparisons.Get(key); ok {
			return known.Changes, known.err
		}
		err := m.flights.do(ctx, r.key+" changes "+fromCommit+" "+toCommit, time.Time{}, func() error {
			if _, known := m.comparisons.Get(key); !known {
				result := m.compare(remote, fromCommit, toCommit)
				m.comparisons.Add(key, result, result.bytes+itemOverhead)
			}
			return nil
		})
		if err != nil {
			return tree.Changes{}, err
		}
	}
}

func (m *Mirrors) compare(remote Remote, fromCommit, toCommit string) *comparison {
	from, fromErr := m.checkout(m.work, remote, fromCommit)
	to, toErr := m.checkout(m.work, remote, toCommit)
	result := &comparison{}
	err := errors.Join(fromErr, toErr)
	if err == nil {
		err = result.addFolder(m.work, from, to, ".", from.root, to.root)
	}
	if err != nil {
		return &comparison{err: fmt.Errorf("comparing %.12s with %.12s: %w", fromCommit, toCommit, err)}
	}
	slices.Sort(result.Files)
	slices.Sort(result.Listings)
	return result
}

// addFolder takes an empty id for a commit that has no such folder.
func (c *comparison) addFolder(ctx context.Context, from, to *checkout, dir, fromID, toID string) error {
	if fromID == toID {
		return nil
	}
	before, fromErr := from.folderIfAny(ctx, fromID, dir)
	after, toErr := to.folderIfAny(ctx, toID, dir)
	if err := errors.Join(fromErr, toErr, c.spend(dir)); err != nil {
		return err
	}
	if fromID == "" || toID == "" || !slices.EqualFunc(before.entries, after.entries, sameNameAndKind) {
		c.Listings = append(c.Listings, dir)
	}
	for _, name := range differingNames(before, after) {
		was, _ := before.find(name)
		is, _ := after.find(name)
		name = path.Join(dir, name)
		if err := c.addFile(name, was, is); err != nil {
			return err
		}
		if err := c.addFolder(ctx, from, to, name, folderID(was), folderID(is)); err != nil {
			return err
		}
	}
	return nil
}

// addFile takes two different entries of one name. A missing one is the zero node.
func (c *comparison) addFile(name string, was, is node) error {
	switch {
	case was.submodule || is.submodule:
		return fmt.Errorf("the submodule %s differs", name)
	case name == submodulesFile || name == lfsSettingsFile:
		return fmt.Errorf("%s differs, and other files are read through it", name)
	case isFile(was) || isFile(is):
		c.Files = append(c.Files, name)
		return c.spend(name)
	}
	return nil
}

func (c *comparison) spend(name string) error {
	c.bytes += int64(len(name)) + stringBytes
	if c.bytes > maxChangedBytes || len(c.Files)+len(c.Listings) > maxChangedPaths {
		return errTooManyChanges
	}
	return nil
}

func (c *checkout) folderIfAny(ctx context.Context, id, dir string) (folder, error) {
	if id == "" {
		return folder{}, nil
	}
	return c.folder(ctx, id, dir)
}

func differingNames(before, after folder) (names []string) {
	for _, entry := range before.entries {
		if is, _ := after.find(entry.Name); is != before.node(entry) {
			names = append(names, entry.Name)
		}
	}
	for _, entry := range after.entries {
		if _, existed := before.find(entry.Name); !existed {
			names = append(names, entry.Name)
		}
	}
	return names
}

func sameNameAndKind(a, b tree.Entry) bool { return a.Name == b.Name && a.Kind == b.Kind }

func isFile(n node) bool { return n.ID != "" && n.Kind != tree.Dir }

func folderID(n node) string {
	if n.Kind != tree.Dir {
		return ""
	}
	return n.ID
}
