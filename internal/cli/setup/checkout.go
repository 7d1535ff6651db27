package setup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	ledgerFile    = ".loam-render.json"
	ledgerVersion = 1
)

// ledger records what earlier renderings wrote, to tell it from a person's own work.
type ledger struct {
	Version int `json:"version"`
	// Folders gives, for each working folder, the digest of each file by its path.
	Folders map[string]map[string]string `json:"folders"`
}

// checkout is a repository on a person's machine. Nothing is written outside it, not through a link either.
type checkout struct {
	root  *os.Root
	files tree.Tree
	// unrendered is files without what earlier renderings added, so that one environment's template is not taken for the module's own.
	unrendered tree.Tree
	ledger     ledger
	tracked    map[string]bool
	changed    map[string]bool
}

// openCheckout opens the folder repo, or else the checkout that the current folder is in. The caller closes its root.
func openCheckout(ctx context.Context, repo string) (_ *checkout, err error) {
	if repo == "" {
		repo, err = git(ctx, ".", "rev-parse", "--show-toplevel")
		if err != nil {
			return nil, errors.New("the current folder is not in a git checkout; name the repository's root with --repo")
		}
	}
	root, err := os.OpenRoot(repo)
	if err != nil {
		return nil, err
	}
	c := &checkout{root: root, files: tree.FromFS(root.FS()), ledger: ledger{Version: ledgerVersion}}
	if err := c.load(ctx); err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return c, nil
}

func (c *checkout) load(ctx context.Context) error {
	content, err := c.root.ReadFile(ledgerFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil && (json.Unmarshal(content, &c.ledger) != nil || c.ledger.Version != ledgerVersion) {
		return fmt.Errorf("%s is damaged, or from another version of loam; remove it", ledgerFile)
	}
	if c.ledger.Folders == nil {
		c.ledger.Folders = map[string]map[string]string{}
	}
	// If git fails, every file counts as uncommitted.
	c.changed, err = gitPaths(ctx, c.root.Name(), "diff", "-z", "--name-only", "--no-renames", "--relative", "HEAD", "--")
	if err == nil {
		c.tracked, _ = gitPaths(ctx, c.root.Name(), "ls-files", "-z")
	}
	var leftovers []string
	for dir := range c.ledger.Folders {
		leftovers = append(leftovers, c.leftovers(dir)...)
	}
	c.unrendered, err = overlay(c.files, protocol.Module{Remove: leftovers})
	return err
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = dir
	out, err := command.Output()
	return strings.TrimRight(string(out), "\r\n"), err
}

// originURL is empty when there is no such remote. A login, which CI systems put there, is left out.
func originURL(ctx context.Context, dir string) string {
	address, _ := git(ctx, dir, "remote", "get-url", "origin")
	return httpLogin.ReplaceAllString(address, "$1")
}

var httpLogin = regexp.MustCompile(`(?i)^(https?://)[^/]*@`)

func gitPaths(ctx context.Context, dir string, args ...string) (map[string]bool, error) {
	out, err := git(ctx, dir, args...)
	paths := map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		paths[name] = true
	}
	return paths, err
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// isRendered reports whether the file is still as a rendering of dir left it.
func (c *checkout) isRendered(dir, name string) bool {
	content, err := c.files.Read(name)
	return err == nil && c.ledger.Folders[dir][name] == digest(content)
}

// leftovers lists what the last rendering of dir added to the repository.
func (c *checkout) leftovers(dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.ledger.Folders[dir])), func(name string) bool {
		return c.tracked[name] || !c.isRendered(dir, name)
	})
}

// atRisk lists the files whose content would be lost for good.
func (c *checkout) atRisk(module protocol.Module) []string {
	next := map[string][]byte{}
	for _, name := range module.Remove {
		next[name] = nil
	}
	for _, file := range module.Files {
		next[file.Path] = file.Content
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(next)), func(name string) bool {
		content, err := c.files.Read(name)
		unchanged := err == nil && bytes.Equal(content, next[name])
		committed := c.tracked[name] && !c.changed[name]
		return errors.Is(err, fs.ErrNotExist) || unchanged || committed || c.isRendered(module.Dir, name)
	})
}

func (c *checkout) write(module protocol.Module) error {
	toRemove := slices.Concat(module.Remove, c.leftovers(module.Dir))
	digests := map[string]string{}
	for _, file := range module.Files {
		toRemove = append(toRemove, file.Path) // It may be a link, which must not be written through.
		digests[file.Path] = digest(file.Content)
	}
	for _, name := range toRemove {
		if err := c.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	c.ledger.Folders[module.Dir] = digests
	record, err := json.MarshalIndent(c.ledger, "", "  ")
	if err != nil {
		return err
	}
	for _, file := range append([]protocol.File{{Path: ledgerFile, Content: record}}, module.Files...) {
		mode := fs.FileMode(0o644)
		if file.Executable {
			mode = 0o755
		}
		if err := c.root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
			return err
		}
		if err := c.root.WriteFile(file.Path, file.Content, mode); err != nil {
			return err
		}
	}
	return nil
}
