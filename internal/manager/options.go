package manager

import (
	"flag"
	"os"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Loam's namespaces and its gateway's Service.
const (
	SystemNamespace = "loam-system"
	RunsNamespace   = v1alpha1.RunsNamespace
	DataNamespace   = "loam-data"

	gatewayHost = "loam-gateway." + SystemNamespace + ".svc"
)

// Options are the manager's settings.
type Options struct {
	RunnerImage         string
	ProviderMirrorClaim string
	NodeCacheClaim      string
	StartDeadline       time.Duration
	MaxConcurrentRuns   int
	Shard               string
	CacheDir            string
	GatewayAddress      string
	WebhookAddress      string
	MetricsAddress      string
	ProbeAddress        string
	PprofAddress        string
	Store               StoreOptions
	Mirror              MirrorOptions
}

// Bind declares the options as flags.
func (o *Options) Bind(flags *flag.FlagSet) {
	o.Store.Bind(flags)
	o.Mirror.Bind(flags)
	flags.StringVar(&o.RunnerImage, "runner-image", os.Getenv("LOAM_RUNNER_IMAGE"), "the image of run pods (default: $LOAM_RUNNER_IMAGE)")
	flags.StringVar(&o.ProviderMirrorClaim, "provider-mirror-claim", "",
		"a PersistentVolumeClaim in "+RunsNamespace+" that holds an unpacked provider mirror")
	flags.StringVar(&o.NodeCacheClaim, "node-cache-claim", "",
		"a PersistentVolumeClaim in "+RunsNamespace+" on each node's folder of unpacked providers; config/node-cache sets it")
	flags.DurationVar(&o.StartDeadline, "start-deadline", 10*time.Minute, "how long a run's pod may take to start")
	flags.IntVar(&o.MaxConcurrentRuns, "max-concurrent-runs", 50, "how many Jobs may run at once")
	flags.StringVar(&o.Shard, "shard", "",
		"reconcile the workspaces whose label "+v1alpha1.ShardLabel+" has this value (default: those without it)")
	flags.StringVar(&o.CacheDir, "cache-dir", "/var/cache/loam", "the folder for git mirrors, providers and engines")
	flags.StringVar(&o.GatewayAddress, "gateway-bind-address", ":8443", "where the gateway listens")
	flags.StringVar(&o.WebhookAddress, "webhook-bind-address", ":8090", "where webhooks are received, or 0 for nowhere")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", ":8080", "where metrics are served, or 0 for nowhere")
	flags.StringVar(&o.PprofAddress, "pprof-bind-address", "0", "where Go's profiles are served, to anybody who can connect, or 0 for nowhere")
	flags.StringVar(&o.ProbeAddress, "health-probe-bind-address", ":8081", "where probes are served, or 0 for nowhere")
}
