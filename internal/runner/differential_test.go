package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
	"github.com/loam-operator/loam/test/tools"
)

// difference is a module that must end the same with the fast path as without it.
type difference struct {
	name string
	// only names the one engine that has the feature.
	only string
	// prepare sets a world up. It returns the texts that are this world's own, such as a server's address.
	prepare func(w *world) (own []string)
	// main is app/main.tf, and files are the repository's other files.
	main  string
	files map[string]string
	// jobs runs the Jobs, and calls ended with each result. The default is one that plans and applies.
	jobs func(w *world, ended func(protocol.Result))
	// random names the attributes whose values differ from run to run by nature.
	random []string
	// plan and state are texts that the last plan and state hold, so that the case cannot pass by doing nothing.
	plan, state []string
	// failure is part of the problem of a module that must fail.
	failure string
	// path is what the Jobs report with the fast path on. The default is TrimmedSchemas.
	path runjob.FastPath
	// log is a text that each Job logs with the fast path on.
	log string
}

// ending is all that must be the same after a Job, with random values masked.
type ending struct {
	plan, planText, state string
	// result lacks the log, the times and the path.
	result, reports string
}

// compareBothWays runs each case on each engine, first without the fast path and then with it.
func compareBothWays(t *testing.T, cases []difference) {
	tapEngines(t)
	for _, c := range cases {
		for _, name := range slices.Sorted(maps.Keys(engine.Programs)) {
			if cmp.Or(c.only, name) != name {
				continue
			}
			t.Run(c.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				want := c.run(newWorld(t, name), runjob.FastPathOff)
				got := c.run(newWorld(t, name), cmp.Or(c.path, runjob.FastPathTrimmed))
				g := NewWithT(t)
				for i := range want {
					g.Expect(got[i].plan).To(BeComparableTo(want[i].plan), "the JSON plan of Job %d", i+1)
					g.Expect(got[i].planText).To(BeComparableTo(want[i].planText), "the plan's text of Job %d", i+1)
					g.Expect(got[i].state).To(BeComparableTo(want[i].state), "the state after Job %d", i+1)
					g.Expect(got[i].reports).To(BeComparableTo(want[i].reports), "the plan's report of Job %d", i+1)
					g.Expect(got[i].result).To(BeComparableTo(want[i].result), "the result of Job %d", i+1)
				}
			})
		}
	}
}

// tapEngines puts a script before each engine, which keeps the whole JSON plan that the runner reads in the Job's home.
// The file that TAP_LOG names gets an apply's TF_LOG and all its events. The calling test cannot be parallel, but its subtests can.
func tapEngines(t *testing.T) {
	const script = `#!/bin/sh
# The shell's own variables would keep the engine from the providers that were started ahead.
clean='env -u PWD -u SHLVL -u _'
case "$1 $2 $TAP_LOG" in
  "show -json "*) $clean '%[1]s' "$@" >"$HOME/plan.json" && cat "$HOME/plan.json" ;;
  "apply "*" /"*) TF_LOG=trace TF_LOG_PATH="$TAP_LOG" $clean '%[1]s' "$@" | tee -a "$TAP_LOG" ;;
  *) exec $clean '%[1]s' "$@" ;;
esac
`
	dir := t.TempDir()
	for _, program := range engine.Programs {
		NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, program), fmt.Appendf(nil, script, tools.Path(t, program)), 0o700)).To(Succeed())
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func (c difference) run(w *world, path runjob.FastPath) (endings []ending) {
	w.assignment.NoFastPath = path == runjob.FastPathOff
	mask := masker{WithT: w.WithT, own: []string{w.beside("")}, random: c.random}
	if c.prepare != nil {
		mask.own = append(mask.own, c.prepare(w)...)
	}
	w.repository["app/main.tf"] = c.main
	maps.Copy(w.repository, c.files)

	var plan []byte
	ended := func(result protocol.Result) {
		if c.failure == "" {
			w.Expect(result.Problem).To(BeNil(), result.Log)
		} else {
			w.expectProblem(result, problem.PlanFailed, false, c.failure)
		}
		w.Expect(result.FastPath).To(Equal(path), result.Log)
		if !w.assignment.NoFastPath {
			w.Expect(result.Log).To(ContainSubstring(c.log))
		}
		w.Eventually(w.processes).Should(BeEmpty())
		shown, err := os.ReadFile(filepath.Join(w.config.WorkDir, homeDir, "plan.json"))
		if err == nil {
			plan = shown
		}
		endings = append(endings, mask.ending(w, result, shown))
	}
	if c.jobs == nil {
		ended(w.run(apply))
	} else {
		c.jobs(w, ended)
	}

	w.Expect(len(plan) > 0).To(Equal(c.failure == ""), "whether the JSON plan was tapped")
	for _, text := range c.plan {
		w.Expect(string(plan)).To(ContainSubstring(text))
	}
	for _, text := range c.state {
		w.Expect(mask.document(w.state)).To(ContainSubstring(text))
	}
	return endings
}

