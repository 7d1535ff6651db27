package runner

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/archive"
	"github.com/loam-operator/loam/internal/runner/engine"
)

// installer runs init. Init installs empty stubs for mirrored providers, which are replaced once it has selected their versions.
type installer struct {
	*job
	sources sources
	// pinned is the repository's lock file, or that of the restored Dependencies.
	pinned   engine.LockFile
	mirror   *stubMirror
	packages perPackage[unpacked]
	// fetching has a place for each package that may be on its way.
	fetching chan struct{}
}

func (j *job) init() error { return j.explain(j.initEngine(), problem.InitFailed) }

// initEngine may be called again after a failure.
func (j *job) initEngine() (err error) {
	if j.installer == nil {
		if j.installer, err = j.newInstaller(); err != nil {
			return err
		}
		j.installer.fetchPinned()
	}
	return j.installer.install()
}

func (j *job) newInstaller() (*installer, error) {
	pinned, err := j.checkout.readLock()
	if err != nil {
		return nil, err
	}
	mirror, err := j.serveStubMirror(pinned)
	fetching := make(chan struct{}, parallelProviders)
	return &installer{job: j, sources: j.providerSources(), pinned: pinned, mirror: mirror, fetching: fetching}, err
}

// install starts over when the manager declines a provider, which the engine then fetches itself.
func (i *installer) install() error {
	for {
		declined, err := i.selectVersions()
		if err == nil {
			declined, err = i.linkProviders()
		}
		if !slices.ContainsFunc(declined, i.sources.mirrored) {
			return err
		}
		i.sources.unmirrored = append(i.sources.unmirrored, declined...)
		if err := i.checkout.work.RemoveAll(i.checkout.providersName()); err != nil {
			return err
		}
	}
}

func (i *installer) selectVersions() (declined []string, err error) {
	defer i.journal.step("init")()
	err = errors.Join(
		i.writeCLIConfig(i.sources.installation(i.mirror.url)),
		i.checkout.writeLock(i.pinned.WithoutHashes(i.sources.mirrored)),
	)
	if err != nil {
		return nil, err
	}
	task := i.assignment.Task
	pushes := task == runjob.TaskPush || task == runjob.TaskPushState
	mayApply := task == runjob.TaskPlan && !i.assignment.ReadOnly
	err = i.engine.Init(i.work, engine.InitOptions{
		// An apply of a stored plan uses the modules that the planning Job stored.
		FetchModules:    task != runjob.TaskApply,
		Workspace:       i.assignment.Module.Workspace,
		CreateWorkspace: pushes || mayApply,
		Env:             i.mirror.env,
	})
	declined, refused := i.mirror.takeFailures()
	if err != nil && refused != nil {
		return nil, refused
	}
	return declined, err
}

func (c *checkout) lockName() string      { return path.Join(c.module.Dir, engine.LockFileName) }
func (c *checkout) providersName() string { return path.Join(c.workingName(), ".terraform/providers") }

func (c *checkout) providerName(p protocol.ProviderPackage) string {
	return path.Join(c.providersName(), p.Path())
}

// packageDir is where the pod keeps a package of its own, outside the repository.
func (c *checkout) packageDir(p protocol.ProviderPackage) string {
	return c.private(path.Join("providers", p.Path()))
}

// linkProvider makes the engine find dir in a package's place.
func (c *checkout) linkProvider(p protocol.ProviderPackage, dir string) error {
	name := c.providerName(p)
	return errors.Join(c.work.RemoveAll(name), c.work.MkdirAll(path.Dir(name), 0o755), c.work.Symlink(dir, name))
}

// readLock is empty when there is no lock file.
func (c *checkout) readLock() (engine.LockFile, error) {
	content, err := c.repository.ReadFile(c.lockName())
	if errors.Is(err, fs.ErrNotExist) {
		return engine.LockFile{}, nil
	}
	var lock engine.LockFile
	if err == nil {
		lock, err = engine.ParseLockFile(c.lockName(), content)
	}
	if err != nil {
		return nil, problem.New(problem.InitFailed,
			"the lock file cannot be read: %v. Correct it, or make a new one with `providers lock`, and push it.", err)
	}
	return lock, nil
}

func (c *checkout) writeLock(lock engine.LockFile) error {
	if len(lock) == 0 {
		return c.repository.RemoveAll(c.lockName())
	}
	return archive.WriteFile(c.repository, c.lockName(), 0o644, bytes.NewReader(lock.Bytes()))
}
