// Package kube holds the few ways in which every controller touches objects.
package kube

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Edit patches what change does to the object's metadata. A patch leaves the spec byte for byte as its author wrote it.
func Edit(ctx context.Context, c client.Client, object client.Object, change func() bool) error {
	before := object.DeepCopyObject().(client.Object)
	if !change() {
		return nil
	}
	return c.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

// AddFinalizer adds Loam's finalizer.
func AddFinalizer(ctx context.Context, c client.Client, object client.Object) error {
	return Edit(ctx, c, object, func() bool { return controllerutil.AddFinalizer(object, v1alpha1.Finalizer) })
}

// RemoveFinalizer removes Loam's finalizer.
func RemoveFinalizer(ctx context.Context, c client.Client, object client.Object) error {
	return client.IgnoreNotFound(Edit(ctx, c, object, func() bool { return controllerutil.RemoveFinalizer(object, v1alpha1.Finalizer) }))
}

// HasFinalizer reports whether the object has Loam's finalizer.
func HasFinalizer(object client.Object) bool {
	return controllerutil.ContainsFinalizer(object, v1alpha1.Finalizer)
}

// Deleting reports whether the object's deletion has begun.
func Deleting(object client.Object) bool { return !object.GetDeletionTimestamp().IsZero() }

// OwnerReference makes owner, of one of Loam's kinds, the controller. It does not block the owner's deletion:
// finalizers do the ordering.
func OwnerReference(owner client.Object, kind string) metav1.OwnerReference {
	return metav1.OwnerReference{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: kind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
	}
}

// ChildOf is the metadata of a workspace's child. None of the parent's labels or annotations are copied.
func ChildOf(ws *v1alpha1.TerraformWorkspace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: ws.Namespace, Name: name,
		Labels:          map[string]string{v1alpha1.WorkspaceLabel: ws.Name},
		OwnerReferences: []metav1.OwnerReference{OwnerReference(ws, "TerraformWorkspace")},
	}
}

// AutomaticRun is a run that Loam makes for a workspace, and why.
func AutomaticRun(
	ws *v1alpha1.TerraformWorkspace, name string, operation v1alpha1.Operation, trigger v1alpha1.Trigger,
) *v1alpha1.TerraformRun {
	run := &v1alpha1.TerraformRun{
		ObjectMeta: ChildOf(ws, name),
		Spec:       v1alpha1.RunSpec{Workspace: ws.Name, Environment: ws.Spec.Environment, Operation: operation},
	}
	run.Annotations = map[string]string{v1alpha1.CauseAnnotation: string(trigger)}
	run.Finalizers = []string{v1alpha1.Finalizer}
	return run
}

// Metadata is an empty object of a core kind, for reading and watching metadata alone.
func Metadata(kind string) *metav1.PartialObjectMetadata {
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(kind))
	return object
}

// IsWriteConflict reports whether err means that another write came first.
func IsWriteConflict(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

// Request asks for the object to be reconciled.
func Request(object client.Object) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKeyFromObject(object)}
}

// Shard is the value of the shard label whose workspaces a manager reconciles. The empty shard has the unlabelled
// workspaces, and the work that belongs to no workspace.
type Shard string

// Owns reports whether the workspace, which may be nil, is this shard's.
func (s Shard) Owns(ws *v1alpha1.TerraformWorkspace) bool {
	if ws == nil {
		return s == ""
	}
	return ws.Labels[v1alpha1.ShardLabel] == string(s)
}
