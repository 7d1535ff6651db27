//go:build cluster

package bench

import (
	"fmt"
	"os"
	"syscall"
	"time"

	. "github.com/onsi/gomega"

	. "github.com/loam-operator/loam/test/harness"
)

// sample is one timing, with the CPU that the whole machine used meanwhile, and what one run took.
type sample struct {
	wall, machineCPU time.Duration
	run              usage
}

func timed(w *World, work func()) sample {
	start := time.Now()
	cpu := machineCPU(w)
	work()
	return sample{wall: time.Since(start), machineCPU: machineCPU(w) - cpu}
}

// timedPods times work that Loam does, and checks the runs that did it. It returns when their pods are gone.
func (l *workload) timedPods(work func()) sample {
	l.waitIdle()
	earlier := l.reports()
	stop := watchPods()
	defer stop()
	taken := timed(l.World, work)
	taken.run = stop()
	l.Expect(taken.run.cpu).To(BeNumerically(">", 0), "found no cgroup of a new pod in %s/kubepods", memoryRoot())
	l.waitIdle()
	l.checkReports(earlier)
	return taken
}

// timedCommands times work that this process's children do.
func timedCommands(w *World, work func()) sample {
	cpu := childrenCPU(w)
	taken := timed(w, work)
	taken.run.cpu = childrenCPU(w) - cpu
	return taken
}

func childrenCPU(w *World) time.Duration {
	var used syscall.Rusage
	w.Must(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

func machineCPU(w *World) time.Duration {
	const tick = 10 * time.Millisecond
	content, err := os.ReadFile("/proc/stat")
	w.Must(err)
	var user, nice, system int64
	_, err = fmt.Sscanf(string(content), "cpu %d %d %d", &user, &nice, &system)
	w.Must(err)
	return time.Duration(user+nice+system) * tick
}
