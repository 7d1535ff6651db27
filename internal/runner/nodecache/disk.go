package nodecache

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// minEntryAge protects a new entry from eviction until the runs that asked for it have had time to pin it.
const minEntryAge = time.Minute

// disk is the agent's side of the folder.
type disk struct {
	dir   string
	limit int64

	mutex sync.Mutex
	// reserved is the size of the packages that are being unpacked.
	reserved int64
}

func (d *disk) scratch() (string, error) { return os.MkdirTemp(filepath.Join(d.dir, scratchDir), "") }

// add unpacks a package beside its zip file, then publishes the entry with one rename.
func (d *disk) add(p protocol.ProviderPackage, hashes protocol.ProviderHashes, zipFile string) error {
	staged := filepath.Join(filepath.Dir(zipFile), "entry")
	listed := manifest{Version: formatVersion, Hashes: hashes}
	err := unpack(zipFile, filepath.Join(staged, filesDir), hashes, func(bytes int64) error {
		listed.Bytes = bytes
		return d.reserve(bytes)
	})
	if err == nil {
		err = syncEntry(staged, listed)
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.reserved -= listed.Bytes
	if err != nil {
		return err
	}
	entry := entryOf(d.dir, p)
	// An entry that already exists here has another format or is damaged, or it would not have been fetched.
	if err := errors.Join(d.evict(entry), os.MkdirAll(filepath.Dir(entry), 0o755)); err != nil {
		return err
	}
	return os.Rename(staged, entry)
}

// addSchema moves a finished file into an entry that the caller has pinned.
func (d *disk) addSchema(entry string, staged *os.File) error {
	info, err := staged.Stat()
	if err := errors.Join(err, staged.Chmod(0o644), staged.Sync()); err != nil {
		return err
	}
	err = d.reserve(info.Size())
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.reserved -= info.Size()
	if err != nil {
		return err
	}
	return os.Rename(staged.Name(), filepath.Join(entry, schemaName))
}

// syncEntry flushes the files and then writes the manifest, or a node that loses power could come back with half a provider.
func syncEntry(staged string, listed manifest) error {
	err := filepath.WalkDir(staged, func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
	if err != nil {
		return err
	}
	listed.Added = time.Now()
	content, err := json.Marshal(listed)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(staged, manifestName), content, 0o644)
}

type stored struct {
	manifest
	entry string
}

// reserve evicts the oldest entries that no run has pinned, until bytes fit. It counts them as reserved even if it fails.
func (d *disk) reserve(bytes int64) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.reserved += bytes
	entries, used, err := d.inventory()
	if err != nil {
		return err
	}
	for _, old := range entries {
		needsSpace := bytes <= d.limit && used+d.reserved > d.limit
		if needsSpace && time.Since(old.Added) > minEntryAge && d.evict(old.entry) == nil {
			slog.Info("evicted", "entry", old.entry)
			used -= old.Bytes
		}
	}
	if used+d.reserved > d.limit {
		return problem.Retry(problem.InitFailed, "it takes %d MiB, which do not fit the node's provider cache of %d MiB beside what is in use; "+
			"raise --max-gib of the DaemonSet loam-node-cache",
			bytes>>20, d.limit>>20)
	}
	return nil
}

// inventory lists the entries, oldest first, and removes those that this release cannot read.
func (d *disk) inventory() (entries []stored, used int64, err error) {
	names, err := fs.Glob(os.DirFS(d.dir), packagesDir+"/*/*/*/*/*")
	for _, name := range names {
		entry := filepath.Join(d.dir, name)
		if listed, ok := readManifest(entry); ok || d.evict(entry) != nil {
			// The manifest leaves the schema out: runs hold locks on it, so it is never replaced.
			if schema, err := os.Stat(filepath.Join(entry, schemaName)); err == nil {
				listed.Bytes += schema.Size()
			}
			entries = append(entries, stored{listed, entry})
			used += listed.Bytes
		}
	}
	slices.SortFunc(entries, func(a, b stored) int { return a.Added.Compare(b.Added) })
	return entries, used, err
}

// evict fails while a run has the entry pinned. The manifest goes first, so that nobody finds half an entry.
func (d *disk) evict(entry string) error {
	name := filepath.Join(entry, manifestName)
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(entry)
	} else if err != nil {
		return err
	}
	defer file.Close()
	if err := lock(file.Fd(), unix.F_WRLCK); err != nil {
		return err
	}
	if err := os.Remove(name); err != nil {
		return err
	}
	return os.RemoveAll(entry)
}
