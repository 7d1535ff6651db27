package workspace

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/problem"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get,resourceNames=terraformworkspaces.loam.dev;terraformruns.loam.dev

// deletionGrace lets the rest of a change arrive: the new half of a rename, or the deletion of a dependant.
const deletionGrace = 3 * time.Second

// uninstallPoll is how often a destroy that waits looks at the CRDs. Deleting one sends no event for a workspace that is deleted already.
const uninstallPoll = 15 * time.Second

// observeDeletion sets status.destroy, which is what lets a destroy run and what calls it off.
func (r *Reconciler) observeDeletion(ctx context.Context, f facts) (_ facts, err error) {
	status := &f.ws.Status
	status.Hold = nil // It takes part in no pull request now, so nothing else would end one.
	if f.ws.Spec.DeletionPolicy == v1alpha1.Destroy {
		if f.uninstalling, err = r.uninstalling(ctx); err != nil {
			return f, err
		}
	}
	if f.dependants, err = r.Graph.Dependants(ctx, f.ws); err != nil {
		return f, err
	}
	f.cycleErr = r.Graph.Cycle(ctx, f.ws)
	switch {
	case !wantsDestroy(f):
		status.Destroy = nil
	case status.Destroy == nil:
		status.Destroy = &v1alpha1.DestroyStatus{}
	case f.inputsErr == nil && f.active == nil && newInputsMayFix(destroyFailure(f)):
		// If the current inputs cannot be resolved, the destroy keeps the recorded ones.
		resolved, err := r.resolve(ctx, f)
		retryRequested := f.ws.ReconcileRequested() && !status.LastFailure.Transient
		if err == nil && (resolved.Fingerprint != status.Fingerprint || retryRequested) {
			status.Destroy.Mended = true
			status.Fingerprint = resolved.Fingerprint
			status.LastFailure = nil
		}
	}
	return f, nil
}

// newInputsMayFix reports whether a failed destroy may succeed with the current inputs.
// A lock or a lost pod is no reason to risk a destroy with inputs that were never applied.
func newInputsMayFix(failure *v1alpha1.FailedRun) bool {
	return failure != nil && failure.Reason != string(problem.StateLocked) && failure.Reason != string(problem.Interrupted)
}

// uninstalling reads the CRDs afresh: deleting one deletes every workspace, and that must destroy nothing.
func (r *Reconciler) uninstalling(ctx context.Context) (bool, error) {
	for _, name := range []string{"terraformworkspaces.loam.dev", "terraformruns.loam.dev"} {
		crd := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
		if err := r.Live.Get(ctx, client.ObjectKey{Name: name}, crd); err != nil || kube.Deleting(crd) {
			return true, client.IgnoreNotFound(err)
		}
	}
	return false, nil
}

func wantsDestroy(f facts) bool {
	failure := destroyFailure(f)
	givenAway := f.successor != nil || failure != nil && failure.Reason == string(problem.StateClaimed)
	return f.ws.Spec.DeletionPolicy == v1alpha1.Destroy && !f.ws.Kept() && f.ws.Status.LastAttempted != nil && !f.uninstalling && !givenAway
}

func destroyFailure(f facts) *v1alpha1.FailedRun {
	if failure := f.ws.Status.LastFailure; failure != nil && failure.Operation == v1alpha1.OperationDestroy {
		return failure
	}
	return nil
}

// decideDeletion lets every Job end first: it needs its inputs, and an apply must save its state.
func decideDeletion(f facts) step {
	if f.active != nil {
		return step{summary: ofRun(f.active), wake: f.now.Add(uninstallPoll)}
	}
	if live := findRun(f, func(run *v1alpha1.TerraformRun) bool { return run.Status.Phase.HasJob() }); live != nil {
		return step{summary: working(v1alpha1.ReasonDeleting, "waiting for run %s to end", live.Name)}
	}
	destroy := f.ws.Status.Destroy
	destroying := destroy != nil && !destroy.Done
	if waits, why := awaitDependants(f, destroying); waits {
		return step{summary: why}
	}
	begins := f.ws.DeletionTimestamp.Add(deletionGrace)
	if destroy == nil && len(f.dependants) > 0 && f.now.Before(begins) {
		return step{summary: working(v1alpha1.ReasonDeleting, "seeing whether its dependants are deleted too"), wake: begins}
	}
	if until := watchedUntil(f); f.now.Before(until) {
		return step{summary: working(v1alpha1.ReasonDeleting, "everything is destroyed"), wake: until}
	}
	if destroy == nil || destroy.Done {
		return step{release: true}
	}
	// The garbage collector would delete a run that is made while it still works on the workspace's children.
	if f.now.Before(begins) || slices.Contains(f.ws.Finalizers, metav1.FinalizerDeleteDependents) {
		return step{summary: working(v1alpha1.ReasonDeleting, "about to destroy"), wake: f.now.Add(max(begins.Sub(f.now), time.Second))}
	}
	if queued := queuedRun(f); queued != nil {
		return step{admit: queued}
	}
	next := decideDestroy(f)
	if next.summary.Health == conditions.Stalled || next.summary.Health == conditions.Retrying {
		next.summary.Message += fmt.Sprintf(". To keep what is left, run `loam keep %s`, or set spec.deletionPolicy to Retain", f.ws.Name)
	}
	return next.wakeBy(f.now.Add(f.ws.PollInterval()))
}

