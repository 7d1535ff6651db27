// Package environment reconciles TerraformEnvironments: it says whether one can be used, and keeps one that is in use.
package environment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cloud/awsauth"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/allow"
	"github.com/loam-operator/loam/internal/rules/policy"
	"github.com/loam-operator/loam/internal/rules/window"
)

// +kubebuilder:rbac:groups=loam.dev,resources=terraformenvironments,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=loam.dev,resources=terraformenvironments/status,verbs=update

const (
	recheckReady  = time.Hour
	recheckBroken = 15 * time.Second
	workers       = 4
)

// Reconciler is the only writer of an environment's status.
type Reconciler struct {
	Cache    client.Reader
	Live     client.Client
	Events   events.EventRecorder
	Resolver *inputs.Resolver
	AWS      *awsauth.Broker
	// ForgeFault says what is wrong with an environment's forges, and Waker is told when that changes.
	ForgeFault func(context.Context, *v1alpha1.TerraformEnvironment) error
	Waker      kube.Waker
}

// SetUp registers the controller with the manager.
func (r *Reconciler) SetUp(manager ctrl.Manager) error {
	asked := predicate.Or(predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	watches := ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.TerraformEnvironment{}, builder.WithPredicates(asked)).
		WatchesRawSource(&r.Waker).
		Watches(&v1alpha1.TerraformWorkspace{}, handler.EnqueueRequestsFromMapFunc(r.deletedEnvironmentOf)).
		WatchesMetadata(kube.Metadata(string(inputs.Secret)), handler.EnqueueRequestsFromMapFunc(r.usersOfSecret))
	return kube.Workers{Count: workers}.Complete(watches, reconcile.AsReconciler(manager.GetClient(), r))
}

// Reconcile checks the environment. One that is deleted while in use goes on working until its last workspace is gone.
func (r *Reconciler) Reconcile(ctx context.Context, env *v1alpha1.TerraformEnvironment) (reconcile.Result, error) {
	users := kube.WorkspaceRequests(ctx, r.Cache, client.MatchingFields{kube.EnvironmentField: env.Name})
	if kube.Deleting(env) && len(users) == 0 {
		return kube.Result(0, kube.RemoveFinalizer(ctx, r.Live, env))
	}
	if !kube.Deleting(env) {
		if err := kube.AddFinalizer(ctx, r.Live, env); err != nil {
			return kube.Result(0, client.IgnoreNotFound(err))
		}
	}

	checkErr := r.check(ctx, env)
	if err := r.report(ctx, env, summarise(env, checkErr), users); err != nil {
		return kube.Result(0, client.IgnoreNotFound(err))
	}
	if checkErr != nil {
		return kube.Result(recheckBroken, nil)
	}
	return kube.Result(recheckReady, nil)
}

func (r *Reconciler) report(
	ctx context.Context, env *v1alpha1.TerraformEnvironment, summary conditions.Summary, users []reconcile.Request,
) error {
	before := env.Status.DeepCopy()
	env.Status.ObservedGeneration = env.Generation
	conditions.Summarise(&env.Status.Conditions, env.Generation, summary)
	r.reportForges(ctx, env)
	if kube.Deleting(env) {
		conditions.Set(&env.Status.Conditions, env.Generation, v1alpha1.ConditionInUse, true, string(problem.EnvironmentInUse),
			fmt.Sprintf("the deletion waits for %d workspaces, such as %s; delete them first", len(users), users[0]))
	}
	if equality.Semantic.DeepEqual(before, &env.Status) {
		return nil
	}
	if err := r.Live.Status().Update(ctx, env); err != nil {
		return err
	}
	conditions.Announce(r.Events, env, before.Conditions, summary)
	conditions.AnnounceFault(r.Events, env, before.Conditions, env.Status.Conditions, v1alpha1.ConditionForgeReady, metav1.ConditionFalse)
	return nil
}

func (r *Reconciler) check(ctx context.Context, env *v1alpha1.TerraformEnvironment) error {
	if err := cmp.Or(allow.Validate(env), policy.Validate(env), window.Validate(env)); err != nil {
		return err
	}
	if _, err := r.Resolver.EnvironmentCredentials(ctx, env); err != nil {
		return err
	}
	return r.AWS.Check(ctx, env)
}

// reportForges sets ForgeReady and not Ready, so that a forge's outage does not stop the environment's workspaces.
func (r *Reconciler) reportForges(ctx context.Context, env *v1alpha1.TerraformEnvironment) {
	switch fault := problem.From(r.ForgeFault(ctx, env)); {
	case len(env.Spec.Forges) == 0:
		meta.RemoveStatusCondition(&env.Status.Conditions, v1alpha1.ConditionForgeReady)
	case fault != nil:
		conditions.Set(&env.Status.Conditions, env.Generation, v1alpha1.ConditionForgeReady, false, string(fault.Reason), fault.Message)
	default:
		conditions.Set(&env.Status.Conditions, env.Generation, v1alpha1.ConditionForgeReady, true,
			v1alpha1.ReasonAvailable, "no fault in reading the forges")
	}
}

func summarise(env *v1alpha1.TerraformEnvironment, err error) conditions.Summary {
	last := conditions.Read(env.Status.Conditions)
	switch {
	case err == nil && env.Spec.AWS == nil && env.Spec.Backend == nil:
		return conditions.Summary{
			Health: conditions.Ready, Reason: v1alpha1.ReasonAvailable, Message: "runs get no AWS credentials, and state is embedded",
		}
	case err == nil:
		return conditions.Summary{Health: conditions.Ready, Reason: v1alpha1.ReasonAvailable, Message: "every role can be assumed"}
	case problem.From(err).Transient && last.Health == conditions.Ready && env.Status.ObservedGeneration == env.Generation:
		return last // A transient STS error says nothing about the roles, so the environment stays Ready.
	}
	return conditions.OfError(err)
}

func (r *Reconciler) deletedEnvironmentOf(ctx context.Context, ws client.Object) []reconcile.Request {
	env := &v1alpha1.TerraformEnvironment{}
	key := client.ObjectKey{Name: ws.(*v1alpha1.TerraformWorkspace).Spec.Environment}
	if r.Cache.Get(ctx, key, env) != nil || !kube.Deleting(env) {
		return nil
	}
	return []reconcile.Request{{NamespacedName: key}}
}

func (r *Reconciler) usersOfSecret(ctx context.Context, secret client.Object) []reconcile.Request {
	environments := &v1alpha1.TerraformEnvironmentList{}
	if secret.GetNamespace() != r.Resolver.Namespace || r.Cache.List(ctx, environments) != nil {
		return nil
	}
	var requests []reconcile.Request
	for i, env := range environments.Items {
		if slices.ContainsFunc(env.Spec.Credentials, func(c v1alpha1.HostCredential) bool { return c.SecretRef.Name == secret.GetName() }) ||
			slices.ContainsFunc(env.Spec.Forges, func(f v1alpha1.Forge) bool { return f.SecretRef.Name == secret.GetName() }) {
			requests = append(requests, kube.Request(&environments.Items[i]))
		}
	}
	return requests
}
