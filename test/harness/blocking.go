package harness

import (
	"fmt"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

// BlockingModule is a module whose apply creates one resource, and then stays in a second until Unblock.
// It fails once the repository is gone, so that no apply outlives its test.
func (r *Repository) BlockingModule() string {
	return ValueModule(`"kept"`) + ScriptResource(fmt.Sprintf(
		"echo ${terraform_data.main.output}-started\nuntil git ls-remote --exit-code %s refs/tags/go; do test $? = 2; sleep 0.5; done", r.URL()))
}

func (r *Repository) Unblock() { r.Tag("go") }

// WaitBlocked waits until the first run is in the second resource of BlockingModule, and returns its pod.
func (ws *Workspace) WaitBlocked() *corev1.Pod {
	ws.T.Helper()
	ws.Eventually(ws.Run(1).Log).Should(ContainSubstring("kept-started"))
	ws.Eventually(ws.runningPods).Should(HaveLen(1))
	return &ws.runningPods()[0]
}
