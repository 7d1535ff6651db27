package metrics

import "github.com/loam-operator/loam/api/v1alpha1"

// EndedJob is the Job, if any, whose work ended between two states of a run. The next Job takes its place in status.
func EndedJob(before, after *v1alpha1.RunStatus) *v1alpha1.RunJob {
	if before.Phase.HasJob() && (!after.Phase.HasJob() || after.Job.Name != before.Job.Name) {
		return before.Job
	}
	return nil
}
