// Package nodecache keeps providers unpacked in a folder of each node. Its agent is the only writer: run pods mount
// the folder read-only, and ask the agent for what it lacks. It imports no Kubernetes package.
package nodecache

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/sys/unix"

	"github.com/loam-operator/loam/internal/protocol"
)

const (
	formatVersion = 1

	socketName = "agent.sock"
	// packagesDir has an entry for each package's Path, made of manifestName and filesDir.
	packagesDir  = "packages"
	manifestName = "manifest.json"
	filesDir     = "files"
	// schemaName joins an entry once the agent has had the provider describe itself. A new format of the file needs a new name.
	schemaName = "schema"
	// attemptName is an empty file whose time says when the agent last tried in vain to make the schema.
	attemptName = "schema-attempt"
	// scratchDir holds downloads, and packages that are being unpacked.
	scratchDir = "scratch"
)

type manifest struct {
	Version int                     `json:"version"`
	Hashes  protocol.ProviderHashes `json:"hashes"`
	Bytes   int64                   `json:"bytes"`
	Added   time.Time               `json:"added"`
}

var (
	addressPattern  = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{0,200}(:[0-9]{1,5})?(/[a-z0-9][a-z0-9_-]{0,63}){2}$`)
	versionPattern  = regexp.MustCompile(`^[0-9][0-9A-Za-z.+-]{0,127}$`)
	platformPattern = regexp.MustCompile(`^[a-z0-9]{1,16}_[a-z0-9]{1,16}$`)
	runPattern      = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,62}/[a-z0-9][a-z0-9.-]{0,252}$`)
	tokenPattern    = regexp.MustCompile(`^[!-~]+$`)
)

func validPackage(p protocol.ProviderPackage) bool {
	return addressPattern.MatchString(p.Address) && versionPattern.MatchString(p.Version) && platformPattern.MatchString(p.Platform)
}

func entryOf(dir string, p protocol.ProviderPackage) string {
	return filepath.Join(dir, packagesDir, p.Path())
}

func readManifest(entry string) (found manifest, ok bool) {
	content, err := os.ReadFile(filepath.Join(entry, manifestName))
	ok = err == nil && json.Unmarshal(content, &found) == nil && found.Version == formatVersion
	return found, ok
}

// Lookup finds the folder that holds a package's files. The agent leaves it in place for as long as this process lives.
func Lookup(dir string, p protocol.ProviderPackage) (unpacked string, hashes protocol.ProviderHashes, found bool) {
	entry := entryOf(dir, p)
	if !validPackage(p) {
		return "", hashes, false
	}
	// What this release cannot read stays unpinned, so that the agent can replace it.
	listed, found := readManifest(entry)
	if !found {
		return "", hashes, false
	}
	if _, pinned := pin(entry); !pinned {
		return "", hashes, false
	}
	return filepath.Join(entry, filesDir), listed.Hashes, true
}

// Schema finds the schema file that the agent made of a package. It stays in place as the package's files do.
func Schema(dir string, p protocol.ProviderPackage) (file string, found bool) {
	if _, _, found := Lookup(dir, p); !found {
		return "", false
	}
	file = filepath.Join(entryOf(dir, p), schemaName)
	if _, err := os.Stat(file); err != nil {
		return "", false
	}
	return file, true
}

// pin takes a read lock that lasts until unpin or the process's end. Unlike with flock, the opposing lock needs a file that is
// open for writing, so no run can shut out another.
func pin(entry string) (unpin func(), pinned bool) {
	name := filepath.Join(entry, manifestName)
	fd, err := unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, false
	}
	unpin = func() { _ = unix.Close(fd) }
	// The entry may have been evicted between the open and the lock.
	var locked, current unix.Stat_t
	acquired := lock(uintptr(fd), unix.F_RDLCK) == nil
	if acquired && unix.Fstat(fd, &locked) == nil && unix.Stat(name, &current) == nil && locked.Ino == current.Ino {
		return unpin, true
	}
	unpin()
	return nil, false
}

func lock(fd uintptr, kind int16) error {
	return unix.FcntlFlock(fd, unix.F_OFD_SETLK, &unix.Flock_t{Type: kind})
}
