package runner

import (
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
)

// Each configuration waits for the one before, so that an earlier one's process has ended its work when the last needs one.
const aliasedProbes = `
provider "probe" { label = "main" }
provider "probe" {
  alias = "east"
  label = replace(probe_thing.main.name, "main", "east")
}
provider "probe" {
  alias = "west"
  label = replace(probe_thing.east.name, "east", "west")
}
resource "probe_thing" "main" { name = "main" }
resource "probe_thing" "east" {
  provider = probe.east
  name     = "east"
}
resource "probe_thing" "west" {
  provider = probe.west
  name     = "west"
}`

func TestFastPathGivesEachConfiguredProviderItsOwnProcess(t *testing.T) {
	t.Parallel()
	for _, kind := range probeKinds {
		t.Run(kind.String(), func(t *testing.T) {
			eachEngine(t, func(w *world) {
				w.useProbe(kind)
				w.repository["app/main.tf"] = aliasedProbes
				// Every process that has planned by the time of the verdict.
				var planners []int
				w.intercept = func(_ http.ResponseWriter, call string) bool {
					for _, process := range w.probes() {
						if call == "POST /plan" && len(process.subjects("ConfigureProvider")) > 0 {
							planners = append(planners, process.pid)
						}
					}
					return false
				}
				result := w.succeed(apply)
				w.Expect(result.FastPath).To(Equal(runjob.FastPathTrimmed), result.Log)
				w.Expect(string(w.state)).To(And(ContainSubstring("main/main"), ContainSubstring("east/east"), ContainSubstring("west/west")))
				w.Expect(planners).To(HaveLen(3))

				var applied []string
				for _, process := range w.probes() {
					labels := process.subjects("ConfigureProvider")
					w.Expect(len(labels)).To(BeNumerically("<=", 1), "a process was configured again: %v", process)
					if names := process.subjects("ApplyResourceChange"); len(names) > 0 {
						w.Expect(names).To(Equal(labels))
						w.Expect(planners).NotTo(ContainElement(process.pid), "a process served both the plan and its apply")
						applied = append(applied, names...)
					}
				}
				w.Expect(applied).To(ConsistOf("main", "east", "west"))
				w.Eventually(w.processes).Should(BeEmpty())
			})
		})
	}
}

func TestFastPathStartsTwoProcessesAheadOfNeed(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.useProbe(probeKinds[0])
		w.repository["app/main.tf"] = oneThing
		// The gate stays shut until the apply's process has started.
		w.intercept = func(out http.ResponseWriter, call string) bool {
			return call == "POST /plan" && len(w.probes()) < 2 && refuse(out, http.StatusServiceUnavailable, problem.InternalError)
		}
		w.succeed(apply)
		processes := w.probes()
		w.Expect(processes).To(HaveLen(2))
		for _, process := range processes {
			w.Expect(process.subjects("ConfigureProvider")).To(HaveLen(1))
		}
		w.Expect(w.schemaCalls()).To(Equal(1))
	})
}

func TestFastPathEndsAProcessThatNoApplyNeeds(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.useProbe(probeKinds[0])
		w.repository["app/main.tf"] = oneThing
		w.succeed(hold)
		w.Eventually(w.processes).Should(BeEmpty())
	})
}

// An environment's setting can change, or Loam be upgraded, while a plan waits.
func TestStoredPlanAppliesAfterTheFastPathIsSwitched(t *testing.T) {
	t.Parallel()
	for name, plannedWithout := range map[string]bool{"on": true, "off": false} {
		t.Run(name, func(t *testing.T) {
			eachEngine(t, func(w *world) {
				w.useProbe(probeKinds[0])
				w.repository["app/main.tf"], w.assignment.NoFastPath = oneThing, plannedWithout
				w.succeed(hold)
				w.assignment.Task, w.assignment.NoFastPath = runjob.TaskApply, !plannedWithout
				w.Expect(w.succeed().State.Resources).To(BeEquivalentTo(1))
			})
		})
	}
}

// tapApply returns what the engine has logged and printed during the apply so far. It needs tapEngines.
func (w *world) tapApply() func() string {
	w.config.Environ = append(w.config.Environ, "TAP_LOG="+w.beside("engine-log"))
	return func() string {
		log, _ := os.ReadFile(w.beside("engine-log")) // There is none before the apply.
		return string(log)
	}
}

func TestFastPathStreamsAnActionsProgress(t *testing.T) {
	tapEngines(t)
	w := newWorld(t, "terraform")
	w.useProbe(probeKinds[0])
	engineLog, pipe := w.tapApply(), w.beside("pipe")
	halves := func() []string { return regexp.MustCompile(`\w+ half is done`).FindAllString(engineLog(), -1) }
	w.Expect(syscall.Mkfifo(pipe, 0o600)).To(Succeed())
	w.repository["app/main.tf"] = announcingThing(pipe)
	done := w.start(t.Context(), apply)
	w.Eventually(halves).Should(HaveEach("first half is done"))
	w.Expect(os.WriteFile(pipe, nil, 0o600)).To(Succeed())
	result := w.wait(done)
	w.Expect(result.FastPath).To(Equal(runjob.FastPathTrimmed))
	w.Expect(halves()).To(ContainElement("second half is done"))
	w.Expect(result.Actions.Succeeded).To(ConsistOf("action.probe_announce.a"))
}

