// Package tools lets a plain `go test` find what `make tools` installed: etcd, kube-apiserver, the engines and the providers.
// Import it for its side effect. Unlike hack/offline.sh, it leaves the network reachable.
package tools

import (
	"cmp"
	"os"
	"path/filepath"
)

func init() {
	// hack/lib/settings.sh names the same folders.
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	installed := filepath.Join(cache, "loam", "tools")
	bin := filepath.Join(installed, "bin")
	for name, value := range map[string]string{
		"PATH":                      bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"KUBEBUILDER_ASSETS":        cmp.Or(os.Getenv("KUBEBUILDER_ASSETS"), bin),
		"DEMO_PROVIDERS":            cmp.Or(os.Getenv("DEMO_PROVIDERS"), filepath.Join(installed, "plugins")),
		"AWS_EC2_METADATA_DISABLED": "true",
		"CHECKPOINT_DISABLE":        "1",
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
}
