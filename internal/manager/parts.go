package manager

import (
	"context"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/cloud/awsauth"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/identity"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/manager/records"
)

// parts are the clients and stores that the controllers and the gateway share.
type parts struct {
	mgr     ctrl.Manager
	options Options
	shard   kube.Shard

	live     client.Client
	self     *identity.Identity
	aws      *awsauth.Broker
	blobs    openedStore
	records  records.Records
	resolver *inputs.Resolver
	jobs     job.Config
}

func openParts(ctx context.Context, mgr ctrl.Manager, options Options) (_ *parts, err error) {
	p := &parts{mgr: mgr, options: options, shard: kube.Shard(options.Shard)}
	p.live, err = client.New(mgr.GetConfig(), client.Options{
		Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(),
	})
	if err != nil {
		return nil, err
	}
	p.self, err = identity.Load(ctx, p.live, SystemNamespace, []string{gatewayHost})
	if err != nil {
		return nil, err
	}
	if err := trustForNodeCache(ctx, p.live, options, p.self.CA); err != nil {
		return nil, err
	}
	p.aws, err = awsauth.New()
	if err != nil {
		return nil, err
	}
	// No manifest holds this namespace, so that no way of uninstalling Loam deletes the state in it.
	data := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: DataNamespace}}
	if err := p.live.Create(ctx, data); client.IgnoreAlreadyExists(err) != nil {
		return nil, err
	}
	p.blobs, err = openStore(ctx, options.Store, p.live, p.aws)
	if err != nil {
		return nil, err
	}
	// A restored cluster gets another UID, so it never mistakes the original cluster's state locks for its own.
	cluster := &corev1.Namespace{}
	if err := p.live.Get(ctx, client.ObjectKey{Name: "kube-system"}, cluster); err != nil {
		return nil, err
	}
	p.jobs = job.Config{
		Namespace: RunsNamespace, Image: options.RunnerImage,
		ProviderMirrorClaim: options.ProviderMirrorClaim, NodeCacheClaim: options.NodeCacheClaim,
		GatewayURL: "https://" + gatewayHost, GatewayCA: p.self.CA, ClusterID: string(cluster.UID),
	}
	p.records = records.Records{Store: p.blobs}
	p.resolver = &inputs.Resolver{
		Cache: mgr.GetCache(), Live: p.live, Mirrors: source.NewMirrors(filepath.Join(options.CacheDir, "git")),
		Namespace: SystemNamespace, Digest: p.self.Digest, Outputs: p.records.LastOutputs,
	}
	return p, nil
}