func TestFastPathPassesStderrToTheEnginesLog(t *testing.T) {
	tapEngines(t)
	for _, name := range []string{"terraform", "opentofu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, name)
			w.useProbe(probeKinds[0])
			engineLog := w.tapApply()
			w.repository["app/main.tf"] = secondThingDoes("print")
			w.Expect(w.succeed(apply).FastPath).To(Equal(runjob.FastPathTrimmed))
			w.Expect(regexp.MustCompile(`the probe wrote to its \w+`).FindAllString(engineLog(), -1)).To(
				ContainElements("the probe wrote to its log", "the probe wrote to its stream"))
		})
	}
}

// secondThingDoes is a module whose first resource is made before the second misbehaves.
func secondThingDoes(what string) string {
	return oneThing + `
resource "probe_thing" "second" {
  name       = "second"
  on_create  = "` + what + `"
  depends_on = [probe_thing.a]
}`
}

// byChance matches what differs between two reports of one failure, even without the fast path: durations, what OpenTofu first needed a
// schema for, and whether the engine first noticed a dead provider's exit or its broken connection.
var byChance = regexp.MustCompile(`after \d+[ms0-9]*|failed to read (schema for \S+ in|provider configuration schema for)|` +
	`Plugin did not respond: .*? may contain more details|Request cancelled: .*? request was cancelled`)

// failureLog is the log's lines, without those that only time or the fast path bring.
// They are sorted, since the engine answers an interrupt from two goroutines.
func failureLog(log string) []string {
	extra := regexp.MustCompile(`Still creating|^The schema of |^Running \S+ without the fast path`)
	return slices.DeleteFunc(slices.Sorted(strings.Lines(byChance.ReplaceAllString(log, "[chance]"))), extra.MatchString)
}

func TestProviderFailsTheSameWithTheFastPath(t *testing.T) {
	t.Parallel()
	const secondCreate, brokenCall = "ApplyResourceChange second", "(*GRPCProvider).ApplyResourceChange"
	replaceProgram := func(script string) func(*world) {
		return func(w *world) {
			w.Expect(os.RemoveAll(w.config.ProviderMirror)).To(Succeed())
			w.Expect(os.WriteFile(w.beside("program"), []byte(script), 0o700)).To(Succeed())
			w.offer(probeAddress, "1.0.0", w.beside("program"))
		}
	}
	for name, c := range map[string]struct {
		onCreate       string
		before, during func(w *world)
		reason         problem.Reason
		log, state     string
	}{
		"killed": {
			onCreate: "block", reason: problem.ApplyFailed, log: brokenCall, state: `"/a"`,
			during: func(w *world) { w.Expect(syscall.Kill(w.awaitProbe(secondCreate), syscall.SIGKILL)).To(Succeed()) },
		},
		"panics": {onCreate: "panic", reason: problem.ApplyFailed, log: brokenCall, state: `"/a"`},
		"exits":  {onCreate: "exit", reason: problem.ApplyFailed, log: brokenCall, state: `"/a"`},
		"cancelled": {
			onCreate: "block", reason: problem.Cancelled, log: "half made", state: `"tainted"`,
			during: func(w *world) {
				w.awaitProbe(secondCreate)
				w.Eventually(w.lastProgress).Should(ContainSubstring("creating probe_thing.second"))
				w.change(func() { w.cancel = true })
			},
		},
		"is no plugin": {
			before: replaceProgram("#!/bin/sh\necho usage: something else\nexec sleep 200\n"),
			reason: problem.PlanFailed, log: "Unrecognized remote plugin message",
		},
		"is no program": {before: replaceProgram("not a program\n"), reason: problem.PlanFailed, log: "exec format error"},
	} {
		t.Run(name, func(t *testing.T) {
			eachEngine(t, func(fast *world) {
				fail := func(w *world) (ending, []string) {
					w.useProbe(probeKinds[0])
					w.repository["app/main.tf"] = secondThingDoes(c.onCreate)
					if c.before != nil {
						c.before(w)
					}
					done := w.start(w.t.Context(), apply)
					if c.during != nil {
						c.during(w)
					}
					result := w.wait(done)
					w.Expect(result.Problem).To(HaveField("Reason", c.reason), result.Log)
					w.Expect(result.Log).To(ContainSubstring(c.log))
					w.Expect(string(w.state)).To(ContainSubstring(c.state))
					w.Expect(result.FastPath == runjob.FastPathTrimmed).To(Equal(w == fast && c.before == nil), result.Log)
					w.Eventually(w.processes).Should(BeEmpty())
					mask := masker{WithT: w.WithT, own: []string{w.beside("")}}
					result.Problem.Message = byChance.ReplaceAllString(result.Problem.Message, "[chance]")
					return mask.ending(w, result, nil), failureLog(mask.text(result.Log))
				}
				slow := newWorld(fast.t, fast.assignment.Engine.Name)
				slow.assignment.NoFastPath = true
				want, wantLog := fail(slow)
				got, gotLog := fail(fast)
				fast.Expect(got.result).To(BeComparableTo(want.result))
				fast.Expect(got.state).To(BeComparableTo(want.state))
				fast.Expect(gotLog).To(BeComparableTo(wantLog))
			})
		})
	}
}
