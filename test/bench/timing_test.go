//go:build cluster

package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	. "github.com/loam-operator/loam/test/harness"
)

// sample is one timing, with the CPU that the whole machine used meanwhile.
type sample struct{ wall, cpu time.Duration }

type samples []sample

func timed(w *World, work func()) sample {
	start := time.Now()
	cpu := machineCPU(w)
	work()
	return sample{time.Since(start), machineCPU(w) - cpu}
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

func (s samples) sorted(of func(sample) time.Duration) []float64 {
	var seconds []float64
	for _, one := range s {
		seconds = append(seconds, of(one).Seconds())
	}
	slices.Sort(seconds)
	return seconds
}

func (s samples) walls() []float64 {
	return s.sorted(func(one sample) time.Duration { return one.wall })
}

func median(sorted []float64) float64 { return sorted[len(sorted)/2] }

// results is the table that the benchmark prints.
type results struct{ lines []string }

// add writes a case's row. Its ratio is to bare, the engine alone in the same run.
func (r *results) add(name string, taken, bare samples) {
	walls, cpu := taken.walls(), taken.sorted(func(one sample) time.Duration { return one.cpu })
	r.note(name, "%.2f\t%.2f-%.2f\t%d\t%.1f\t%.2f",
		median(walls), walls[0], walls[len(walls)-1], len(walls), median(cpu), median(walls)/median(bare.walls()))
}

func (r *results) note(name, format string, args ...any) {
	r.lines = append(r.lines, name+"\t"+fmt.Sprintf(format, args...))
}

func (r *results) print() {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\ncase\tmedian s\tspread\truns\tCPU s\tto bare\n"+strings.Join(r.lines, "\n"))
	table.Flush()
}
