//go:build cluster

package upgrade

import (
	"flag"
	"os"
	"path/filepath"

	. "github.com/loam-operator/loam/test/harness"
)

var samplesFolder = flag.String("upgrade.samples", "", "a folder for what the release has stored, as test/released reads it")

// saveSamples goes through kubectl, so that today's types have no part in what is saved.
func saveSamples(w *World) {
	if *samplesFolder == "" {
		return
	}
	w.Must(os.MkdirAll(*samplesFolder, 0o755))
	for file, what := range map[string][]string{
		"store.yaml":        {"secrets", "--all-namespaces", "--field-selector=type=loam.dev/blob"},
		"key.yaml":          {"secret", "loam-manager", "--namespace", SystemNamespace},
		"workspaces.yaml":   {"terraformworkspaces", "--all-namespaces"},
		"runs.yaml":         {"terraformruns", "--all-namespaces"},
		"environments.yaml": {"terraformenvironments"},
		"requests.yaml":     {"terraformpullrequests", "--all-namespaces"},
	} {
		objects := w.Exec("", "kubectl", append([]string{"get", "--output=yaml"}, what...)...)
		w.Must(os.WriteFile(filepath.Join(*samplesFolder, file), []byte(objects+"\n"), 0o644))
	}
}
