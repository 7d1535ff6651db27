package providers

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/internal/limits/turns"
)

const (
	layoutVersion = "v1"
	zipName       = "package.zip"
	factsName     = "facts.json"
	maxDownloads  = 4
)

// disk is the package cache. Each package is a folder, renamed into place once complete. The zip file's mtime is its last use.
type disk struct {
	kept, partial string
	maxBytes      int64
	flights       singleflight.Group
	// downloads is keyed by origin, so that one that hangs does not block the others.
	downloads turns.Keyed
	// folders keeps an eviction from running during a read or another eviction.
	folders sync.RWMutex
}

type downloadFunc func(ctx context.Context, into *os.File) (Facts, error)

func openDisk(dir string, maxBytes int64) (*disk, error) {
	d := &disk{kept: filepath.Join(dir, layoutVersion), partial: filepath.Join(dir, "partial"), maxBytes: maxBytes}
	return d, errors.Join(os.RemoveAll(d.partial), os.MkdirAll(d.partial, 0o700), os.MkdirAll(d.kept, 0o700))
}

func (d *disk) get(ctx context.Context, origin, key string, download downloadFunc) (*Package, error) {
	folder := filepath.Join(d.kept, fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	found, err := d.open(folder)
	// In a cache that is too small, the next download can evict this one before it is opened.
	for try := 0; err != nil && try < tries; try++ {
		if err := share(ctx, &d.flights, key, func(ctx context.Context) error { return d.add(ctx, origin, folder, download) }); err != nil {
			return nil, err
		}
		found, err = d.open(folder)
	}
	return found, onDisk(err)
}

func (d *disk) open(folder string) (*Package, error) {
	d.folders.RLock()
	defer d.folders.RUnlock()
	found := &Package{}
	zip := filepath.Join(folder, zipName)
	data, err := os.ReadFile(filepath.Join(folder, factsName))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(json.Unmarshal(data, &found.Facts), os.Chtimes(zip, time.Time{}, time.Now())); err != nil {
		return nil, err
	}
	found.File, err = os.Open(zip)
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (d *disk) add(ctx context.Context, origin, folder string, download downloadFunc) error {
	if found, err := d.open(folder); err == nil { // A concurrent download has just finished.
		return onDisk(found.Close())
	}
	done, err := d.downloads.Take(ctx, origin, maxDownloads)
	if err != nil {
		return err
	}
	defer done()
	partial, err := os.MkdirTemp(d.partial, "")
	if err != nil {
		return onDisk(err)
	}
	defer os.RemoveAll(partial)
	zip, err := os.Create(filepath.Join(partial, zipName))
	if err != nil {
		return onDisk(err)
	}
	defer zip.Close()
	facts, err := download(ctx, zip)
	if err != nil {
		return err
	}
	data, err := json.Marshal(facts)
	if err := errors.Join(err, zip.Sync(), os.WriteFile(filepath.Join(partial, factsName), data, 0o600)); err != nil {
		return onDisk(err)
	}

	d.folders.Lock()
	defer d.folders.Unlock()
	if err := errors.Join(os.RemoveAll(folder), os.Rename(partial, folder)); err != nil {
		return onDisk(err)
	}
	if err := d.evict(folder); err != nil {
		log.FromContext(ctx).Error(err, "making room in the package cache")
	}
	return nil
}

// evict removes the least recently used packages, but never the one just added, until the rest fit.
func (d *disk) evict(added string) error {
	type cached struct {
		fs.FileInfo
		folder string
	}
	entries, err := os.ReadDir(d.kept)
	if err != nil {
		return err
	}
	var packages []cached
	var total int64
	for _, entry := range entries {
		folder := filepath.Join(d.kept, entry.Name())
		if info, err := os.Stat(filepath.Join(folder, zipName)); err == nil {
			packages = append(packages, cached{info, folder})
			total += info.Size()
		}
	}
	slices.SortFunc(packages, func(a, b cached) int { return a.ModTime().Compare(b.ModTime()) })
	for _, oldest := range packages {
		if total > d.maxBytes && oldest.folder != added {
			err = errors.Join(err, os.RemoveAll(oldest.folder))
			total -= oldest.Size()
		}
	}
	return err
}

func onDisk(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w (%w); check the volume at --cache-dir", errDisk, err)
}
