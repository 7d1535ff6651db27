package runner

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
	"github.com/loam-operator/loam/internal/runner/fastpath"
)

// podVariable matches what Kubernetes, an image or tuneCollector sets for every program.
var podVariable = regexp.MustCompile(`^(KUBERNETES_(SERVICE_)?PORT.*|KUBERNETES_SERVICE_HOST|HOSTNAME|TERM|LANG|TZ|GOGC|GOMEMLIMIT)$`)

// fastPath is a Job's use of package fastpath. Its methods do nothing on nil, which stands for a Job that does not take it.
type fastPath struct {
	*job
	proxy *fastpath.Proxy
	// shims are the folders that stand in for packages.
	shims perPackage[string]
}

func (j *job) newFastPath() (*fastPath, error) {
	if task := j.assignment.Task; task != runjob.TaskPlan && task != runjob.TaskApply {
		return nil, nil
	}
	if j.assignment.NoFastPath {
		j.result.FastPath = runjob.FastPathOff
		return nil, nil
	}
	j.result.FastPath = runjob.FastPathTrimmed
	proxy := &fastpath.Proxy{
		Dir: j.checkout.private("shims"), Runner: j.config.Executable, EngineDir: j.checkout.workingDir(), EngineEnv: j.engine.Environ(),
	}
	return &fastPath{job: j, proxy: proxy}, os.Mkdir(proxy.Dir, 0o700)
}

// start begins to serve a package, unless that has begun.
func (f *fastPath) start(p protocol.ProviderPackage, files unpacked) *future[string] {
	if f == nil {
		return nil
	}
	return f.shims.start(f.job, p, func() (string, error) {
		if name := f.ownVariable(); name != "" && files.schemaFile != "" {
			f.journal.Log(fmt.Sprintf("Not using the node's schema of %s, because the variable %s could change it.", p.Address, name))
			files.schemaFile = ""
		}
		shimDir, shared, err := f.proxy.Add(f.services, p.Address, files.dir, files.schemaFile)
		if err != nil {
			return "", err
		}
		origin := "the provider"
		if shared {
			origin = "the node's cache"
		}
		f.journal.Log(fmt.Sprintf("The schema of %s comes from %s.", p.Address, origin))
		return shimDir, nil
	})
}

// ownVariable names a variable that the workspace, the environment or the image has added. The node's schemas are made without those.
func (f *fastPath) ownVariable() string {
	for _, name := range slices.Sorted(maps.Keys(f.env)) {
		if !protocol.ReservedEnv(name) && !podVariable.MatchString(name) {
			return name
		}
	}
	return ""
}

// beforePlan follows init, which has verified every package. The lock file loses its hashes, since no shim could match them.
func (f *fastPath) beforePlan() error {
	if f == nil {
		return nil
	}
	if err := f.checkout.writeLock(f.lock.WithoutHashes(func(string) bool { return true })); err != nil {
		return err
	}
	return f.linkShims()
}

// beforeStoredApply keeps the lock file that came with the plan, since the engine compares the two.
func (f *fastPath) beforeStoredApply() error {
	if f == nil {
		return nil
	}
	if err := f.linkShims(); err != nil {
		return err
	}
	types, err := fastpath.TypesOfPlan(f.checkout.planFile())
	if err != nil {
		f.useWholeSchemas(err.Error())
	} else {
		f.proxy.Trim(func() fastpath.Types { return types })
	}
	return nil
}

// linkShims puts a shim in the place of each provider that can have one.
func (f *fastPath) linkShims() error {
	defer f.journal.step("schemas")()
	onDisk, err := f.checkout.readLock()
	if err != nil {
		return err
	}
	shims := map[protocol.ProviderPackage]*future[string]{}
	for _, selection := range onDisk {
		p := packageOf(selection)
		if len(selection.Hashes) > 0 {
			f.useProviderItself(p, errors.New("its plan was made without it"))
			continue
		}
		dir, err := f.checkout.setAside(p)
		if err != nil {
			f.useProviderItself(p, err)
			continue
		}
		shims[p] = f.start(p, unpacked{dir: dir})
	}
	for p, shim := range shims {
		if shimDir, err := shim.wait(f.work); err != nil {
			f.useProviderItself(p, err)
		} else if err := f.checkout.linkProvider(p, shimDir); err != nil {
			return err
		}
	}
	return f.work.Err()
}

// trimToCodeAndState lets the engine start while the state is being read.
func (f *fastPath) trimToCodeAndState(readState func() (*engine.State, error)) {
	if f == nil {
		return
	}
	types, err := fastpath.TypesOfCode(f.checkout.workingDir())
	if err != nil {
		f.useWholeSchemas(err.Error())
		return
	}
	f.proxy.Trim(sync.OnceValue(func() fastpath.Types {
		state, err := readState()
		if err != nil {
			return nil // The run fails for that, whatever the plan does.
		}
		types.Add(state.Document)
		return types
	}))
}

// orWholeSchemas repeats a command that has missed a schema. It is only for commands that change nothing.
// Someone may have added a type to the state since it was read, and the engine needs all names to correct a misspelt one.
func (f *fastPath) orWholeSchemas(command func() error) error {
	err := command()
	if f == nil || !f.proxy.Trims() || !engine.LacksSchema(err) {
		return err
	}
	f.useWholeSchemas("the engine has missed a type, and tries again")
	return command()
}

// afterPlan ends the processes that the plan has used, and starts those of an apply that may follow.
func (f *fastPath) afterPlan(mayApply bool) {
	if f == nil {
		return
	}
	f.proxy.EndIdle()
	if mayApply {
		f.proxy.StartAhead()
	}
}

func (f *fastPath) useWholeSchemas(why string) {
	f.journal.Log("Using the providers' whole schemas, because " + why + ".")
	f.proxy.Trim(nil)
	if f.result.FastPath == runjob.FastPathTrimmed {
		f.result.FastPath = runjob.FastPathWhole
	}
}

func (f *fastPath) useProviderItself(p protocol.ProviderPackage, why error) {
	f.journal.Log(fmt.Sprintf("Running %s without the fast path, because %v.", p.Address, why))
	f.result.FastPath = runjob.FastPathOff
}

// wait returns once every provider has ended, which they do with the Job's services.
func (f *fastPath) wait() {
	if f != nil {
		f.proxy.Wait()
	}
}

// setAside returns the folder that holds an installed package. One that the engine has unpacked in place moves, and leaves a link.
func (c *checkout) setAside(p protocol.ProviderPackage) (string, error) {
	installed := c.absolute(c.providerName(p))
	if _, err := os.Readlink(installed); err == nil {
		return filepath.EvalSymlinks(installed)
	}
	dir := c.packageDir(p)
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Dir(dir), 0o700), os.Rename(installed, dir)); err != nil {
		return "", err
	}
	return dir, c.linkProvider(p, dir)
}
