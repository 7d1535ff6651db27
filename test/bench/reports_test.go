//go:build cluster

package bench

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
)

// reports are what the last Job of each run has reported, by the Job's name.
func (l *workload) reports() map[string]*v1alpha1.JobReport {
	reports := map[string]*v1alpha1.JobReport{}
	for _, run := range l.AllRuns() {
		if job := run.Status.Job; job != nil && job.Report != nil {
			reports[job.Name] = job.Report
		}
	}
	return reports
}

// checkReports prints the steps of the Jobs that have reported since earlier. It fails if one did not take the fast path.
func (l *workload) checkReports(earlier map[string]*v1alpha1.JobReport) {
	for job, report := range l.reports() {
		if earlier[job] != nil {
			continue
		}
		var steps []string
		for _, step := range report.Steps {
			steps = append(steps, fmt.Sprintf("%s %.2f", step.Name, step.Duration.Seconds()))
		}
		fmt.Printf("    %s: %s\n", strings.TrimPrefix(job, l.Namespace+"-"), strings.Join(steps, ", "))
		if l.parameters > 0 {
			l.Expect(report.FastPath).To(Equal(runjob.FastPathTrimmed), "the fast path of Job %s", job)
		}
	}
}
