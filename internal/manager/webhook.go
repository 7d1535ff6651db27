package manager

import (
	"context"
	"fmt"
	"net"
	"os"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loam-operator/loam/internal/manager/identity"
	"github.com/loam-operator/loam/internal/manager/webhook"
)

// addWebhook serves the receiver on every replica.
func addWebhook(
	ctx context.Context, mgr ctrl.Manager, address string, live client.Reader, self *identity.Identity, pushed func(context.Context, string),
) error {
	if address == "0" {
		return nil
	}
	pod, err := os.Hostname()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("opening the webhook receiver: %w", err)
	}
	tokens := &webhook.Tokens{Cache: mgr.GetCache(), Live: live, Namespace: SystemNamespace}
	receiver := &webhook.Receiver{
		Tokens: tokens.Get, Pushed: pushed, Peers: webhook.ManagerPods(live, SystemNamespace, pod), Digest: self.Digest,
	}
	return mgr.Add(&manager.Server{Name: "webhook", Listener: listener, ShutdownTimeout: new(gatewayShutdown), Server: receiver.Server(ctx)})
}
