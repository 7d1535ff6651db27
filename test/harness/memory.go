package harness

import (
	"regexp"
	"strconv"

	. "github.com/onsi/gomega"
)

// managerCeilingMiB is half the chart's default limit.
const managerCeilingMiB = 512

var managerHighWaterMark = regexp.MustCompile(`(?s)Name:\s+loam-manager\n.*?VmHWM:\s+(\d+) kB`)

// managerPeakMiB is the highest resident set that any manager has had since it started, without its git processes.
// It fails if one was restarted, because that forgets the peak. To measure from rest, call RestartManager first.
func (w *World) managerPeakMiB() (peak int) {
	w.T.Helper()
	pods := w.ManagerPods()
	w.Expect(pods).NotTo(BeEmpty())
	for _, pod := range pods {
		w.Expect(pod.Status.ContainerStatuses).To(HaveEach(HaveField("RestartCount", BeZero())), "%s was restarted", pod.Name)
		// A git process can end before it is read.
		statuses := w.Exec(".", "kubectl", "exec", "--namespace", pod.Namespace, pod.Name, "--", "sh", "-c", "cat /proc/[0-9]*/status || true")
		found := managerHighWaterMark.FindStringSubmatch(statuses)
		w.Expect(found).NotTo(BeNil(), "%s runs no manager", pod.Name)
		kibibytes, err := strconv.Atoi(found[1])
		w.Must(err)
		peak = max(peak, kibibytes>>10)
	}
	return peak
}

// ExpectManagerStayedSmall logs the manager's peak, and fails unless it is under the ceiling.
func (w *World) ExpectManagerStayedSmall() {
	w.T.Helper()
	peak := w.managerPeakMiB()
	w.T.Logf("the manager's peak was %d MiB", peak)
	w.Expect(peak).To(BeNumerically("<", managerCeilingMiB))
}
