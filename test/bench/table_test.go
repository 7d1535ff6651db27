//go:build cluster

package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const rowFormat = "%-52s %8s %13s %4s %7s %13s %9s %10s %8s"

var heading = fmt.Sprintf(rowFormat,
	"case", "median s", "spread", "runs", "to bare", "machine CPU s", "run CPU s", "memory MiB", "disk MiB")

// table prints each row when it is known, and all of them again at the end.
type table struct{ rows []string }

// benchCase is one row, and how to take a sample for it.
type benchCase struct {
	name string
	take func() sample
}

// inTurns takes a sample of the bare engine and then of each case, rounds times. It returns the engine's samples.
func (t *table) inTurns(label string, rounds int, bare func() sample, cases ...benchCase) samples {
	cases = append([]benchCase{{"bare", bare}}, cases...)
	taken := make([]samples, len(cases))
	for round := 1; round <= rounds; round++ {
		for i, c := range cases {
			one := c.take()
			taken[i] = append(taken[i], one)
			fmt.Printf("  %s: %s, round %d: %.2f s\n", label, c.name, round, one.wall.Seconds())
			if round == rounds {
				t.add(label+": "+c.name, taken[i], taken[0])
			}
		}
	}
	return taken[0]
}

// add writes a case's row: medians, but the highest memory and disk use of any run.
func (t *table) add(name string, taken, bare samples) {
	walls := taken.sorted(wallSeconds)
	t.write(fmt.Sprintf(rowFormat, name,
		fmt.Sprintf("%.2f", median(walls)),
		fmt.Sprintf("%.2f-%.2f", slices.Min(walls), slices.Max(walls)),
		fmt.Sprint(len(walls)),
		fmt.Sprintf("%.2f", median(walls)/median(bare.sorted(wallSeconds))),
		fmt.Sprintf("%.1f", median(taken.sorted(func(s sample) float64 { return s.machineCPU.Seconds() }))),
		fmt.Sprintf("%.1f", median(taken.sorted(func(s sample) float64 { return s.run.cpu.Seconds() }))),
		taken.highestMiB(func(s sample) float64 { return float64(s.run.memory) }),
		taken.highestMiB(func(s sample) float64 { return float64(s.run.disk) }),
	))
}

func (t *table) note(name, format string, args ...any) {
	t.write(fmt.Sprintf("%-52s %s", name, fmt.Sprintf(format, args...)))
}

func (t *table) write(row string) {
	t.rows = append(t.rows, row)
	fmt.Println(row)
}

func (t *table) print() { fmt.Printf("\n%s\n%s\n", heading, strings.Join(t.rows, "\n")) }

type samples []sample

func (s samples) sorted(of func(sample) float64) []float64 {
	var values []float64
	for _, one := range s {
		values = append(values, of(one))
	}
	slices.Sort(values)
	return values
}

// highestMiB is empty for what was not measured.
func (s samples) highestMiB(bytes func(sample) float64) string {
	highest := slices.Max(s.sorted(bytes))
	if highest == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f", math.Ceil(highest/(1<<20)))
}

func wallSeconds(s sample) float64 { return s.wall.Seconds() }

func median(sorted []float64) float64 {
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
