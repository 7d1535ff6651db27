package render

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
)

// locatingSettings are, for each backend that Loam leaves to the code, the settings that say where its state is.
var locatingSettings = map[string][]string{
	"azurerm":    {"storage_account_name", "container_name", "key"},
	"consul":     {"address", "datacenter", "path"},
	"cos":        {"bucket", "prefix", "key"},
	"gcs":        {"bucket", "prefix"},
	"http":       {"address"},
	"kubernetes": {"host", "namespace", "secret_suffix"},
	"oci":        {"namespace", "bucket", "key"},
	"oss":        {"bucket", "prefix", "key"},
	"pg":         {"conn_str", "schema_name", "table_name"},
}

var (
	postgresSetting = regexp.MustCompile(`(\w+)\s*=\s*('(?:[^'\\]|\\.)*'|\S*)`)
	postgresServer  = []string{"host", "port", "dbname"}
)

func (r *rendering) otherLocation(backend *tfconfig.Backend) (string, error) {
	names, known := locatingSettings[backend.Type]
	if !known {
		return "", problem.New(problem.InvalidBackend, "%s: Loam does not know the backend %.80q, so it cannot tell where the state is; "+
			"use s3, azurerm, consul, cos, gcs, http, kubernetes, oci, oss or pg", place(backend.At), backend.Type)
	}
	var parts []string
	for _, name := range names {
		text, err := literalSetting(backend, name)
		if err != nil {
			return "", err
		}
		text = strings.Trim(withoutSecrets(name, text), "/")
		if text != "" {
			parts = append(parts, text)
		}
	}
	if len(parts) == 0 {
		parts = []string{r.identity()} // It is all in environment variables, which Loam does not read.
	}
	if workspace := r.result.Module.Workspace; workspace != "" {
		if backend.Type == "http" {
			return "", problem.New(problem.InvalidBackend, "%s: the http backend has no CLI workspaces; remove spec.state.workspace",
				place(backend.At))
		}
		parts[len(parts)-1] += "?workspace=" + workspace
	}
	const maxLocationBytes = 1024
	location := backend.Type + "://" + strings.Join(parts, "/")
	if len(location) > maxLocationBytes {
		return "", problem.New(problem.TooLarge, "%s: the state's location passes %d bytes; shorten it", place(backend.At), maxLocationBytes)
	}
	return location, nil
}

// withoutSecrets cuts an address down to its host and path.
func withoutSecrets(name, text string) string {
	switch {
	case name != "address" && name != "host" && name != "conn_str":
		return text
	case name == "conn_str" && !strings.HasPrefix(text, "postgres"):
		var server []string
		for _, match := range postgresSetting.FindAllStringSubmatch(text, -1) {
			if slices.Contains(postgresServer, match[1]) {
				server = append(server, match[1]+"="+match[2])
			}
		}
		slices.Sort(server)
		return strings.Join(server, ",")
	case !strings.Contains(text, "://"):
		text = "//" + text
	}
	address, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return strings.ToLower(address.Host) + address.Path
}
