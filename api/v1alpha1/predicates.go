package v1alpha1

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Finished reports whether the phase is final.
func (p RunPhase) Finished() bool {
	return p == PhaseSucceeded || p == PhaseFailed || p == PhaseCancelled || p == PhaseSuperseded
}

// HasJob reports whether a Job works in this phase.
func (p RunPhase) HasJob() bool {
	return p == PhasePlanning || p == PhaseApplying || p == PhaseMaintaining
}

// Reference identifies the run in its workspace's status.
func (r *TerraformRun) Reference() RunReference {
	reference := RunReference{Run: r.Name, UID: r.UID}
	if r.Namespace != r.WorkspaceKey().Namespace {
		reference.Namespace = r.Namespace
	}
	return reference
}

// ReconcileRequested reports whether the reconcile annotation has a value that was not yet acted on.
func (w *TerraformWorkspace) ReconcileRequested() bool {
	token := w.Annotations[ReconcileAnnotation]
	return token != "" && token != w.Status.LastHandledReconcile
}

// Is reports whether the reference, which may be nil, is to run.
func (r *RunReference) Is(run *TerraformRun) bool { return r != nil && r.UID == run.UID }

// Automatic reports whether Loam made the run, and not a person.
func (r *TerraformRun) Automatic() bool { return r.Trigger() != "" }

// InUse reports whether the workspace has applied to this state, or has taken it over.
func (s StateStatus) InUse() bool { return s.Written || s.Lineage != "" }

// WorkspaceKey names the run's workspace.
func (r *TerraformRun) WorkspaceKey() types.NamespacedName {
	if r.Namespace == RunsNamespace && r.Spec.WorkspaceNamespace != "" {
		return types.NamespacedName{Namespace: r.Spec.WorkspaceNamespace, Name: r.Spec.Workspace}
	}
	return types.NamespacedName{Namespace: r.Namespace, Name: r.Spec.Workspace}
}

// BelongsTo reports whether the run is this workspace's, and not that of an earlier one of the same name.
func (r *TerraformRun) BelongsTo(ws *TerraformWorkspace) bool {
	if r.Status.Inputs != nil {
		return r.Status.Inputs.WorkspaceUID == ws.UID
	}
	if uid, known := r.Annotations[WorkspaceUIDAnnotation]; known {
		return uid == string(ws.UID)
	}
	owner := metav1.GetControllerOf(r)
	return owner == nil || owner.Kind != "TerraformWorkspace" || owner.UID == ws.UID
}

// Applied reports whether the run made its workspace's inputs what the infrastructure now has.
func (r *TerraformRun) Applied() bool {
	return r.Status.Phase == PhaseSucceeded && r.Spec.Operation.Converges() && !r.Spec.Partial()
}

// Final reports whether the run is the destroy of a deleted workspace.
func (r *TerraformRun) Final() bool { return r.Spec.Operation == OperationDestroy && r.Automatic() }

// From is the workspace that is meant, by somebody in namespace.
func (r WorkspaceReference) From(namespace string) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(r.Namespace, namespace), Name: r.Name}
}

// StateOwner is the workspace whose namespace and name default state locations are made of.
func (w *TerraformWorkspace) StateOwner() types.NamespacedName {
	return cmp.Or(w.Status.State.Origin, w.Spec.State.MovedFrom, &WorkspaceReference{Name: w.Name}).From(w.Namespace)
}

// ExpectsState reports whether the state must exist before the workspace's first run.
func (w *TerraformWorkspace) ExpectsState() bool {
	return w.Spec.State.Adopt || w.Spec.State.MovedFrom != nil
}

// PastRuns are the runs whose records the workspace needs: the last attempted one, then the last applied one.
func (w *TerraformWorkspace) PastRuns() []RunReference {
	var runs []RunReference
	if attempted := w.Status.LastAttempted; attempted != nil {
		runs = append(runs, *attempted)
	}
	if applied := w.Status.LastApplied; applied != nil {
		runs = append(runs, applied.RunReference)
	}
	return runs
}

// Upstreams are the workspaces that this one depends on, each once.
func (w *TerraformWorkspace) Upstreams() []types.NamespacedName {
	var all []types.NamespacedName
	add := func(reference WorkspaceReference) {
		if key := reference.From(w.Namespace); !slices.Contains(all, key) {
			all = append(all, key)
		}
	}
	for _, reference := range w.Spec.DependsOn {
		add(reference)
	}
	for _, from := range w.Spec.VariablesFrom {
		if from.WorkspaceOutput != nil {
			add(from.WorkspaceOutput.WorkspaceReference)
		}
	}
	return all
}

// SharesWith reports whether workspaces in namespace may refer to this one.
func (w *TerraformWorkspace) SharesWith(namespace string) bool {
	return namespace == w.Namespace || slices.Contains(w.Spec.Outputs.ShareWith, namespace) || slices.Contains(w.Spec.Outputs.ShareWith, "*")
}

// SoakTime is how long the other workspace must have been healthy.
func (p *Promotion) SoakTime() time.Duration { return durationOr(p.Soak, 0) }

// UpToDate reports whether the current inputs are applied. It is false after an apply that did not succeed,
// even when the inputs are the last applied ones again.
func (w *TerraformWorkspace) UpToDate() bool {
	applied, attempted := w.Status.LastApplied, w.Status.LastAttempted
	return applied != nil && applied.Fingerprint == w.Status.Fingerprint && attempted != nil && attempted.UID == applied.UID && !w.Status.State.Edited
}

// KeepAnnotation, set to "true", makes a deletion keep the resources, whatever the deletionPolicy.
// It is not in the spec, so a tool that syncs the manifest does not take it back.
const KeepAnnotation = "loam.dev/keep-resources"

// Kept reports whether somebody has called off the workspace's destroy.
func (w *TerraformWorkspace) Kept() bool { return w.Annotations[KeepAnnotation] == "true" }
