// Package tools finds the programs that tests start, so that a plain `go test` needs no prepared environment.
// Unlike hack/offline.sh, it leaves the network reachable.
package tools

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// dir is TOOLS in hack/lib/settings.sh. It is read once, since some tests change HOME.
var dir = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "loam", "tools")

// The code under test looks for the engines on PATH. An engine that inherits the environment must not call its maker,
// nor ask the machine's metadata service for credentials.
func init() {
	env := map[string]string{"AWS_EC2_METADATA_DISABLED": "true", "CHECKPOINT_DISABLE": "1"}
	// A test binary that an engine starts as a provider's shim has a Job's HOME, and must pass on the PATH that it got.
	if bin, err := installed("", "bin"); err == nil {
		env["PATH"] = bin + string(os.PathListSeparator) + os.Getenv("PATH")
	}
	for name, value := range env {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
}

// Find is the path of a program that `make tools` installs. It ignores PATH, where the version may be another.
func Find(name string) (string, error) { return installed("bin", name) }

// Path is Find for a test, which fails if the program is missing.
func Path(t testing.TB, name string) string {
	t.Helper()
	path, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Providers is the unpacked provider mirror that `make tools` installs.
func Providers(t testing.TB) string {
	t.Helper()
	path, err := installed("", "plugins")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Extra is the path of a file or folder among what `make tools` installs for the fast path's tests alone.
func Extra(t testing.TB, name string) string {
	t.Helper()
	path, err := installed("extra", name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Probe is the path of the provider in test/probe. Go builds it when it has changed, and keeps it in its cache.
var Probe = sync.OnceValues(func() (string, error) {
	build := exec.Command("go", "tool", "-n", "probe")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	path, err := build.Output()
	if err != nil {
		return "", fmt.Errorf("building test/probe: %w", err)
	}
	return strings.TrimSpace(string(path)), nil
})

// System is the path of a program that comes from the system's package of the same name.
func System(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%[1]s is not on PATH, and `make tools` installs no system packages: install %[1]s, or run `hack/tools.sh system` as root", name)
	}
	return path
}

func installed(folder, name string) (string, error) {
	path := filepath.Join(dir, folder, name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("run `make tools` to install %s: %w", name, err)
	}
	return path, nil
}
