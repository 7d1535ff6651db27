package setup

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// sampledRuns keeps the doctor from reading all of a large fleet's runs.
const sampledRuns = 500

// nodeCacheSavings is advice, so it never fails: without runs that it may read, it gives no seconds.
func (e examination) nodeCacheSavings(ctx context.Context) []diagnosis {
	message := "off; it would save each run the download of its providers, and the disk that they take (about 1 GB for AWS's)"
	if times := e.providerTimes(ctx); len(times) > 0 {
		var total time.Duration
		for _, took := range times {
			total += took
		}
		message += fmt.Sprintf(". Over %s, getting providers took %.1f s on average and %.1f s at most",
			counted(len(times), "run"), total.Seconds()/float64(len(times)), slices.Max(times).Seconds())
	}
	return []diagnosis{{
		Outcome: healthy, Message: message,
		Next: "if nodes may have a hostPath volume, set Helm's nodeCache.enabled, or add the kustomize component config/node-cache",
	}}
}

// providerTimes are the lengths of the step "providers" in each run's last Job.
func (e examination) providerTimes(ctx context.Context) (times []time.Duration) {
	var runs v1alpha1.TerraformRunList
	if err := e.cluster.List(ctx, &runs, client.Limit(sampledRuns)); err != nil {
		return nil
	}
	for _, run := range runs.Items {
		job := run.Status.Job
		if job == nil || job.Report == nil {
			continue
		}
		var took time.Duration
		for _, step := range job.Report.Steps {
			if step.Name == "providers" {
				took += step.Duration.Duration
			}
		}
		if took > 0 {
			times = append(times, took)
		}
	}
	return times
}
