// Package manager puts the controllers and the gateway together.
package manager

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update,namespace=loam-system
// +kubebuilder:rbac:groups="",resources=secrets,verbs=patch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=create
// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch,namespace=loam-system

// Run runs the manager until ctx ends.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	if options.RunnerImage == "" || options.MaxConcurrentRuns < 1 {
		return errors.New("--runner-image must be set, and --max-concurrent-runs must be at least 1")
	}
	if err := awaitAPIServer(ctx, config); err != nil {
		return err
	}
	// client-go always builds its global scheme, so a scheme of our own would only cost memory.
	if err := v1alpha1.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme: scheme.Scheme, Cache: cacheOptions(), PprofBindAddress: options.PprofAddress,
		Metrics: metricsserver.Options{BindAddress: options.MetricsAddress}, HealthProbeBindAddress: options.ProbeAddress,
		LeaderElection: true, LeaderElectionID: strings.TrimSuffix("loam-manager-"+options.Shard, "-"),
		LeaderElectionNamespace: SystemNamespace, LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	shared, err := openParts(ctx, mgr, options)
	if err != nil {
		return err
	}
	err = errors.Join(
		kube.Index(ctx, mgr.GetFieldIndexer()), shared.addControllers(ctx), shared.addMaintenance(), shared.addGateway(), addProbes(mgr),
	)
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// awaitAPIServer waits out an outage. Exiting would leave runs without a gateway for the whole of CrashLoopBackOff.
func awaitAPIServer(ctx context.Context, config *rest.Config) error {
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		err := server.RESTClient().Get().AbsPath("/readyz").Timeout(5 * time.Second).Do(ctx).Error()
		if err != nil {
			ctrl.Log.Info("waiting for the API server", "cause", err.Error())
		}
		return err == nil, nil
	})
}

func addProbes(mgr ctrl.Manager) error {
	return errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("cache", func(r *http.Request) error {
			if !mgr.GetCache().WaitForCacheSync(r.Context()) {
				return errors.New("the cache is not filled yet")
			}
			return nil
		}),
	)
}
