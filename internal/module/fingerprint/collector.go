package fingerprint

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// coverage is how much of a folder goes into the fingerprint. Each level includes the ones before it.
type coverage uint8

const (
	// ownFiles leaves out subfolders that are modules, Markdown and Loam's manifests.
	ownFiles coverage = iota + 1
	// allButDocs leaves out Markdown and Loam's manifests.
	allButDocs
	allButManifests
	everything
)

var manifest = regexp.MustCompile(`(?m)^[^#\n]*\bapiVersion["']?\s*:\s*["']?loam\.dev/`)

// collector gathers the files that go into the fingerprint. It keeps its first error.
type collector struct {
	parser  *tfconfig.Parser
	tree    tree.Tree
	written map[string]bool
	inputs  map[string]Input
	walked  map[string]coverage
	err     error
}

// newCollector looks at the repository as a run sees it.
func newCollector(parser *tfconfig.Parser, t tree.Tree, module protocol.Module) *collector {
	overlay := tree.NewOverlay(t)
	c := &collector{parser: parser, tree: overlay, written: map[string]bool{}, inputs: map[string]Input{}, walked: map[string]coverage{}}
	for _, name := range module.Remove {
		c.fail(overlay.Remove(name))
	}
	for _, file := range module.Files {
		c.fail(overlay.Write(file.Path, file.Content, tree.File))
		c.written[file.Path] = true
	}
	return c
}

func (c *collector) fail(err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		c.err = cmp.Or(c.err, err)
	}
}

func (c *collector) list(dir string) []tree.Entry {
	entries, err := c.tree.List(dir)
	c.fail(err)
	return entries
}

// read returns a file's content. It reports false for one that is too large to read.
func (c *collector) read(name string) ([]byte, bool) {
	content, err := c.tree.Read(name)
	if !problem.Is(err, problem.TooLarge) {
		c.fail(err)
	}
	return content, err == nil
}

func (c *collector) keep(name string, entry tree.Entry) {
	if _, kept := c.inputs[name]; !kept && !c.written[name] {
		c.fail(c.parser.Use(bytesPerInput + len(name)))
		c.inputs[name] = Input{Path: name, Kind: entry.Kind, ID: entry.ID}
	}
}

// follow resolves the links in name, and keeps them.
func (c *collector) follow(name string) (string, tree.Entry, error) {
	target, err := tree.Resolve(c.tree, name)
	for _, link := range target.Links {
		entries := c.list(path.Dir(link))
		if index, found := tree.Search(entries, path.Base(link)); found {
			c.keep(link, entries[index])
		}
	}
	return target.Path, target.Entry, err
}

// resolve is follow for a path that must not leave the repository. It reports false when nothing is there.
func (c *collector) resolve(name string) (string, tree.Entry, bool) {
	target, entry, err := c.follow(name)
	c.fail(err)
	return target, entry, err == nil
}

// add keeps a file, or that much of a folder.
func (c *collector) add(name string, r coverage) {
	if target, entry, ok := c.resolve(name); ok {
		c.addResolved(target, entry, r)
	}
}

func (c *collector) addResolved(name string, entry tree.Entry, r coverage) {
	if entry.Kind != tree.Dir {
		c.keep(name, entry)
		return
	}
	if c.walked[name] >= r {
		return
	}
	c.walked[name] = r
	for _, child := range c.list(name) {
		childName := path.Join(name, child.Name)
		switch {
		case !c.counts(childName, child, r):
		case child.Kind == tree.Symlink:
			c.addLink(childName, r)
		default:
			c.addResolved(childName, child, r)
		}
	}
}

func (c *collector) addLink(name string, r coverage) {
	target, entry, err := c.follow(name)
	widened := r == allButDocs || r == allButManifests
	switch {
	case err == nil:
		c.addResolved(target, entry, r)
	case widened && problem.Is(err, problem.InvalidPath):
		// A broken link in a shared folder must not fail a workspace that may never read it.
	default:
		c.fail(err)
	}
}

func (c *collector) counts(name string, entry tree.Entry, r coverage) bool {
	switch {
	case r == everything:
		return true
	case entry.Kind == tree.Dir:
		return r > ownFiles || !slices.ContainsFunc(c.list(name), isCode)
	case isMarkdown(name):
		return r == allButManifests
	default:
		return !c.isManifest(name, entry)
	}
}

func (c *collector) isManifest(name string, entry tree.Entry) bool {
	if !hasSuffix(strings.ToLower(name), ".yaml", ".yml") {
		return false
	}
	if entry.Kind == tree.Symlink {
		target, err := tree.Resolve(c.tree, name)
		if err != nil || target.Entry.Kind == tree.Dir {
			return false
		}
		name = target.Path
	}
	content, _ := c.read(name)
	return bytes.Contains(content, []byte("loam.dev/")) && manifest.Match(content)
}

func isMarkdown(name string) bool { return hasSuffix(strings.ToLower(name), ".md", ".markdown") }

// isCode reports whether either engine may load the entry.
func isCode(entry tree.Entry) bool {
	return entry.Kind != tree.Dir && len(tfconfig.ConfigFiles([]string{entry.Name}, true)) > 0
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
