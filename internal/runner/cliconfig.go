package runner

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/loam-operator/loam/internal/protocol"
)

const cliConfigName = "cli.tfrc"

func (j *job) writeCLIConfig(installation string) error {
	return os.WriteFile(j.checkout.private(cliConfigName), []byte(cliCredentials(j.assignment.Hosts)+installation), 0o600)
}

// cliCredentials gives each registry its own token.
func cliCredentials(hosts []protocol.HostCredential) string {
	var config strings.Builder
	seen := map[string]bool{}
	for _, host := range hosts {
		if host.RegistryToken != "" && !seen[host.Host] {
			seen[host.Host] = true
			fmt.Fprintf(&config, "credentials %s {\n  token = %s\n}\n", cliString(host.Host), cliString(host.RegistryToken))
		}
	}
	return config.String()
}

// sources says where each provider comes from: the first folder that holds it, or else the manager's mirror, or else its registry.
type sources struct {
	folders []providerFolder
	// local are the providers that any of the folders has.
	local      []string
	registries []string
	// unmirrored are providers of those registries that the manager has declined.
	unmirrored []string
}

type providerFolder struct {
	dir       string
	providers []string
}

func (j *job) providerSources() sources {
	// An engine cannot ask a network mirror for a host with a port.
	hasPort := func(host string) bool { return strings.Contains(host, ":") }
	all := sources{registries: slices.DeleteFunc(slices.Clone(j.assignment.Registries), hasPort)}
	if j.config.ProviderMirror != "" {
		all.addFolder(j.config.ProviderMirror)
	}
	// A provider_installation block turns off the engine's implied local mirror, so list that folder explicitly.
	all.addFolder(filepath.Join(j.checkout.workingDir(), "terraform.d", "plugins"))
	return all
}

func (s *sources) addFolder(dir string) {
	providers, _ := fs.Glob(os.DirFS(dir), "[^.]*/[^.]*/[^.]*") // Only a malformed pattern is an error.
	providers = slices.DeleteFunc(providers, func(address string) bool { return slices.Contains(s.local, address) })
	if len(providers) > 0 {
		s.folders = append(s.folders, providerFolder{dir, providers})
		s.local = append(s.local, providers...)
	}
}

// mirrored reports whether a provider comes from the manager's mirror.
func (s *sources) mirrored(address string) bool {
	host, _, _ := strings.Cut(address, "/")
	return slices.Contains(s.registries, host) && !slices.Contains(s.local, address) && !slices.Contains(s.unmirrored, address)
}

// installation renders the sources as a provider_installation block. mirror is the stub mirror's URL.
func (s *sources) installation(mirror string) string {
	var methods strings.Builder
	for _, folder := range s.folders {
		fmt.Fprintf(&methods, "  filesystem_mirror {\n    path = %s\n    include = %s\n  }\n", cliString(folder.dir), cliList(folder.providers))
	}
	var patterns []string
	for _, host := range s.registries {
		patterns = append(patterns, host+"/*/*")
	}
	if len(patterns) > 0 {
		fmt.Fprintf(&methods, "  network_mirror {\n    url = %s\n    include = %s\n    exclude = %s\n  }\n",
			cliString(mirror), cliList(patterns), cliList(slices.Concat(s.local, s.unmirrored)))
	}
	if len(s.unmirrored) > 0 {
		fmt.Fprintf(&methods, "  direct {\n    include = %s\n  }\n", cliList(s.unmirrored))
	}
	if methods.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("provider_installation {\n%s  direct {\n    exclude = %s\n  }\n}\n",
		&methods, cliList(slices.Concat(s.local, patterns)))
}

func cliList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = cliString(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// cliString quotes for the CLI configuration's HCL 1, where "${" suspends the quoting.
func cliString(text string) string {
	return strings.ReplaceAll(strconv.Quote(text), "$", `\u0024`)
}
