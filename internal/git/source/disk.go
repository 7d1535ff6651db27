package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	sweepInterval = time.Minute
	mirrorIdle    = 24 * time.Hour
	fileIdle      = time.Hour
	// fileGrace keeps a new file from being evicted before the caller that asked for it has opened it.
	fileGrace = time.Minute
	// packsPerRepack is how many fetches a mirror takes before its packs are merged.
	packsPerRepack = 50
)

// Start keeps the disk within bounds until ctx ends. Then it stops all transfers.
func (m *Mirrors) Start(ctx context.Context) error {
	defer m.stopWork()
	if err := m.prepare(); err != nil {
		return fmt.Errorf("preparing the folder for git mirrors: %w", err)
	}
	go wait.UntilWithContext(ctx, m.repack, sweepInterval)
	wait.Until(m.sweep, sweepInterval, ctx.Done())
	return nil
}

// diskEntry is a mirror or a cached file.
type diskEntry struct {
	used  time.Time
	idle  time.Duration
	bytes int64
	// overgrown marks a mirror past a size limit. Fetched anew, without the commits that no ref reaches any more, it may fit.
	overgrown bool
	evict     func() bool
}

// sweep evicts what is idle, and then what was used longest ago until the rest fits.
func (m *Mirrors) sweep() {
	m.flights.forgetExpired()
	m.checked.Clear()
	entries := append(m.mirrorEntries(), m.fileEntries()...)
	slices.SortFunc(entries, func(a, b diskEntry) int { return a.used.Compare(b.used) })
	var total int64
	for _, entry := range entries {
		total += entry.bytes
	}
	for _, entry := range entries {
		due := total > m.limits.diskBytes || entry.overgrown || m.now().Sub(entry.used) > entry.idle
		if due && entry.evict() {
			total -= entry.bytes
		}
	}
}

func (m *Mirrors) mirrorEntries() (found []diskEntry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, local := range m.mirrors {
		bytes, heads := local.bytes.Load(), local.headsBytes.Load()
		found = append(found, diskEntry{
			used: local.used, idle: mirrorIdle, bytes: bytes, overgrown: bytes-heads > m.limits.mirrorBytes || heads > m.limits.headsBytes,
			evict: func() bool { return m.evict(key, local) },
		})
	}
	return found
}

func (m *Mirrors) evict(key string, local *mirror) bool {
	m.mu.Lock()
	unused := local.users == 0
	if unused {
		delete(m.mirrors, key)
	}
	m.mu.Unlock()
	if !unused {
		return false
	}
	local.objectsPipe.close()
	return os.RemoveAll(local.dir) == nil
}

func (m *Mirrors) fileEntries() (found []diskEntry) {
	entries, _ := os.ReadDir(m.fileDir) // The next sweep tries again.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			found = append(found, diskEntry{used: info.ModTime(), idle: fileIdle, bytes: info.Size(), evict: func() bool {
				return m.now().Sub(info.ModTime()) > fileGrace && os.Remove(filepath.Join(m.fileDir, entry.Name())) == nil
			}})
		}
	}
	return found
}

// repack merges the packs that fetches leave, since each one slows every read.
func (m *Mirrors) repack(ctx context.Context) {
	var due []*mirror
	m.mu.Lock()
	for _, local := range m.mirrors {
		if local.newPacks.Load() >= packsPerRepack {
			local.users++
			due = append(due, local)
		}
	}
	m.mu.Unlock()
	for _, local := range due {
		local.writing.Lock()
		// Errors are ignored: a failed repack only leaves the mirror slower until the next one.
		_ = local.command(ctx, "git", "repack", "-q", "-d", "-n", "--geometric=2", "--no-write-bitmap-index").Run()
		_ = local.command(ctx, "git", "pack-refs", "--all").Run()
		local.newPacks.Store(0)
		local.bytes.Store(local.measure())
		local.writing.Unlock()
		m.mu.Lock()
		local.users--
		m.mu.Unlock()
	}
}

// touch reports whether a cached file exists, and marks it as used.
func (m *Mirrors) touch(file string) bool {
	return os.Chtimes(file, time.Time{}, m.now()) == nil
}

func writeAtomically(file string, write func(io.Writer) error) error {
	temporary, err := os.CreateTemp(filepath.Dir(file), "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary.Name()) }()
	if err := errors.Join(write(temporary), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), file)
}
