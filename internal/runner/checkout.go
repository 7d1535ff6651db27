package runner

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/archive"
)

// The work folder's layout. Stored archives name their files by it.
const (
	sourceDir  = "src"
	privateDir = "run"
	homeDir    = "home"
	planName   = privateDir + "/plan"
)

// unpackLimits are far above what the gateway serves. They keep a damaged archive from filling the node's disk.
var unpackLimits = archive.Limits{Bytes: 8 << 30, Entries: 1_000_000}

// checkout is the work folder, with the repository in it.
type checkout struct {
	module           protocol.Module
	work, repository *os.Root
}

func newCheckout(workDir string, module protocol.Module) (*checkout, error) {
	if !filepath.IsLocal(module.Checkout) || strings.Contains(module.Checkout, "/") {
		return nil, problem.New(problem.InvalidSource, "%q cannot be the name of the repository's folder; check source.url", module.Checkout)
	}
	work, err := os.OpenRoot(workDir)
	if err != nil {
		return nil, err
	}
	c := &checkout{module: module, work: work}
	err = errors.Join(work.MkdirAll(privateDir, 0o700), work.MkdirAll(homeDir, 0o700), work.MkdirAll(c.repositoryName(), 0o755))
	if err == nil {
		c.repository, err = work.OpenRoot(c.repositoryName())
	}
	if err != nil {
		return nil, errors.Join(err, work.Close())
	}
	return c, nil
}

func (c *checkout) close() { _ = errors.Join(c.repository.Close(), c.work.Close()) }

func (c *checkout) repositoryName() string { return path.Join(sourceDir, c.module.Checkout) }
func (c *checkout) workingName() string    { return path.Join(c.repositoryName(), c.module.Dir) }

func (c *checkout) absolute(name string) string { return filepath.Join(c.work.Name(), name) }
func (c *checkout) repositoryDir() string       { return c.absolute(c.repositoryName()) }
func (c *checkout) workingDir() string          { return c.absolute(c.workingName()) }
func (c *checkout) planFile() string            { return c.absolute(planName) }

// private is the path of one of the runner's own files, which lie outside of the repository.
func (c *checkout) private(name string) string { return c.absolute(path.Join(privateDir, name)) }

func (c *checkout) unpackSource(source io.Reader) error {
	return archive.Unpack(source, c.repository, unpackLimits)
}

// restore unpacks an archive that an earlier Job stored into the work folder, replacing files of the same name.
func (c *checkout) restore(stored io.Reader) error {
	return archive.Unpack(stored, c.work, unpackLimits)
}

// render removes and writes the files that the assignment lists, which makes the working folder ready for init.
func (c *checkout) render() error {
	dir := path.Clean(c.module.Dir)
	if err := c.repository.MkdirAll(dir, 0o755); err != nil {
		return unusablePath(dir, err)
	}
	// A committed .terraform could select another backend or workspace, or bring its own providers.
	for _, name := range append([]string{path.Join(dir, ".terraform")}, c.module.Remove...) {
		if err := c.repository.RemoveAll(name); err != nil {
			return unusablePath(name, err)
		}
	}
	for _, file := range c.module.Files {
		mode := fs.FileMode(0o644)
		if file.Executable {
			mode = 0o755
		}
		if err := archive.WriteFile(c.repository, file.Path, mode, bytes.NewReader(file.Content)); err != nil {
			return unusablePath(file.Path, err)
		}
	}
	return nil
}

func unusablePath(name string, err error) error {
	return problem.New(problem.InvalidPath,
		"%s cannot be written in the checkout: %v; check that the path and its links stay inside the repository", name, err)
}
