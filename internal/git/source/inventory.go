package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
)

// maxPathBytes is the longest path or link target that Linux takes.
const maxPathBytes = 4095

// bytesPerItem is about what an item takes beside its name.
const bytesPerItem = 300

// inventory lists all that goes into a bundle. It is made first, so that a size limit fails before any LFS download.
type inventory struct {
	root    *checkout
	parts   []part
	entries int
	names   int
	bytes   int64
}

// part is what one checkout adds. Parents come before their children.
type part struct {
	*checkout
	items []item
}

// item is a node whose Name is its whole path.
type item struct {
	node
	size int64
	lfs  *pointer
}

func (v *inventory) add(ctx context.Context, c *checkout) error {
	if len(v.parts) > c.limits.submodules {
		return problem.New(problem.TooLarge, "%s has more than %d submodules; use fewer", v.root.url, c.limits.submodules)
	}
	var items []item
	err := c.withObjects(ctx, func(local *mirror) (err error) {
		items, err = v.list(ctx, c, local)
		if err != nil {
			return err
		}
		return v.findPointers(ctx, local, items)
	})
	if err != nil {
		return err
	}
	v.parts = append(v.parts, part{c, items})
	for _, it := range items {
		if !it.submodule {
			continue
		}
		inner, err := c.submodule(ctx, it.Name, it.ID)
		if err == nil {
			err = v.add(ctx, inner)
		}
		if err != nil && !errors.Is(err, errSkippedSubmodule) {
			return err
		}
	}
	return nil
}

func (v *inventory) list(ctx context.Context, c *checkout, local *mirror) ([]item, error) {
	listing, err := local.startPipe(ctx, "ls-tree", "-r", "-t", "-l", "-z", c.root)
	if err != nil {
		return nil, err
	}
	defer listing.close()
	var items []item
	isFolder := map[string]bool{".": true}
	for {
		line, err := listing.ReadString(0)
		if errors.Is(err, io.EOF) {
			// A listing that broke off must not pass for a smaller repository.
			err = listing.cmd.Wait()
			if err == nil {
				return items, nil
			}
		}
		if err != nil {
			return nil, fmt.Errorf("listing the files of %s: %w", c.url, err)
		}
		it := parseItem(line)
		_, repeated := isFolder[it.Name]
		badLink := it.Kind == tree.Symlink && (it.size == 0 || it.size > maxPathBytes)
		if repeated || badLink || !safePath(it.Name) || !isFolder[path.Dir(it.Name)] {
			return nil, unsafeEntry(c.mount + "/" + it.Name)
		}
		isFolder[it.Name] = it.Kind == tree.Dir && !it.submodule
		it.Name = path.Join(c.mount, it.Name)
		v.names += len(it.Name)
		if err := v.count(1, it.size); err != nil {
			return nil, err
		}
		if err := memory.Use(ctx, bytesPerItem+2*len(it.Name)); err != nil {
			return nil, err
		}
		items = append(items, it)
	}
}

// parseItem reads "MODE TYPE ID SIZE\tPATH\0".
func parseItem(line string) item {
	info, name, _ := strings.Cut(strings.TrimSuffix(line, "\x00"), "\t")
	fields := strings.Fields(info)
	size, _ := strconv.ParseInt(fields[3], 10, 64) // A folder's is "-".
	return item{node: newNode(fields[0], name, fields[2]), size: size}
}

func safePath(name string) bool {
	for segment := range strings.SplitSeq(name, "/") {
		if !safeName(segment) {
			return false
		}
	}
	return len(name) <= maxPathBytes
}

func (v *inventory) findPointers(ctx context.Context, local *mirror, items []item) error {
	var small []*item
	var ids []string
	for i := range items {
		if it := &items[i]; it.Kind != tree.Symlink && it.size >= minPointerBytes && it.size <= maxPointerBytes {
			small = append(small, it)
			ids = append(ids, it.ID)
		}
	}
	buffer := make([]byte, maxPointerBytes)
	return local.streamBlobs(ctx, ids, func(index int, content io.Reader) error {
		it := small[index]
		if _, err := io.ReadFull(content, buffer[:it.size]); err != nil {
			return err
		}
		found, isPointer := parsePointer(buffer[:it.size], it.Name)
		if !isPointer {
			return nil
		}
		growth := found.Size - it.size
		it.lfs = &found
		it.size = found.Size
		return v.count(0, growth)
	})
}

func (v *inventory) count(entries int, bytes int64) error {
	const advice = "set source.sparse, so that a run gets only the files that it needs"
	v.entries += entries
	v.bytes += bytes
	switch root := v.root; {
	case v.entries > root.limits.bundleEntries:
		return problem.New(problem.TooLarge, "%s has more than %d files and folders at %.12s; %s",
			root.url, root.limits.bundleEntries, root.commit, advice)
	case v.names > root.limits.bundleNameBytes:
		return problem.New(problem.TooLarge, "the paths of %s take more than %s at %.12s; %s",
			root.url, size(int64(root.limits.bundleNameBytes)), root.commit, advice)
	case v.bytes > root.limits.bundleBytes:
		return problem.New(problem.TooLarge, "the files of %s, with submodules and LFS, are larger than %s at %.12s; %s",
			root.url, size(root.limits.bundleBytes), root.commit, advice)
	}
	return nil
}
