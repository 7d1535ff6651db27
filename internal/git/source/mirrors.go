// Package source reads git repositories, through one local mirror for each URL and credential.
package source

import (
	"context"
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/git/hostauth"
	"github.com/loam-operator/loam/internal/limits/lru"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
)

// Remote is a repository and the means to read it.
type Remote struct {
	URL string
	// Credentials also serve submodules and LFS. The first one for a host is used.
	Credentials []protocol.HostCredential
}

// limits are stated in docs/source.md.
type limits struct {
	fileBytes, bundleBytes, mirrorBytes, diskBytes, memoryBytes int64
	bundleEntries, bundleNameBytes, submoduleDepth, submodules  int
	// headBytes is what one pull request may add to a mirror, and headsBytes what all may before it is dropped.
	headBytes, headsBytes int64
	merging               time.Duration
	// silence is how long a server may say nothing, transfer how long any one transfer may take, and wait how long a caller is held.
	silence, transfer, wait time.Duration
}

var defaultLimits = limits{
	fileBytes: 16 << 20, bundleBytes: 512 << 20, mirrorBytes: 2 << 30, diskBytes: 4 << 30, memoryBytes: 32 << 20,
	bundleEntries: 200_000, bundleNameBytes: 64 << 20, submoduleDepth: 5, submodules: 100,
	headBytes: 256 << 20, headsBytes: 1 << 30, merging: 2 * time.Minute,
	silence: 20 * time.Second, transfer: 10 * time.Minute, wait: 30 * time.Second,
}

// Mirrors is safe for concurrent use.
type Mirrors struct {
	mirrorDir, fileDir string
	limits             limits
	now                func() time.Time
	prepare            func() error
	// work is the context of shared jobs. It outlives each caller's, so that a cancelled caller does not fail the others.
	work        context.Context
	stopWork    context.CancelFunc
	objects     *cache
	comparisons *lru.Cache[cacheKey, *comparison]
	// checked holds the remotes seen since the last sweep, by their hash.
	checked *lru.Cache[uint64, checkedRemote]
	flights *flights
	// inventories is a pool of its own, because an inventory is held while LFS files are downloaded.
	inventories *memory.Pool
	// building bounds the bundles that are built at once.
	building chan struct{}
	// merging does the same for merges. Neither is held during a call to a server.
	merging               chan struct{}
	calls, retries, heads *hostLimiter

	mu      sync.Mutex
	mirrors map[string]*mirror
}

// NewMirrors keeps its files in dir, which no other process may use. What an earlier one left there is dropped.
func NewMirrors(dir string) *Mirrors {
	m := &Mirrors{
		mirrorDir:   filepath.Join(dir, "mirrors"),
		fileDir:     filepath.Join(dir, "files"),
		limits:      defaultLimits,
		now:         time.Now,
		objects:     newCache(defaultLimits.memoryBytes),
		comparisons: lru.New[cacheKey, *comparison](comparisonBytes),
		checked:     lru.New[uint64, checkedRemote](maxCheckedRemotes),
		inventories: memory.NewPool(),
		building:    make(chan struct{}, 2),
		merging:     make(chan struct{}, 4),
		calls:       &hostLimiter{each: callsPerServer},
		retries:     &hostLimiter{each: retriesPerServer},
		heads:       &hostLimiter{each: headsPerServer},
		mirrors:     map[string]*mirror{},
	}
	m.flights = &flights{now: func() time.Time { return m.now() }, byKey: map[string]*flight{}}
	m.work, m.stopWork = context.WithCancel(context.Background())
	m.prepare = sync.OnceValue(func() error {
		for _, dir := range []string{m.mirrorDir, m.fileDir} {
			if err := os.RemoveAll(dir); err != nil {
				return err
			}
			if err := os.MkdirAll(dir, 0o700); err != nil {
				return err
			}
		}
		return nil
	})
	return m
}

// repository is a checked Remote. It holds no mirror, so it stays usable after an eviction.
type repository struct {
	*Mirrors
	url giturl.URL
	// own is the credential for url, and all are those that submodules and LFS may use.
	own protocol.HostCredential
	all []protocol.HostCredential
	key string
}

type checkedRemote struct {
	Remote
	repository *repository
}

const maxCheckedRemotes = 1 << 14

var remoteSeed = maphash.MakeSeed()

func (r Remote) hash() uint64 {
	sum := maphash.String(remoteSeed, r.URL)
	for _, cred := range r.Credentials {
		sum = 31*sum + maphash.Comparable(remoteSeed, cred)
	}
	return sum
}

func (m *Mirrors) repository(remote Remote) (*repository, error) {
	hash := remote.hash()
	known, found := m.checked.Get(hash)
	if found && known.URL == remote.URL && slices.Equal(known.Credentials, remote.Credentials) {
		return known.repository, nil
	}
	remote.Credentials = slices.Clone(remote.Credentials)
	r, err := m.check(remote)
	if err != nil {
		return nil, err
	}
	m.checked.Add(hash, checkedRemote{remote, r}, 1)
	return r, nil
}

func (m *Mirrors) check(remote Remote) (*repository, error) {
	u, err := giturl.Parse(remote.URL)
	if err != nil {
		return nil, err
	}
	own, err := credentialFor(remote.Credentials, u)
	if err != nil {
		return nil, err
	}
	key := names.Digest(u.String(), fmt.Sprintf("%q", own))
	return &repository{Mirrors: m, url: u, own: own, all: remote.Credentials, key: key}, nil
}

func credentialFor(creds []protocol.HostCredential, u giturl.URL) (protocol.HostCredential, error) {
	cred := hostauth.For(creds, u)
	if u.Scheme == giturl.HTTP && hostauth.HasSecret(cred) {
		return protocol.HostCredential{}, problem.New(problem.InvalidSource,
			"%s is plain http, which would expose the credential for %s; use https or ssh, or remove the credential", u, u.Host)
	}
	return cred, nil
}

// cachedFile is the path of a bundle or an LFS file. It depends on all credentials, since submodules and LFS may use any of them.
func (r *repository) cachedFile(kind, id string) string {
	return filepath.Join(r.fileDir, kind+"-"+names.Digest(r.key, fmt.Sprintf("%q", r.all), id))
}

// use calls f with the repository's mirror, which is not evicted meanwhile.
func (r *repository) use(f func(*mirror) error) error {
	if err := r.prepare(); err != nil {
		return fmt.Errorf("preparing the folder for git mirrors: %w", err)
	}
	r.mu.Lock()
	found := r.mirrors[r.key]
	if found == nil {
		found = newMirror(r)
		r.mirrors[r.key] = found
	}
	found.users++
	found.used = r.now()
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		found.users--
	}()
	if err := found.create(); err != nil {
		return err
	}
	return f(found)
}
