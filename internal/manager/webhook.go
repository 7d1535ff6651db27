package manager

import (
	"context"
	"fmt"
	"net"
	"os"

	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loam-operator/loam/internal/manager/webhook"
)

// addWebhook serves the receiver on every replica.
func (p *parts) addWebhook(ctx context.Context, pushed func(context.Context, string)) error {
	if p.options.WebhookAddress == "0" {
		return nil
	}
	pod, err := os.Hostname()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", p.options.WebhookAddress)
	if err != nil {
		return fmt.Errorf("opening the webhook receiver: %w", err)
	}
	tokens := &webhook.Tokens{Cache: p.mgr.GetCache(), Live: p.live, Namespace: SystemNamespace}
	receiver := &webhook.Receiver{
		Tokens: tokens.Get, Pushed: pushed, Peers: webhook.ManagerPods(p.live, SystemNamespace, pod), Digest: p.self.Digest,
	}
	return p.mgr.Add(&manager.Server{Name: "webhook", Listener: listener, ShutdownTimeout: new(gatewayShutdown), Server: receiver.Server(ctx)})
}
