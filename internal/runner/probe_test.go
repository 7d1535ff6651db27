package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/test/tools"
)

const (
	probeAddress = "loam.test/test/probe"
	needsProbe   = "terraform {\n  required_providers {\n    probe = { source = \"" + probeAddress + "\" }\n  }\n}\n"
)

// probeKind is one way for the provider in test/probe to behave.
type probeKind struct {
	protocol    int
	needsSchema bool
}

var probeKinds = []probeKind{{6, false}, {5, true}, {5, false}, {6, true}}

func (k probeKind) String() string {
	return fmt.Sprintf("protocol %d, schema %s", k.protocol, map[bool]string{false: "optional", true: "needed"}[k.needsSchema])
}

// useProbe offers the probe, and no other provider.
func (w *world) useProbe(kind probeKind) {
	program, err := tools.Probe()
	w.Expect(err).NotTo(HaveOccurred())
	w.offer(probeAddress, "1.0.0", program)
	w.repository["app/versions.tf"] = needsProbe
	w.config.Environ = append(w.config.Environ, "PROBE_RECORD="+w.beside("probe-record"), "PROBE_PROTOCOL="+strconv.Itoa(kind.protocol))
	if kind.needsSchema {
		w.config.Environ = append(w.config.Environ, "PROBE_NEEDS_SCHEMA=1")
	}
}

// offer adds a program to a provider mirror of the world's own.
func (w *world) offer(address, version, program string) {
	w.config.ProviderMirror = w.beside("providers")
	dir := filepath.Join(w.config.ProviderMirror, protocol.ProviderPackage{Address: address, Version: version, Platform: platform}.Path())
	w.Expect(os.MkdirAll(dir, 0o755)).To(Succeed())
	w.Expect(os.Symlink(program, filepath.Join(dir, "terraform-provider-"+filepath.Base(address)+"_v"+version))).To(Succeed())
}

// onlyPackage finds the one version of a provider in a folder of an unpacked mirror.
func (w *world) onlyPackage(dir string) (version, program string) {
	programs, _ := filepath.Glob(filepath.Join(dir, "*", platform, "terraform-provider-*"))
	w.Expect(programs).To(HaveLen(1))
	return filepath.Base(filepath.Dir(filepath.Dir(programs[0]))), programs[0]
}

// probeProcess is one process of the probe. Each call is the method's name, a space and its subject.
type probeProcess struct {
	pid   int
	calls []string
}

// subjects are those of the process's calls of one method.
func (p probeProcess) subjects(method string) (found []string) {
	for _, call := range p.calls {
		if subject, matches := strings.CutPrefix(call, method+" "); matches {
			found = append(found, subject)
		}
	}
	return found
}

// probes are the processes that the probe has had in this world, in the order of their starts.
func (w *world) probes() (processes []probeProcess) {
	record, _ := os.ReadFile(w.beside("probe-record")) // There is none before the first start.
	for line := range strings.Lines(string(record)) {
		id, call, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		pid, err := strconv.Atoi(id)
		w.Expect(err).NotTo(HaveOccurred())
		if call == "Start " {
			processes = append(processes, probeProcess{pid: pid})
			continue
		}
		process := &processes[slices.IndexFunc(processes, func(p probeProcess) bool { return p.pid == pid })]
		process.calls = append(process.calls, call)
	}
	return processes
}

func (w *world) schemaCalls() (count int) {
	for _, process := range w.probes() {
		count += len(process.subjects("GetProviderSchema"))
	}
	return count
}

// awaitProbe waits for a call, and returns the id of the process that got it.
func (w *world) awaitProbe(call string) (pid int) {
	w.t.Helper()
	w.Eventually(func() int {
		for _, process := range w.probes() {
			if slices.Contains(process.calls, call) {
				pid = process.pid
			}
		}
		return pid
	}).ShouldNot(BeZero(), "no probe got the call %s", call)
	return pid
}

// processes are the command lines of all that a Job of this world started and that still runs: engines, shims and providers.
// Each has inherited a variable that names the world's folder.
func (w *world) processes() (commands []string) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		environ, _ := os.ReadFile(filepath.Join(folder, "environ")) // The process may have ended, or be another user's.
		if strings.Contains(string(environ), w.beside("")+"/") {
			command, _ := os.ReadFile(filepath.Join(folder, "cmdline"))
			commands = append(commands, filepath.Base(folder)+" "+string(command))
		}
	}
	return commands
}
