// Package notification sends the environments' notifications. It only reads workspaces, so no destination can hold a run up.
package notification

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/notify"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	workers      = 4
	firstRetry   = time.Second
	longestRetry = 5 * time.Minute
)

// Reconciler compares each workspace's state with what was sent to each destination.
type Reconciler struct {
	Cache    client.Reader
	Live     client.Reader
	Events   events.EventRecorder
	Clock    clock.PassiveClock
	Resolver *inputs.Resolver
	Records  records.Records
	Shard    kube.Shard
}

// SetUp registers the controller with the manager.
func (r *Reconciler) SetUp(manager ctrl.Manager) error {
	watches := ctrl.NewControllerManagedBy(manager).Named("notification").
		For(&v1alpha1.TerraformWorkspace{}).
		Watches(&v1alpha1.TerraformEnvironment{}, kube.WorkspacesIn(r.Cache), builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	senders := kube.Workers{Count: workers, Lane: r.lane, FirstRetry: firstRetry, LongestRetry: longestRetry}
	return senders.Complete(watches, reconcile.AsReconciler(manager.GetClient(), r))
}

// lane is the workspace's environment, which names the destinations.
func (r *Reconciler) lane(ctx context.Context, request reconcile.Request) string {
	ws := &v1alpha1.TerraformWorkspace{}
	_ = r.Cache.Get(ctx, request.NamespacedName, ws, client.UnsafeDisableDeepCopy) // A deleted workspace sends nothing, so any lane will do.
	return ws.Spec.Environment
}

// Reconcile sends the notifications that are due. It sends none for a workspace that may not use its environment.
func (r *Reconciler) Reconcile(ctx context.Context, ws *v1alpha1.TerraformWorkspace) (reconcile.Result, error) {
	env, _ := r.Resolver.Environment(ctx, ws) // The workspace's own status reports this error.
	if env == nil || len(env.Spec.Notifications) == 0 || !r.Shard.Owns(ws) || !kube.HasFinalizer(ws) {
		return reconcile.Result{}, nil
	}
	sent, err := r.Records.Notified(ctx, ws.UID)
	if err != nil {
		return reconcile.Result{}, err
	}
	for _, spec := range env.Spec.Notifications {
		if failed := r.send(ctx, ws, spec, sent); failed != nil {
			failed = fmt.Errorf("notification %s of environment %s was not delivered, and is tried again: %w", spec.Name, env.Name, failed)
			conditions.Record(r.Events, env, conditions.OfError(problem.Retry(problem.NotificationFailed, "%v", failed)))
			err = errors.Join(err, failed)
		}
	}
	return reconcile.Result{}, err
}

// send records each message only after its delivery: a crash in between repeats one, and loses none.
func (r *Reconciler) send(ctx context.Context, ws *v1alpha1.TerraformWorkspace, spec v1alpha1.Notification, sent records.Notified) error {
	for {
		message, after := notify.Next(ws, sent[spec.Name])
		if maps.Equal(after, sent[spec.Name]) {
			return nil
		}
		if message != nil && (len(spec.Events) == 0 || slices.Contains(spec.Events, message.Event)) {
			destination, err := notify.Open(ctx, r.Live, r.Resolver.Namespace, spec)
			if err != nil {
				return err
			}
			if err := destination.Send(ctx, message, r.Clock.Now()); err != nil {
				return err
			}
		}
		sent[spec.Name] = after
		if err := r.Records.SaveNotified(ctx, ws.UID, sent); err != nil {
			return err
		}
	}
}