// masker takes out of a Job's documents what differs between any two runs.
type masker struct {
	*WithT
	own, random []string
}

var (
	// The serial counts the engine's saves, which it makes by the clock.
	alwaysRandom = []string{"timestamp", "lineage", "serial"}
	// The engines write these lists in the order of a Go map.
	unordered = []string{"relevant_attributes", "checks", "check_results"}
)

func (m masker) ending(w *world, result protocol.Result, plan []byte) ending {
	result.Log, result.Steps, result.FastPath = "", nil, ""
	reports := slices.Clone(w.reports)
	text := m.text(string(w.artifacts[protocol.PlanText]))
	// The digest covers values that the masks do not reach, and the text shows them.
	if len(m.own) > 1 || len(m.random) > 0 {
		text = ""
		for i := range reports {
			reports[i].Digest = ""
		}
	}
	return ending{
		plan: m.document(plan), planText: text, state: m.document(w.state),
		result: m.document(m.encode(result)), reports: m.document(m.encode(reports)),
	}
}

func (m masker) text(text string) string {
	for i, own := range m.own {
		text = strings.ReplaceAll(text, own, fmt.Sprintf("[own %d]", i))
	}
	return text
}

// document masks JSON and indents it.
func (m masker) document(document []byte) string {
	if len(document) == 0 {
		return ""
	}
	decoder := json.NewDecoder(strings.NewReader(m.text(string(document))))
	decoder.UseNumber()
	var tree any
	m.Expect(decoder.Decode(&tree)).To(Succeed())
	m.mask(tree)
	return string(m.encode(tree))
}

func (m masker) mask(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, child := range node {
			m.mask(child)
		}
	case map[string]any:
		for key, child := range node {
			switch value := child.(type) {
			case string, json.Number:
				if slices.Contains(alwaysRandom, key) || slices.Contains(m.random, key) {
					node[key] = "[random]"
				}
			case []any:
				m.mask(value)
				if slices.Contains(unordered, key) {
					slices.SortFunc(value, func(a, b any) int { return slices.Compare(m.encode(a), m.encode(b)) })
				}
			default:
				m.mask(value)
			}
		}
	}
}

func (m masker) encode(value any) []byte {
	encoded, err := json.MarshalIndent(value, "", " ")
	m.Expect(err).NotTo(HaveOccurred())
	return encoded
}

// seed gives the world a state with these resources.
func (w *world) seed(resources ...string) {
	w.state = fmt.Appendf(nil, `{"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "seeded", "resources": [%s]}`,
		strings.Join(resources, ","))
}

// seeded is a state's entry for the resource TYPE.NAME.
func seeded(provider, address string, schemaVersion int, attributes string) string {
	kind, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf(`{"mode": "managed", "type": %q, "name": %q, "provider": %q, "instances": [{"schema_version": %d, "attributes": %s}]}`,
		kind, name, fmt.Sprintf("provider[%q]", provider), schemaVersion, attributes)
}

func holdThenApply(w *world, ended func(protocol.Result)) {
	ended(w.run(hold))
	w.assignment.Task = runjob.TaskApply
	ended(w.run())
}