// watchedUntil gives whoever approved a destroy a moment to see it succeed, because the run goes with its workspace.
func watchedUntil(f facts) time.Time {
	approved := findRun(f, func(run *v1alpha1.TerraformRun) bool {
		return run.Final() && f.ws.Status.LastAttempted.Is(run) && run.Status.Phase == v1alpha1.PhaseSucceeded && run.Status.Approval != nil
	})
	if approved == nil {
		return time.Time{}
	}
	return approved.Status.FinishedAt.Add(deletionGrace)
}

// awaitDependants keeps a destroy back while a workspace in use depends on this one. A retained one stays while
// its dependants are being deleted, which keeps the order of a chain that runs through it.
func awaitDependants(f facts, destroying bool) (bool, conditions.Summary) {
	for i := range f.dependants {
		dependant := &f.dependants[i]
		key := client.ObjectKeyFromObject(dependant)
		inUse := dependant.Status.LastAttempted != nil || dependant.Status.ActiveRun != nil
		mayOutlive := !destroying && (!kube.Deleting(dependant) || f.cycleErr != nil)
		switch {
		case !inUse || mayOutlive:
		case f.cycleErr != nil:
			return true, conditions.OfError(f.cycleErr)
		case kube.Deleting(dependant):
			return true, working(v1alpha1.ReasonDeleting, "waiting for workspace %s, which depends on this one, to go first", key)
		default:
			return true, conditions.Summary{Health: conditions.Waiting, Reason: v1alpha1.ReasonDeleting, Message: fmt.Sprintf(
				"workspace %s depends on this one, so nothing is destroyed; "+
					"delete it or its dependency, or set spec.deletionPolicy to Retain", key)}
		}
	}
	return false, conditions.Summary{}
}

func decideDestroy(f facts) step {
	switch {
	case f.inputsErr != nil:
		return step{summary: conditions.OfError(f.inputsErr)}
	case f.ws.Status.State.Unsaved != nil:
		return decideRecovery(f)
	}
	return attempt(f, destroyFailure(f), &request{v1alpha1.OperationDestroy, "the workspace was deleted"})
}

// namespaceTerminating reports whether the workspace's namespace refuses new runs.
func (r *Reconciler) namespaceTerminating(ctx context.Context, ws *v1alpha1.TerraformWorkspace) bool {
	namespace := &corev1.Namespace{}
	return r.Cache.Get(ctx, client.ObjectKey{Name: ws.Namespace}, namespace) == nil && kube.Deleting(namespace)
}

// release lets the workspace go. Unless all was destroyed, the state stays, and so does the claim on one that was used.
func (r *Reconciler) release(ctx context.Context, f facts) error {
	ws := f.ws
	var err error
	if ws.Status.Destroy != nil && ws.Status.State.Resources == 0 {
		err = r.Claims.Purge(ctx, ws.Status.State.Location, client.ObjectKeyFromObject(ws))
	} else {
		err = r.releaseClaim(ctx, ws)
	}
	if err != nil {
		return err
	}
	for i := range f.runs {
		if run := &f.runs[i]; run.Namespace != ws.Namespace {
			if err := r.Live.Delete(ctx, run); err != nil && !apierrors.IsNotFound(err) {
				return err
			}
		}
	}
	// The finalizer goes first: until then, the policy can still be changed to Destroy, which needs the records.
	if err := kube.Release(ctx, r.Live, ws); err != nil {
		return err
	}
	return r.Records.Prune(ctx, ws.UID, func() (records.Needs, error) { return records.Needs{}, nil })
}
