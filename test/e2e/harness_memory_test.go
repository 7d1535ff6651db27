package e2e

import (
	"regexp"
	"slices"
	"strconv"

	. "github.com/onsi/gomega"
)

// managerCeilingMiB is half the chart's default limit.
const managerCeilingMiB = 512

var managerHighWaterMark = regexp.MustCompile(`(?s)Name:\s+loam-manager\n.*?VmHWM:\s+(\d+) kB`)

// managerPeakMiB is the highest resident set that any manager has had since it started, without its git processes.
// It fails if one was restarted, because that forgets the peak. To measure from rest, call restartManager first.
func (w *world) managerPeakMiB() (peak int) {
	w.t.Helper()
	pods := w.managerPods()
	w.Expect(pods).NotTo(BeEmpty())
	for _, pod := range pods {
		w.Expect(pod.Status.ContainerStatuses).To(HaveEach(HaveField("RestartCount", BeZero())), "%s was restarted", pod.Name)
		// A git process can end before it is read.
		statuses := w.exec(".", "kubectl", "exec", "--namespace", pod.Namespace, pod.Name, "--", "sh", "-c", "cat /proc/[0-9]*/status || true")
		found := managerHighWaterMark.FindStringSubmatch(statuses)
		w.Expect(found).NotTo(BeNil(), "%s runs no manager", pod.Name)
		kibibytes, err := strconv.Atoi(found[1])
		w.must(err)
		peak = max(peak, kibibytes>>10)
	}
	return peak
}

// expectManagerStayedSmall logs the manager's peak, and fails unless it is under the ceiling.
func (w *world) expectManagerStayedSmall() {
	w.t.Helper()
	peak := w.managerPeakMiB()
	w.t.Logf("the manager's peak was %d MiB", peak)
	w.Expect(peak).To(BeNumerically("<", managerCeilingMiB))
}

// setManagerArgs restarts the manager with more flags, which override those that it has, until the test ends.
func (w *world) setManagerArgs(flags ...string) {
	w.t.Helper()
	original := w.manager().Spec.Template.Spec.Containers[0].Args
	restartWith := func(args []string) {
		w.restartManager(func() {
			manager := w.manager()
			w.update(manager, func() { manager.Spec.Template.Spec.Containers[0].Args = args })
		})
	}
	w.t.Cleanup(func() { restartWith(original) })
	restartWith(slices.Concat(original, flags))
}
