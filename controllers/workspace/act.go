package workspace

import (
	"context"
	"errors"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/names"
)

// claimAndPublish makes the two writes that come before decide, because their errors decide Ready in this same reconcile.
func (r *Reconciler) claimAndPublish(ctx context.Context, f *facts) error {
	if kube.Deleting(f.ws) {
		r.switchDestroyInputs(ctx, *f)
		return nil
	}
	if f.inputs != nil {
		if f.inputsErr = r.claim(ctx, f.ws, f.inputs.Location); f.inputsErr != nil {
			f.inputs = nil
		}
	}
	if f.outputsErr = r.Outputs.Publish(ctx, f.ws); kube.IsWriteConflict(f.outputsErr) {
		return f.outputsErr
	}
	return nil
}

// act creates a run if the step asks for one, and makes it the active run. The run starts only once status says so,
// and status is written by compare-and-swap, so two runs are never active at once.
func (r *Reconciler) act(ctx context.Context, f facts, next *step) error {
	ws := f.ws
	if problem.Is(f.upstreamErr, problem.DependencyNotReady) {
		r.waker.Wake(f.upstream) // The dependency may not have seen the new commit yet.
	}
	if next.start != nil {
		if err := r.createRun(ctx, f, next); err != nil {
			return err
		}
	}
	run := next.admit
	if run == nil {
		return nil
	}
	ws.Status.ActiveRun = new(run.Reference())
	recordRunNumber(ws, run)
	if run.Spec.Operation != v1alpha1.OperationDriftCheck || kube.Deleting(ws) {
		next.summary = ofRun(run)
	}
	fullApply := run.Spec.Operation == v1alpha1.OperationApply && !run.Spec.Partial() && f.inputs != nil
	handlesRequest := fullApply || run.Final() || run.Spec.Operation == v1alpha1.OperationRecoverState
	if handlesRequest && ws.ReconcileRequested() {
		ws.Status.LastHandledReconcile = ws.Annotations[v1alpha1.ReconcileAnnotation]
	}
	return nil
}

// series is what the names of Loam's runs of this kind start with, and the last number that was used.
func series(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) (prefix string, counter *int64) {
	switch {
	case run.Spec.Operation == v1alpha1.OperationDriftCheck:
		return ws.Name + "-drift", &ws.Status.Drift.Checks
	case run.Namespace != ws.Namespace:
		return ws.Namespace + "-" + ws.Name, &ws.Status.RunNumber
	}
	return ws.Name, &ws.Status.RunNumber
}

// recordRunNumber reads the number from the name, because the status write that followed the run's creation may have been lost.
func recordRunNumber(ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun) {
	prefix, counter := series(ws, run)
	if number, err := strconv.ParseInt(strings.TrimPrefix(run.Name, prefix+"-"), 10, 64); err == nil && run.Automatic() {
		*counter = max(*counter, number)
	}
}

// createRun takes the next free number. It refuses a stale cache and picks the same name after a crash, so no run is made twice.
func (r *Reconciler) createRun(ctx context.Context, f facts, next *step) error {
	live := &v1alpha1.TerraformWorkspace{}
	if err := r.Live.Get(ctx, client.ObjectKeyFromObject(f.ws), live); err != nil {
		return err
	}
	if live.ResourceVersion != f.ws.ResourceVersion {
		resource := v1alpha1.GroupVersion.WithResource("terraformworkspaces").GroupResource()
		return apierrors.NewConflict(resource, live.Name, errors.New("the cache is behind"))
	}
	namespace := &corev1.Namespace{}
	terminating := r.Cache.Get(ctx, client.ObjectKey{Name: f.ws.Namespace}, namespace) == nil && kube.Deleting(namespace)
	run := newRun(f.ws, *next.start, terminating)
	prefix, counter := series(f.ws, run)
	nameTaken := func() bool { return r.Cache.Get(ctx, client.ObjectKeyFromObject(run), &v1alpha1.TerraformRun{}) == nil }
	for number := *counter + 1; run.Name == "" || nameTaken(); number++ {
		run.Name = names.Derive(names.Object, prefix, strconv.FormatInt(number, 10))
	}
	switch err := r.Live.Create(ctx, run); {
	case kube.IsWriteConflict(err), err != nil && run.Spec.Operation == v1alpha1.OperationDriftCheck:
		return err
	case err != nil:
		*next = next.wakeBy(f.now.Add(transientRetry))
		next.summary = conditions.OfError(problem.Retry(problem.InternalError, "run %s cannot be created: %v", run.Name, err))
		return nil
	}
	next.admit = run
	if run.Spec.Operation == v1alpha1.OperationApply && len(f.inputs.Replaced) > 0 {
		conditions.Record(r.Events, f.ws, conditions.Summary{
			Health: conditions.Stalled, Reason: v1alpha1.ReasonFilesReplaced,
			Message: "these committed files differ from the rendering, which takes their place: " + strings.Join(f.inputs.Replaced, ", "),
		})
	}
	return nil
}

// newRun is a run without its name. A namespace that is being deleted refuses new objects,
// so the run of a deleted workspace then goes into the runs namespace.
func newRun(ws *v1alpha1.TerraformWorkspace, due request, namespaceTerminating bool) *v1alpha1.TerraformRun {
	run := kube.AutomaticRun(ws, "", due.operation, due.trigger)
	if namespaceTerminating && kube.Deleting(ws) {
		run.Namespace = v1alpha1.RunsNamespace
		run.OwnerReferences = nil
		run.Spec.WorkspaceNamespace = ws.Namespace
		run.Labels[v1alpha1.NamespaceLabel] = ws.Namespace
		run.Annotations[v1alpha1.WorkspaceUIDAnnotation] = string(ws.UID)
	}
	return run
}
