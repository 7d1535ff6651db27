package runner

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/protocol/archive"
	"github.com/loam-operator/loam/internal/runner/engine"
)

// stamp tells whether a file was written to.
type stamp struct {
	mode           fs.FileMode
	size, modified int64
}

// inventory has the stamps of paths in the work folder.
type inventory map[string]stamp

// list walks a folder or a file, which need not exist. It leaves out providers, and the history of downloaded modules.
func (c *checkout) list(top string) (inventory, error) {
	found := inventory{}
	err := fs.WalkDir(c.work.FS(), top, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		if entry.IsDir() {
			moduleHistory := entry.Name() == ".git" && strings.Contains(name, "/.terraform/modules/")
			if moduleHistory || strings.HasSuffix(name, "/.terraform/providers") {
				return fs.SkipDir
			}
			found[name] = stamp{mode: fs.ModeDir}
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			found[name] = stamp{mode: info.Mode(), size: info.Size(), modified: info.ModTime().UnixNano()}
		}
		return err
	})
	return found, err
}

// packDependencies archives the downloaded modules and lock, which has the hashes that the lock file on disk lacks.
// It is empty when init selected no provider and no module.
func (c *checkout) packDependencies(lock engine.LockFile) ([]byte, error) {
	modules, err := c.list(path.Join(c.workingName(), ".terraform/modules"))
	if err != nil || len(modules)+len(lock) == 0 {
		return nil, err
	}
	made := map[string][]byte{}
	if len(lock) > 0 {
		made[path.Join(c.workingName(), engine.LockFileName)] = lock.Bytes()
	}
	return c.pack(nil, slices.Collect(maps.Keys(modules)), made)
}

// packPlan archives the plan file, the lock file, and what has changed in the repository since before.
func (c *checkout) packPlan(before inventory) ([]byte, error) {
	after, err := c.list(c.repositoryName())
	if err != nil {
		return nil, err
	}
	removed, written := []string{}, []string{planName}
	for name := range before {
		// Removing or replacing a folder removes its content too, so list only paths whose parent is still a folder.
		if _, kept := after[name]; !kept && after[path.Dir(name)].mode.IsDir() {
			removed = append(removed, name)
		}
	}
	for name, now := range after {
		// The engine applies a plan only under the very lock file that it was made with.
		isLock := name == path.Join(c.workingName(), engine.LockFileName)
		if then, existed := before[name]; !existed || then != now || isLock {
			written = append(written, name)
		}
	}
	return c.pack(removed, written, nil)
}

func (c *checkout) pack(removed, written []string, made map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	writer, err := archive.NewWriter(&out)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(slices.Values(removed)) {
		if err := writer.Remove(name); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(slices.Values(written)) {
		if err := writer.Copy(c.work, name); err != nil {
			return nil, err
		}
	}
	for name, content := range made {
		if err := writer.File(name, 0o644, int64(len(content)), bytes.NewReader(content)); err != nil {
			return nil, err
		}
	}
	err = writer.Close()
	return out.Bytes(), err
}
