package manager

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// trustForNodeCache gives the node cache's agents the gateway's certificate, which they cannot read from the manager's Secret.
func trustForNodeCache(ctx context.Context, live client.Client, options Options, certificate string) error {
	if options.NodeCacheClaim == "" {
		return nil
	}
	trust := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "loam-node-cache", Name: "loam-gateway-ca"}}
	_, err := controllerutil.CreateOrUpdate(ctx, live, trust, func() error {
		trust.Data = map[string]string{"ca.crt": certificate}
		return nil
	})
	if client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("writing the ConfigMap %s/%s: %w; --node-cache-claim needs the rest of config/node-cache",
			trust.Namespace, trust.Name, err)
	}
	return nil
}
