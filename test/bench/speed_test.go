//go:build cluster

package bench

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

var benchRuns = flag.Int("bench.runs", 3, "how often BenchmarkSpeed repeats each of its short cases")

// BenchmarkSpeed times Loam and the bare engine in turns. `make bench` runs it inside the cluster's network.
func BenchmarkSpeed(b *testing.B) {
	table := &results{}
	defer table.print()
	scenario := func(name string, engine v1alpha1.EngineName, parameters int, measure func(*workload, *results)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				measure(newWorkload(NewWorld(b, Files{"README.md": "start"}), engine, parameters), table)
			}
		})
	}
	changes := func(label string, runs int) func(*workload, *results) {
		return func(l *workload, table *results) { l.compare(table, label, l.unpackedMirror(), runs) }
	}
	scenario("terraform", v1alpha1.Terraform, 5, everyCase)
	scenario("opentofu", v1alpha1.OpenTofu, 5, changes("OpenTofu", *benchRuns))
	scenario("overhead", v1alpha1.Terraform, 0, changes("terraform_data", *benchRuns))
	scenario("caches", v1alpha1.Terraform, 5, withoutWarmCaches)
	scenario("large", v1alpha1.Terraform, 300, changes("300 resources", 1))
	b.Run("request", func(b *testing.B) {
		for b.Loop() {
			pullRequests(NewForgeWorld(b, control.GitHub, Files{"README.md": "start"}), table)
		}
	})
}

// compare times push to Ready against the bare engine, and returns the workspace and the engine's times.
func (l *workload) compare(table *results, label, cliConfig string, runs int) (*Workspace, samples) {
	ws := l.applied("app")[0]
	l.bare(l.unpackedMirror())
	var bare, pushed samples
	for range runs {
		bare = append(bare, l.bare(cliConfig))
		pushed = append(pushed, l.push(untilApplied, ws))
	}
	table.add(label+": bare", bare, bare)
	table.add(label+": push to Ready", pushed, bare)
	last := &Run{World: l.World, Name: ws.Status().LastApplied.Run}
	l.T.Logf("%s, steps of the last run: %s", label, l.JSON(last.Succeeded().Job.Report.Steps))
	return ws, bare
}

func everyCase(l *workload, table *results) {
	ws, bare := l.compare(table, "Terraform", l.unpackedMirror(), *benchRuns)
	var checked, waiting, approved, bareBetween samples
	for i := range *benchRuns {
		l.Eventually(ws.Pods).Should(BeEmpty())
		checked = append(checked, timed(l.World, func() { ws.OneOff(fmt.Sprint("check-", i), v1alpha1.OperationDriftCheck).Succeeded() }))
	}
	ws.Edit(ApproveAlways)
	approver := l.User("approver")
	for range *benchRuns {
		var plan PendingPlan
		var commit string
		next := int(ws.WaitReady().RunNumber) + 1
		l.Eventually(ws.Pods).Should(BeEmpty())
		bareBetween = append(bareBetween, l.bare(l.unpackedMirror()))
		waiting = append(waiting, l.push(func(ws *Workspace, pushed string) {
			plan = ws.WaitPending(next, AwaitingApproval)
			commit = pushed
		}, ws))
		l.Eventually(ws.Pods).Should(BeEmpty())
		approved = append(approved, timed(l.World, func() {
			l.Must(plan.Approve(approver, plan.ID))
			ws.WaitApplied(commit)
		}))
	}
	table.add("Terraform: bare, between approvals", bareBetween, bareBetween)
	table.add("Terraform: push to plan waiting", waiting, bareBetween)
	table.add("Terraform: approve to Ready", approved, bareBetween)
	table.add("Terraform: drift check", checked, bare)

	ws.Edit(ApproveNever)
	ten := append(l.applied("b", "c", "d", "e", "f", "g", "h", "i", "j"), ws)
	table.add("Terraform: 10 changed to all Ready", samples{l.push(untilApplied, ten...)}, bare)
	table.note("README-only commit, 10 workspaces", "%d written to, %d pods", l.readmeCommit(ten), len(l.podsOf(ten)))
	table.note("manager's memory at rest", "%d MiB", managerMemory(l.World)>>20)
}

// withoutWarmCaches compares with an engine that fetches from the registry that the manager mirrors.
func withoutWarmCaches(l *workload, table *results) {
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
	ws, bare := l.compare(table, "node cache off, bare fetching", fetching, *benchRuns)

	turnOn() // The restart empties the manager's cache.
	volume := &corev1.PersistentVolume{}
	l.Must(Cluster.Get(l.Ctx, client.ObjectKey{Name: "loam-node-cache"}, volume))
	l.Must(os.RemoveAll(filepath.Join(volume.Spec.HostPath.Path, "packages", "registry.terraform.io", "hashicorp", "aws")))
	table.add("all caches cold, bare fetching: push to Ready", samples{l.push(untilApplied, ws)}, bare)
}

func (l *workload) podsOf(workspaces []*Workspace) (names []string) {
	for _, ws := range workspaces {
		for _, pod := range ws.Pods() {
			names = append(names, pod.Name)
		}
	}
	return names
}

// readmeCommit counts the workspaces that were written to. A later push to another one shows that the commit was seen.
func (l *workload) readmeCommit(workspaces []*Workspace) (written int) {
	witness := l.applied("witness")[0]
	l.Eventually(func() []string { return l.podsOf(workspaces) }).Should(BeEmpty())
	versions := map[string]string{}
	for _, ws := range workspaces {
		versions[ws.Name] = ws.Object().ResourceVersion
	}
	l.Repo.Push(Files{"README.md": "changed"})
	l.push(untilApplied, witness)
	for _, ws := range workspaces {
		if ws.Object().ResourceVersion != versions[ws.Name] {
			written++
		}
	}
	return written
}

func managerMemory(w *World) int64 {
	request, err := http.NewRequestWithContext(w.Ctx, http.MethodGet, "http://"+w.ManagerPods()[0].Status.PodIP+":8080/metrics", nil)
	w.Must(err)
	response, err := http.DefaultClient.Do(request)
	w.Must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	w.Must(err)
	resident, err := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^process_resident_memory_bytes (.*)$`).FindSubmatch(text)[1]), 64)
	w.Must(err)
	return int64(resident)
}
