package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// The install's fixed names.
const (
	systemNamespace = "loam-system"
	managerName     = "loam-manager"
	gatewayName     = "loam-gateway"
	nodeCacheName   = "loam-node-cache"
)

const reinstall = "install Loam again, with Helm or from config/install.yaml"

// examination is one look at a cluster.
type examination struct {
	cluster client.Client
	// environments are those to look at; none means all.
	environments []string
	now          time.Time
}

func managerSelection() []client.ListOption {
	return []client.ListOption{client.InNamespace(systemNamespace), client.MatchingLabels{"app.kubernetes.io/name": managerName}}
}

// find reads an object, and reports whether it exists.
func (e examination) find(ctx context.Context, namespace, name string, object client.Object) (bool, error) {
	err := e.cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object)
	return err == nil, client.IgnoreNotFound(err)
}

// managers are the Deployments: one for each shard.
func (e examination) managers(ctx context.Context) ([]appsv1.Deployment, error) {
	var deployments appsv1.DeploymentList
	err := e.cluster.List(ctx, &deployments, managerSelection()...)
	return deployments.Items, err
}

// crds asks discovery, which needs no permission.
func (e examination) crds(context.Context) ([]diagnosis, error) {
	var missing []string
	for _, kind := range []string{environmentKind, workspaceKind, runKind, "TerraformPullRequest"} {
		_, err := e.cluster.RESTMapper().RESTMapping(v1alpha1.GroupVersion.WithKind(kind).GroupKind(), v1alpha1.GroupVersion.Version)
		if meta.IsNoMatchError(err) {
			missing = append(missing, kind)
		} else if err != nil {
			return nil, err
		}
	}
	if len(missing) > 0 {
		return fault("check that this is the right cluster, and "+reinstall, "the cluster does not serve %s", strings.Join(missing, ", ")), nil
	}
	return passing("all kinds of " + v1alpha1.GroupVersion.String() + " are served"), nil
}

func (e examination) manager(ctx context.Context) ([]diagnosis, error) {
	managers, err := e.managers(ctx)
	if len(managers) == 0 {
		return fault(reinstall, "there is no Deployment %s in %s", managerName, systemNamespace), err
	}
	var faults []diagnosis
	for _, manager := range managers {
		switch wanted := ptr.Deref(manager.Spec.Replicas, 1); {
		case wanted == 0:
			faults = append(faults, fault("kubectl -n loam-system scale deployment "+manager.Name+" --replicas 1",
				"%s is scaled to 0", manager.Name)...)
		case manager.Status.ReadyReplicas < wanted:
			faults = append(faults, fault("kubectl -n loam-system describe pods; kubectl -n loam-system logs deployment/"+manager.Name,
				"%d of %d pods of %s are ready", manager.Status.ReadyReplicas, wanted, manager.Name)...)
		}
	}
	return faultsOrPassing(faults, "every pod is ready"), nil
}

// leader looks at each shard's Lease, which has its Deployment's name.
func (e examination) leader(ctx context.Context) ([]diagnosis, error) {
	// This is well above the Lease's duration, to allow for a local clock that differs from the cluster's.
	const staleAfter = 2 * time.Minute
	managers, err := e.managers(ctx)
	if err != nil {
		return nil, err
	}
	if len(managers) == 0 {
		return fault("mend the manager first", "there is no manager to lead"), nil
	}
	var faults []diagnosis
	for _, manager := range managers {
		var lease coordinationv1.Lease
		if _, err := e.find(ctx, systemNamespace, manager.Name, &lease); err != nil {
			return nil, err
		}
		stale := lease.Spec.RenewTime == nil || e.now.Sub(lease.Spec.RenewTime.Time) > staleAfter
		if ptr.Deref(lease.Spec.HolderIdentity, "") == "" || stale {
			faults = append(faults, fault("kubectl -n loam-system logs deployment/"+manager.Name,
				"no pod renews the Lease %s, so nothing is reconciled", manager.Name)...)
		}
	}
	return faultsOrPassing(faults, "a manager holds the lease"), nil
}

func (e examination) gateway(ctx context.Context) ([]diagnosis, error) {
	if found, err := e.find(ctx, systemNamespace, gatewayName, &corev1.Service{}); !found {
		return fault(reinstall, "there is no Service %s, so no run can start or report", gatewayName), err
	}
	var all discoveryv1.EndpointSliceList
	err := e.cluster.List(ctx, &all, client.InNamespace(systemNamespace), client.MatchingLabels{discoveryv1.LabelServiceName: gatewayName})
	for _, slice := range all.Items {
		if slices.ContainsFunc(slice.Endpoints, func(endpoint discoveryv1.Endpoint) bool { return ptr.Deref(endpoint.Conditions.Ready, true) }) {
			return passing("the Service has a ready endpoint"), nil
		}
	}
	return fault("get a manager's pod ready; if one is, compare its labels with the Service's selector",
		"the Service %s has no ready endpoint, so no run can start or report", gatewayName), err
}

func (e examination) nodeCache(ctx context.Context) ([]diagnosis, error) {
	managers, err := e.managers(ctx)
	if len(managers) == 0 {
		return passing("not in use"), err
	}
	name := cacheClaim(managers)
	if name == "" {
		return e.nodeCacheSavings(ctx), nil
	}
	var claim corev1.PersistentVolumeClaim
	if _, err := e.find(ctx, v1alpha1.RunsNamespace, name, &claim); err != nil || claim.Status.Phase != corev1.ClaimBound {
		return fault("kubectl -n loam-runs describe pvc "+name+"; or turn the node cache off",
			"the claim %s is missing or not bound, so no run's pod can start", name), err
	}
	var agents appsv1.DaemonSet
	if found, err := e.find(ctx, nodeCacheName, nodeCacheName, &agents); !found {
		return fault(reinstall+"; or turn the node cache off",
			"the manager uses the node cache, but there is no DaemonSet %s", nodeCacheName), err
	}
	if status := agents.Status; status.NumberReady < max(status.DesiredNumberScheduled, 1) {
		return fault("kubectl -n loam-node-cache describe daemonset,pods",
			"%d of %d agents are ready", status.NumberReady, status.DesiredNumberScheduled), nil
	}
	return passing("every node's agent is ready"), nil
}

func cacheClaim(managers []appsv1.Deployment) (claim string) {
	for _, manager := range managers {
		for _, container := range manager.Spec.Template.Spec.Containers {
			for _, word := range slices.Concat(container.Command, container.Args) {
				if name, set := strings.CutPrefix(word, "--node-cache-claim="); set {
					claim = cmp.Or(name, claim)
				}
			}
		}
	}
	return claim
}
