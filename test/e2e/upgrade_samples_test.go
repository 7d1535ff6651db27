//go:build upgrade

package e2e

import (
	"flag"
	"os"
	"path/filepath"
)

var samplesFolder = flag.String("upgrade.samples", "", "a folder for what the release has stored, as test/released reads it")

// saveSamples goes through kubectl, so that today's types have no part in what is saved.
func (w *world) saveSamples() {
	if *samplesFolder == "" {
		return
	}
	w.must(os.MkdirAll(*samplesFolder, 0o755))
	for file, what := range map[string][]string{
		"store.yaml":        {"secrets", "--all-namespaces", "--field-selector=type=loam.dev/blob"},
		"key.yaml":          {"secret", "loam-manager", "--namespace", systemNamespace},
		"workspaces.yaml":   {"terraformworkspaces", "--all-namespaces"},
		"runs.yaml":         {"terraformruns", "--all-namespaces"},
		"environments.yaml": {"terraformenvironments"},
		"requests.yaml":     {"terraformpullrequests", "--all-namespaces"},
	} {
		objects := w.exec("", "kubectl", append([]string{"get", "--output=yaml"}, what...)...)
		w.must(os.WriteFile(filepath.Join(*samplesFolder, file), []byte(objects+"\n"), 0o644))
	}
}
