package source

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/git/hostauth"
	"github.com/loam-operator/loam/internal/protocol"
)

// With unpackLimit = 1, git keeps each fetch as a pack, and does not start unpack-objects.
const mirrorConfig = `[core]
	repositoryFormatVersion = 0
	bare = true
	fsync = none
	deltaBaseCacheLimit = 16m
	bigFileThreshold = 16m
[fetch]
	unpackLimit = 1
[pack]
	threads = 1
	windowMemory = 32m
`

// inheritedEnv is all that git gets of the manager's environment, which holds its cloud identity.
var inheritedEnv = []string{
	"PATH", "TMPDIR", "SSL_CERT_FILE", "SSL_CERT_DIR",
	"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
}

// mirror is a bare repository on disk.
type mirror struct {
	id, dir string
	url     giturl.URL
	cred    protocol.HostCredential

	// Mirrors.mu guards these.
	users int
	used  time.Time

	creating sync.Mutex
	env      []string

	refs                       atomic.Pointer[refs]
	lookups, fetches, download backoff
	// unanswered is set while the last call found the server unavailable.
	unanswered atomic.Bool
	// writing lets one git process change the repository at a time.
	writing sync.Mutex
	// bytes is zero until something was fetched.
	bytes atomic.Int64
	// headsBytes is the part that pull requests brought. It does not count towards the mirror's limit.
	headsBytes  atomic.Int64
	newPacks    atomic.Int32
	objectsPipe objectReader
}

func newMirror(r *repository) *mirror {
	id := rand.Text()
	return &mirror{id: id, dir: filepath.Join(r.mirrorDir, id), url: r.url, cred: r.own}
}

// create writes what `git init --bare` would, without starting a process.
func (m *mirror) create() error {
	m.creating.Lock()
	defer m.creating.Unlock()
	if m.env != nil {
		return nil
	}
	for _, dir := range []string{"objects/pack", "refs"} {
		if err := os.MkdirAll(filepath.Join(m.dir, dir), 0o700); err != nil {
			return fmt.Errorf("creating a git mirror: %w", err)
		}
	}
	for name, content := range map[string]string{"HEAD": "ref: refs/heads/unborn\n", "config": mirrorConfig} {
		if err := os.WriteFile(filepath.Join(m.dir, name), []byte(content), 0o600); err != nil {
			return fmt.Errorf("creating a git mirror: %w", err)
		}
	}
	var creds []protocol.HostCredential
	if m.cred.Host != "" {
		creds = append(creds, m.cred)
	}
	env, err := hostauth.GitEnv(filepath.Join(m.dir, "auth"), creds)
	if err != nil {
		return err
	}
	for _, name := range inheritedEnv {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	env = append(env, "GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C", "HOME=/nonexistent")
	m.env = env
	return nil
}

// measure adds up the objects on disk, those of a fetch under way too.
func (m *mirror) measure() int64 {
	var total int64
	_ = filepath.Walk(filepath.Join(m.dir, "objects"), func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() { // A temporary file may be gone already.
			total += info.Size()
		}
		return nil
	})
	return total
}
