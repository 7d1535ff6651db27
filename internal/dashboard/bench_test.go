package dashboard

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/test/browser"
)

func appliedAt(commit string, at time.Time) v1alpha1.WorkspaceStatus {
	run, fingerprint := v1alpha1.RunReference{Run: "run-1", UID: "5c1d3a52-7f0e-4b7a-9a55-0d6c1f2e8b34"}, strings.Repeat("f", 64)
	status := v1alpha1.WorkspaceStatus{
		ObservedGeneration: 1, Fingerprint: fingerprint, RunNumber: 1, LastAttempted: &run,
		LastApplied: &v1alpha1.AppliedRun{RunReference: run, Commit: commit, Fingerprint: fingerprint, Time: metav1.NewTime(at)},
	}
	conditions.Summarise(&status.Conditions, 1, conditions.Summary{
		Health: conditions.Ready, Reason: v1alpha1.ReasonApplied, Message: "applied commit " + commit,
	})
	conditions.Set(&status.Conditions, 1, v1alpha1.ConditionSourceReady, true, v1alpha1.ReasonFetched, "the source was fetched")
	conditions.Set(&status.Conditions, 1, v1alpha1.ConditionDrifted, false, v1alpha1.ReasonNoDrift, "the last check found no drift")
	return status
}

// BenchmarkFirstView times the command's start, up to its link, and the page, from opening the link to a painted grid.
func BenchmarkFirstView(b *testing.B) {
	f := newFixture(b)
	environments := []string{"dev", "test", "staging", "prod"}
	var seeding errgroup.Group
	seeding.SetLimit(16)
	for i := range 5000 {
		seeding.Go(func() error {
			service, environment := fmt.Sprint("service-", i/len(environments)), environments[i%len(environments)]
			ws := f.manifest(service+"-"+environment, "services/"+service, environment)
			if err := cluster.Client.Create(b.Context(), ws); err != nil {
				return err
			}
			ws.Status = appliedAt(strings.Repeat("c", 40), time.Now())
			return cluster.Client.Status().Update(b.Context(), ws)
		})
	}
	f.Expect(seeding.Wait()).To(Succeed())
	tab := browser.Start(b)

	var command, page time.Duration
	for b.Loop() {
		began := time.Now()
		f.serve()
		linked := time.Now()
		tab.Open(f.server.Link())
		tab.Await("#summary", "5,000 workspaces in 1,250 services")
		tab.Screenshot()
		command, page = command+linked.Sub(began), page+time.Since(linked)
	}
	b.ReportMetric(command.Seconds()/float64(b.N), "s/link")
	b.ReportMetric(page.Seconds()/float64(b.N), "s/page")
}
