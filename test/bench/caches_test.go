//go:build cluster

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/loam-operator/loam/test/harness"
)

// withoutWarmCaches compares with an engine that fetches from the registry that the manager mirrors.
func withoutWarmCaches(l *workload, results *table) {
	fetching := fmt.Sprintf("host \"registry.terraform.io\" {\n  services = { \"providers.v1\" = \"%s/v1/providers/\" }\n}\n",
		l.DemoEnv("REGISTRY_URL"))
	var installed []string
	setCommand := func(change func([]string) []string) {
		manager := l.Manager()
		l.Update(manager, func() {
			container := &manager.Spec.Template.Spec.Containers[0]
			container.Command = change(container.Command)
		})
	}
	l.RestartManager(func() {
		setCommand(func(command []string) []string {
			installed = slices.Clone(command)
			return slices.DeleteFunc(command, func(arg string) bool { return strings.HasPrefix(arg, "--node-cache-claim") })
		})
	})
	turnOn := sync.OnceFunc(func() { l.RestartManager(func() { setCommand(func([]string) []string { return installed }) }) })
	defer turnOn()
	ws := l.appliedBesideBare("app")[0]
	bareFetching := func() sample { return l.runBare(fetching, changeCommands) }
	bare := results.inTurns("node cache off, bare fetching", *benchRuns, bareFetching, l.pushToReady(ws))

	turnOn() // The restart empties the manager's cache.
	volume := &corev1.PersistentVolume{}
	l.Must(Cluster.Get(l.Ctx, client.ObjectKey{Name: "loam-node-cache"}, volume))
	l.Must(os.RemoveAll(filepath.Join(volume.Spec.HostPath.Path, "packages", "registry.terraform.io", "hashicorp", "aws")))
	results.add("all caches cold, bare fetching: push to Ready", samples{l.push(untilApplied, ws)}, bare)
}
