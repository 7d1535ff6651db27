package manager

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// cacheOptions keep Loam's own objects, and of Secrets and ConfigMaps only enough to see that one changed.
func cacheOptions() cache.Options {
	runs := cache.ByObject{Namespaces: map[string]cache.Config{RunsNamespace: {}}}
	values := cache.ByObject{Field: fields.OneTermNotEqualSelector("metadata.namespace", DataNamespace), Transform: identityOnly}
	notOfRun, _ := labels.NewRequirement(v1alpha1.RunLabel, selection.DoesNotExist, nil) // A constant is valid.
	configMaps := values                                                                 // Less those that hold a run's plan or log.
	configMaps.Label = labels.NewSelector().Add(*notOfRun)
	return cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&batchv1.Job{}: runs, &corev1.Pod{}: runs,
			&corev1.Secret{}: values, &corev1.ConfigMap{}: configMaps,
			&v1alpha1.TerraformWorkspace{}: {Transform: stripUnused}, &v1alpha1.TerraformRun{}: {Transform: stripUnused},
		},
	}
}

// identityOnly drops annotations too: kubectl's last-applied one holds a Secret's data.
func identityOnly(object any) (any, error) {
	if partial, ok := object.(*metav1.PartialObjectMetadata); ok {
		partial.ObjectMeta = metav1.ObjectMeta{Namespace: partial.Namespace, Name: partial.Name, ResourceVersion: partial.ResourceVersion}
	}
	return object, nil
}

// stripUnused drops what no controller reads: kubectl's copy of the manifest, and nearly all of a run that is kept only as history.
func stripUnused(object any) (any, error) {
	if meta, ok := object.(metav1.Object); ok {
		meta.SetManagedFields(nil)
		delete(meta.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
	}
	if run, ok := object.(*v1alpha1.TerraformRun); ok && run.Status.Phase.Finished() && len(run.Finalizers) == 0 {
		run.Labels, run.Annotations, run.OwnerReferences = nil, nil, nil
		run.Status = v1alpha1.RunStatus{Phase: run.Status.Phase}
	}
	return object, nil
}
