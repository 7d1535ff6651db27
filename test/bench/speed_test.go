//go:build cluster

package bench

import (
	"crypto/rand"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

var benchRuns = flag.Int("bench.runs", 3, "how often BenchmarkSpeed repeats each of its short cases")

var firstCommit = Files{"README.md": "start"}

// BenchmarkSpeed times Loam and the bare engine in turns. `make bench` runs it inside the cluster's network.
func BenchmarkSpeed(b *testing.B) {
	results := &table{}
	fmt.Println(heading)
	defer results.print()
	scenario := func(name string, module shape, measure func(*workload, *table)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				measure(newWorkload(NewWorld(b, firstCommit), module), results)
			}
		})
	}
	changes := func(label string, rounds int) func(*workload, *table) {
		return func(l *workload, results *table) {
			results.inTurns(label, rounds, l.bare, l.pushToReady(l.appliedBesideBare("app")[0]))
		}
	}
	scenario("terraform", shape{engine: v1alpha1.Terraform, parameters: 5}, everyCase)
	scenario("opentofu", shape{engine: v1alpha1.OpenTofu, parameters: 5}, changes("OpenTofu", *benchRuns))
	scenario("types", shape{engine: v1alpha1.Terraform, parameters: 5, more: serviceResources}, changes("33 resource types", *benchRuns))
	scenario("overhead", shape{engine: v1alpha1.Terraform}, changes("terraform_data", *benchRuns))
	scenario("large", shape{engine: v1alpha1.Terraform, parameters: 300}, changes("300 resources", 1))
	scenario("caches", shape{engine: v1alpha1.Terraform, parameters: 5}, withoutWarmCaches)
}

// everyCase takes all its cases in each round, so that they share that round's run of the bare engine.
// A case that needs other settings has a repository of its own.
func everyCase(l *workload, results *table) {
	ten := l.appliedBesideBare("a", "b", "c", "d", "e", "f", "g", "h", "i", "j")
	results.note("Terraform: README-only commit", "%d of 9 workspaces written to", l.readmeCommit(ten))
	results.note("Terraform: manager at rest, 10 workspaces", "%d MiB", managerMemory(l.World)>>20)

	single := newWorkload(NewWorld(l.T, firstCommit), l.shape)
	ws := single.applied("app")[0]
	cases := []benchCase{single.pushToReady(ws), single.driftCheck(ws)}
	cases = append(cases, newWorkload(NewWorld(l.T, firstCommit), l.shape).approval()...)
	cases = append(cases, pullRequestCases(l.T, l.shape)...)
	cases = append(cases, benchCase{"10 changed to all Ready", func() sample { return l.push(untilApplied, ten...) }})
	results.inTurns("Terraform", *benchRuns, l.bare, cases...)
}

func (l *workload) driftCheck(ws *Workspace) benchCase {
	return benchCase{"drift check", func() sample {
		name := "check-" + strings.ToLower(rand.Text()[:6])
		return l.timedPods(func() { ws.OneOff(name, v1alpha1.OperationDriftCheck).Succeeded() })
	}}
}

// approval is two cases: the second approves the plan of the first.
func (l *workload) approval() []benchCase {
	ws := l.applied("app")[0]
	ws.Edit(ApproveAlways)
	approver := l.User("approver")
	var plan PendingPlan
	var commit string
	waiting := func() sample {
		next := int(ws.WaitReady().RunNumber) + 1
		return l.push(func(ws *Workspace, pushed string) {
			plan = ws.WaitPending(next, AwaitingApproval)
			commit = pushed
		}, ws)
	}
	approved := func() sample {
		return l.timedPods(func() {
			l.Must(plan.Approve(approver, plan.ID))
			ws.WaitApplied(commit)
		})
	}
	return []benchCase{{"push to plan waiting", waiting}, {"approve to Ready", approved}}
}
