// Package job builds a run's Jobs, and reads from their pods whether they run, wait or have ended.
package job

import (
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/text/names"
)

const (
	// terminationGrace lets an interrupted engine finish the resources that it has begun, and save its state.
	terminationGrace = 30 * time.Minute
	// keepFinished matters only when the manager is not there to delete the Job.
	keepFinished = 24 * time.Hour

	skipIdentityWebhookLabel = "eks.amazonaws.com/skip-pod-identity-webhook"
)

// Config is what all Jobs of one installation share.
type Config struct {
	Namespace  string
	Image      string
	GatewayURL string
	// GatewayCA is a PEM certificate.
	GatewayCA string
	// ProviderMirrorClaim, if set, names a PersistentVolumeClaim in Namespace that holds an unpacked provider mirror.
	ProviderMirrorClaim string
	// NodeCacheClaim, if set, names a PersistentVolumeClaim in Namespace on the folder that each node's cache agent fills.
	NodeCacheClaim string
	// ClusterID tells this cluster's locks from those of a Loam elsewhere.
	ClusterID string
}

// Name is the name of a run's Job for a task. A later run of the same name gets another.
func Name(run *v1alpha1.TerraformRun, task runjob.Task) string {
	suffix := "-" + strings.ToLower(string(task)) + "-" + names.Digest(run.Namespace, run.Name, string(run.UID))[:8]
	return names.Derive(names.Job-len(suffix), run.Namespace, strings.ReplaceAll(run.Name, ".", "-")) + suffix
}

// Build makes the Job that run.Status.Job describes. It has no owner, since the run is in another namespace.
func Build(config Config, run *v1alpha1.TerraformRun, runner v1alpha1.Runner) *batchv1.Job {
	wanted := run.Status.Job
	meta := metadata(run)
	meta.Namespace, meta.Name = config.Namespace, wanted.Name
	// The runner stops the engine at the deadline. Kubernetes steps in only if it has not ended after the grace.
	active := max(wanted.Deadline.Sub(wanted.RequestedAt.Time), 0) + terminationGrace
	return &batchv1.Job{
		ObjectMeta: meta,
		Spec: batchv1.JobSpec{
			BackoffLimit:            new(int32(0)),
			PodReplacementPolicy:    new(batchv1.Failed),
			ActiveDeadlineSeconds:   new(int64(active.Seconds())),
			TTLSecondsAfterFinished: new(int32(keepFinished.Seconds())),
			Template: corev1.PodTemplateSpec{
				ObjectMeta: podMetadata(config, run, runner),
				Spec:       podSpec(config, run, *runner.DeepCopy()),
			},
		},
	}
}

func metadata(run *v1alpha1.TerraformRun) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Labels: map[string]string{
			v1alpha1.NamespaceLabel: run.WorkspaceKey().Namespace,
			v1alpha1.WorkspaceLabel: run.Spec.Workspace,
			v1alpha1.RunLabel:       names.Derive(names.Label, run.Name),
		},
		Annotations: map[string]string{v1alpha1.RunAnnotation: runID(run)},
	}
}

// StateMark starts the host name of every pod that works on the run's state, and so the holder of every lock that one takes.
func StateMark(config Config, run *v1alpha1.TerraformRun) string {
	return "loam-" + names.Digest(config.ClusterID, run.Status.Inputs.State.Location)[:20]
}

func hostname(config Config, run *v1alpha1.TerraformRun) string {
	return StateMark(config, run) + "-" + names.Digest(run.Status.Job.Name)[:10]
}

func podMetadata(config Config, run *v1alpha1.TerraformRun, runner v1alpha1.Runner) metav1.ObjectMeta {
	meta := metadata(run)
	// Without the finalizer a pod could vanish before its container is seen to end, and its lock could not be freed.
	meta.Finalizers = []string{v1alpha1.Finalizer}
	meta.Labels[v1alpha1.StateLabel] = StateMark(config, run)
	if !run.Spec.Operation.ReadOnly() {
		meta.Labels[v1alpha1.WritesLabel] = "true"
	}
	meta.Annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"] = "false"
	meta.Annotations["karpenter.sh/do-not-disrupt"] = "true"
	meta.Annotations["kubectl.kubernetes.io/default-container"] = Container
	if runner.ServiceAccountName == "" {
		meta.Labels[skipIdentityWebhookLabel] = "true"
	}
	return meta
}

func runID(run *v1alpha1.TerraformRun) string { return run.Namespace + "/" + run.Name }
