// Package tools finds the programs that tests start, so that a plain `go test` needs no prepared environment.
// Unlike hack/offline.sh, it leaves the network reachable.
package tools

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// dir is TOOLS in hack/lib/settings.sh. It is read once, since some tests change HOME.
var dir = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "loam", "tools")

// The code under test looks for the engines on PATH. An engine that inherits the environment must not call its maker,
// nor ask the machine's metadata service for credentials.
func init() {
	for name, value := range map[string]string{
		"PATH":                      filepath.Join(dir, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"AWS_EC2_METADATA_DISABLED": "true",
		"CHECKPOINT_DISABLE":        "1",
	} {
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
