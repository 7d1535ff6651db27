package manager

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loam-operator/loam/internal/manager/gateway"
	"github.com/loam-operator/loam/internal/storage/state"
)

const gatewayShutdown = 3 * time.Second

func (p *parts) addGateway() error {
	packages, err := openMirror(p.options.Mirror, p.options.CacheDir)
	if err != nil {
		return err
	}
	listener, err := tls.Listen("tcp", p.options.GatewayAddress, &tls.Config{
		GetCertificate: p.self.GetCertificate, MinVersion: tls.VersionTLS13,
	})
	if err != nil {
		return fmt.Errorf("opening the gateway: %w", err)
	}
	server := &gateway.Gateway{
		Live: p.live, Cache: p.mgr.GetCache(), Pods: gateway.NewPodReviewer(p.live, RunsNamespace),
		Resolver: p.resolver, Records: p.records, State: state.Embedded{Store: p.blobs}, AWS: p.aws, Budget: p.blobs.Budget, Jobs: p.jobs,
		Packages: packages, Registries: packages.Registries(),
	}
	return p.mgr.Add(&manager.Server{
		Name: "gateway", Listener: listener, ShutdownTimeout: new(gatewayShutdown),
		Server: &http.Server{Handler: server.Handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute},
	})
}
