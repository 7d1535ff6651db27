//go:build cluster

package e2e

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/monitoring"
)

func TestPrometheusAnswersEveryQueryOfTheDashboardAndTheAlerts(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"restless/main.tf": ValueModule("timestamp()"), "waiting/main.tf": ValueModule("1")})
	startPrometheus(w)
	w.Repo.Tag("v1.0.0")
	w.Repo.Tag("v2.0.0")
	restless := w.Workspace("restless", AtRef(v1alpha1.GitRef{Tag: "v1.0.0"}))
	waiting, broken := w.Workspace("waiting", ApproveAlways), w.Workspace("broken", AtRef(v1alpha1.GitRef{Tag: "absent"}))
	w.WaitEnvironment(w.Environment("dev", "dev"), v1alpha1.ReasonAvailable)
	restless.WaitReady()
	restless.OneOff("check", v1alpha1.OperationDriftCheck).Succeeded()
	restless.Wait("drift", func(s Status) bool { return Drifted(s).Status == metav1.ConditionTrue })
	waiting.WaitPending(1, v1alpha1.ReasonAwaitingApproval)
	broken.WaitReason(problem.RefNotFound)

	own := fmt.Sprintf("environment=%q", w.LocalEnv)
	for _, query := range []string{
		`loam_workspaces{` + own + `,health="Ready"} == 1`,
		`loam_workspaces{` + own + `,health="Waiting"} == 1`,
		`loam_workspace_not_ready{` + own + `,workspace="broken",reason="RefNotFound"}`,
		`absent(loam_workspace_not_ready{` + own + `,workspace="restless"})`,
		`loam_workspace_drifted{` + own + `,workspace="restless"}`,
		`loam_workspace_newer_release{` + own + `,workspace="restless"}`,
		`loam_workspace_plan_waiting_seconds{` + own + `,workspace="waiting",reason="AwaitingApproval"} > 0 < 600`,
		`loam_change_to_applied_seconds_count{` + own + `} == 1`,
		`sum(loam_runs_total{operation="Apply",result="Succeeded",reason="Applied"}) > 0`,
		`sum(loam_run_step_seconds_sum{step="hold"}) > 0`,
		`sum(loam_git_requests_total{result="OK"}) > 0`,
		`sum(loam_sts_requests_total{result="OK"}) > 0`,
		`max(loam_store_used_bytes / loam_store_budget_bytes) > 0`,
	} {
		w.Eventually(countSeries).WithArguments(query).Should(Equal(1), query)
	}

	queries, err := monitoring.Queries()
	w.Must(err)
	w.Expect(queries).NotTo(BeEmpty())
	for _, query := range queries {
		w.Expect(countSeries(query)).Error().NotTo(HaveOccurred())
		w.Expect(monitoring.MetricsIn(query)).NotTo(BeEmpty(), query)
		for _, metric := range monitoring.MetricsIn(query) {
			w.Expect(countSeries(metric)).NotTo(BeZero(), "%s, in %s", metric, query)
		}
	}

	names := fmt.Sprintf(`"namespace":%q,"workspace":"restless","run":%q`, w.Namespace, restless.Run(1).Name)
	w.Expect(w.ManagerLog()).To(And(
		ContainSubstring(`"msg":"run changed phase",%s,"operation":"Apply","from":"Applying","phase":"Succeeded"`, names),
		MatchRegexp(`"msg":"workspace changed reason",%s.*"reason":"Applied"`, names),
	))
	broken.Delete()
	w.Eventually(countSeries).WithArguments(`loam_workspace_not_ready{` + own + `,workspace="broken"}`).Should(BeZero())
}
