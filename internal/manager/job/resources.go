package job

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// resources are the environment's own, or else requests for what a run with the AWS provider takes. docs/sizing.md has the figures.
func resources(config Config, runner v1alpha1.Runner) corev1.ResourceRequirements {
	if runner.Resources != nil {
		return *runner.Resources
	}
	cpu, memory, disk := "500m", "512Mi", "512Mi"
	if config.NodeCacheClaim == "" {
		// The pod unpacks its providers, and asks them for their schemas.
		cpu, memory, disk = "750m", "1Gi", "2Gi"
	}
	if !ptr.Deref(runner.FastPath, true) {
		// Every command loads every schema.
		cpu, memory = "1", "2304Mi"
	}
	return corev1.ResourceRequirements{Requests: corev1.ResourceList{
		corev1.ResourceCPU:              resource.MustParse(cpu),
		corev1.ResourceMemory:           resource.MustParse(memory),
		corev1.ResourceEphemeralStorage: resource.MustParse(disk),
	}}
}
