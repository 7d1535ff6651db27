package workspace

import (
	"context"
	"fmt"
	"slices"
	"time"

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

// observeDeletion sets status.destroy, which allows the destroy while it is set.
func (r *Reconciler) observeDeletion(ctx context.Context, f facts) (_ facts, err error) {
	status := &f.ws.Status
	status.Hold = nil // Pull requests ignore a deleted workspace, so none of them would end the hold.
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
		f.destroyInputs, _ = r.resolve(ctx, f) // If they cannot be resolved, the destroy keeps the recorded inputs.
	}
	return f, nil
}

// switchDestroyInputs retries a failed destroy with the current inputs, if they changed or a person asked for it.
func (r *Reconciler) switchDestroyInputs(ctx context.Context, f facts) {
	if f.destroyInputs == nil || r.claim(ctx, f.ws, f.destroyInputs.Location) != nil {
		return
	}
	status := &f.ws.Status
	retryRequested := f.ws.ReconcileRequested() && !status.LastFailure.Transient
	if f.destroyInputs.Fingerprint != status.Fingerprint || retryRequested {
		status.Destroy.Mended = true
		status.Fingerprint = f.destroyInputs.Fingerprint
		status.LastFailure = nil
	}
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

// deletionChecks come before a deleted workspace's destroy, in this order.
var deletionChecks = []check{awaitJobs, awaitDependants, showApprovedDestroy, nothingToDestroy, awaitGarbageCollector}

// awaitJobs lets every Job end first: it needs its inputs, and an apply must save its state.
func awaitJobs(f facts) *step {
	if f.active != nil {
		return &step{summary: ofRun(f.active), wake: f.now.Add(uninstallPoll)}
	}
	if live := findRun(f, func(run *v1alpha1.TerraformRun) bool { return run.Status.Phase.HasJob() }); live != nil {
		return &step{summary: working(v1alpha1.ReasonDeleting, "waiting for run %s to end", live.Name)}
	}
	return nil
}

// awaitDependants delays a destroy while a workspace in use depends on this one. A retained workspace waits only for
// dependants that are being deleted, so that a chain through it is still destroyed in order.
func awaitDependants(f facts) *step {
	destroy := f.ws.Status.Destroy
	destroying := destroy != nil && !destroy.Done
	for i := range f.dependants {
		dependant := &f.dependants[i]
		key := client.ObjectKeyFromObject(dependant)
		inUse := dependant.Status.LastAttempted != nil || dependant.Status.ActiveRun != nil
		mayOutlive := !destroying && (!kube.Deleting(dependant) || f.cycleErr != nil)
		switch {
		case !inUse || mayOutlive:
		case f.cycleErr != nil:
			return &step{summary: conditions.OfError(f.cycleErr)}
		case kube.Deleting(dependant):
			return &step{summary: working(v1alpha1.ReasonDeleting, "waiting for workspace %s, which depends on this one, to go first", key)}
		default:
			return &step{summary: waiting(v1alpha1.ReasonDeleting, "workspace %s depends on this one, so nothing is destroyed; "+
				"delete it or its dependency, or set spec.deletionPolicy to Retain", key)}
		}
	}
	graceEnds := f.ws.DeletionTimestamp.Add(deletionGrace)
	if destroy == nil && len(f.dependants) > 0 && f.now.Before(graceEnds) {
		return &step{summary: working(v1alpha1.ReasonDeleting, "seeing whether its dependants are deleted too"), wake: graceEnds}
	}
	return nil
}

// showApprovedDestroy gives whoever approved a destroy a moment to see it succeed, because the run is deleted with its workspace.
func showApprovedDestroy(f facts) *step {
	approved := findRun(f, func(run *v1alpha1.TerraformRun) bool {
		return run.Final() && f.ws.Status.LastAttempted.Is(run) && run.Status.Phase == v1alpha1.PhaseSucceeded && run.Status.Approval != nil
	})
	if approved == nil || f.now.Sub(approved.Status.FinishedAt.Time) >= deletionGrace {
		return nil
	}
	return &step{summary: working(v1alpha1.ReasonDeleting, "everything is destroyed"), wake: approved.Status.FinishedAt.Add(deletionGrace)}
}

func nothingToDestroy(f facts) *step {
	if destroy := f.ws.Status.Destroy; destroy == nil || destroy.Done {
		return &step{release: true}
	}
	return nil
}

// awaitGarbageCollector waits out the grace period and a foreground deletion, which would delete a new run as the workspace's child.
func awaitGarbageCollector(f facts) *step {
	graceLeft := f.ws.DeletionTimestamp.Add(deletionGrace).Sub(f.now)
	if graceLeft > 0 || slices.Contains(f.ws.Finalizers, metav1.FinalizerDeleteDependents) {
		return &step{summary: working(v1alpha1.ReasonDeleting, "about to destroy"), wake: f.now.Add(max(graceLeft, time.Second))}
	}
	return nil
}

func decideDestroy(f facts) step {
	var next step
	switch queued := queuedRun(f); {
	case queued != nil:
		return step{admit: queued}
	case f.inputsErr != nil:
		next.summary = conditions.OfError(f.inputsErr)
	case f.ws.Status.State.Unsaved != nil:
		next = decideRecovery(f)
	default:
		next = *attempt(f, destroyFailure(f), &request{v1alpha1.OperationDestroy, "the workspace was deleted"})
	}
	if next.summary.Health == conditions.Stalled || next.summary.Health == conditions.Retrying {
		next.summary.Message += fmt.Sprintf(". To keep what is left, run `loam keep %s`, or set spec.deletionPolicy to Retain", f.ws.Name)
	}
	return next.wakeBy(f.now.Add(f.ws.PollInterval()))
}

// release removes the finalizer. Unless everything was destroyed, the state is kept, and so is the claim on a state that was used.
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
			if err := r.Live.Delete(ctx, run); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	// The finalizer goes first: until then, the policy can still be changed to Destroy, which needs the records.
	if err := kube.RemoveFinalizer(ctx, r.Live, ws); err != nil {
		return err
	}
	return r.Records.Prune(ctx, ws.UID, func() (records.Needs, error) { return records.Needs{}, nil })
}
