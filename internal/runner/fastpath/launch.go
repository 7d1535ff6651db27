package fastpath

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const programPrefix = "terraform-provider-"

// What an engine adds to a provider's environment for the handshake.
const (
	magicCookie      = "TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"
	protocolVersions = "PLUGIN_PROTOCOL_VERSIONS=5,6"
	clientCertPrefix = "PLUGIN_CLIENT_CERT="
)

var (
	portRange         = []string{"PLUGIN_MIN_PORT=10000", "PLUGIN_MAX_PORT=25000"}
	logVariable       = regexp.MustCompile(`^TF_LOG\w*=.`)
	handshakeVariable = regexp.MustCompile(`^(TF_PLUGIN_MAGIC_COOKIE|PLUGIN_(PROTOCOL_VERSIONS|CLIENT_CERT|MIN_PORT|MAX_PORT))=`)
)

// Launch says how to start a provider.
type Launch struct {
	Program string
	Dir     string
	Env     []string
}

// ownEnv is the environment without the handshake's variables, sorted.
func (l Launch) ownEnv() []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(l.Env)), handshakeVariable.MatchString)
}

// quietEnv turns off the logs of HashiCorp's SDKs, unless the engine has been told to show them.
// A provider would otherwise encode every request and answer, only for the engine to drop the lines.
func (l Launch) quietEnv() []string {
	if slices.ContainsFunc(l.Env, logVariable.MatchString) {
		return nil
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(l.Program), programPrefix), "_")
	return []string{"TF_LOG_SDK=off", "TF_LOG_PROVIDER_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "=off"}
}

func (l Launch) equal(other Launch) bool {
	return l.Dir == other.Dir && slices.Equal(l.ownEnv(), other.ownEnv())
}

// Executable finds a package's program as the engines do.
func Executable(packageDir, address string) (string, error) {
	name := programPrefix + path.Base(address)
	entries, err := os.ReadDir(packageDir)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		named := entry.Name() == name || strings.HasPrefix(entry.Name(), name+"_") || strings.HasPrefix(entry.Name(), name+".")
		if named && !entry.IsDir() {
			return filepath.Join(packageDir, entry.Name()), nil
		}
	}
	return "", fmt.Errorf("its package has no file whose name starts with %s", name)
}
