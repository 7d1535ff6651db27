// Package identity holds the manager's own secrets: the gateway's certificate authority, and the key of its digests.
package identity

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// SecretName names the Secret, in the manager's namespace, that all replicas share.
const SecretName = "loam-manager"

const (
	formatVersion  = "1"
	digestKeyBytes = 32

	versionField   = "version"
	caField        = "ca.crt"
	caKeyField     = "ca.key"
	digestKeyField = "digest.key"
)

// Identity is the same in every replica, and across restarts.
type Identity struct {
	// CA is the PEM certificate that runners trust.
	CA string

	authority tls.Certificate
	digestKey []byte
	hosts     []string
	now       func() time.Time

	mutex sync.Mutex
	leaf  *tls.Certificate
}

// Load reads the Secret through a client without a cache, and creates it if no other replica has.
// dnsNames are the gateway's names or IP addresses.
func Load(ctx context.Context, c client.Client, namespace string, dnsNames []string) (*Identity, error) {
	key := client.ObjectKey{Namespace: namespace, Name: SecretName}
	var secret corev1.Secret
	err := c.Get(ctx, key, &secret)
	if apierrors.IsNotFound(err) {
		err = create(ctx, c, key)
		if client.IgnoreAlreadyExists(err) == nil {
			err = c.Get(ctx, key, &secret)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("loading the Secret %s: %w", key, err)
	}
	identity, err := parse(secret.Data, dnsNames)
	if err != nil {
		return nil, fmt.Errorf("the Secret %s is not usable: %w; restore it, or delete it to get new keys, which plans every workspace again",
			key, err)
	}
	return identity, nil
}

func create(ctx context.Context, c client.Client, key client.ObjectKey) error {
	certificate, privateKey, err := newAuthority(time.Now())
	if err != nil {
		return err
	}
	digestKey := make([]byte, digestKeyBytes)
	_, _ = rand.Read(digestKey) // It never fails.
	return c.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name},
		Immutable:  new(true),
		Data: map[string][]byte{
			versionField: []byte(formatVersion), caField: certificate, caKeyField: privateKey, digestKeyField: digestKey,
		},
	})
}

func parse(data map[string][]byte, hosts []string) (*Identity, error) {
	if version := string(data[versionField]); version != formatVersion {
		return nil, fmt.Errorf("its %s is %.20q, and this release of Loam reads only %q", versionField, version, formatVersion)
	}
	if len(data[digestKeyField]) < digestKeyBytes {
		return nil, fmt.Errorf("its %s has fewer than %d bytes", digestKeyField, digestKeyBytes)
	}
	authority, err := tls.X509KeyPair(data[caField], data[caKeyField])
	if err != nil {
		return nil, fmt.Errorf("its %s and %s are not a key pair (%w)", caField, caKeyField, err)
	}
	return &Identity{CA: string(data[caField]), authority: authority, digestKey: data[digestKeyField], hosts: hosts, now: time.Now}, nil
}

// Digest is 32 hex digits that differ for different lists of parts. It is keyed, so it can be shown
// even when a part is a weak secret.
func (i *Identity) Digest(parts ...string) string {
	mac := hmac.New(sha256.New, i.digestKey)
	for _, part := range parts {
		mac.Write(fmt.Appendf(nil, "%d:%s", len(part), part))
	}
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
