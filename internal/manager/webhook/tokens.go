package webhook

import (
	"bytes"
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/text/bom"
)

// SecretName names the Secret, in the manager's namespace, that turns the receiver on.
const SecretName = "loam-webhook"

// Tokens reads the Secret's data only when the cache shows another version of it.
type Tokens struct {
	Cache, Live client.Reader
	Namespace   string

	mutex   sync.Mutex
	version string
	tokens  [][]byte
	failure error
	retryAt time.Time
}

// Get returns the tokens that are accepted: none if the receiver is off.
func (t *Tokens) Get(ctx context.Context) ([][]byte, error) {
	// A sender that hangs up must not fail the read for the others.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	key := client.ObjectKey{Namespace: t.Namespace, Name: SecretName}
	seen := kube.Metadata("Secret")
	if err := t.Cache.Get(ctx, key, seen); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	if seen.ResourceVersion == t.version {
		return t.tokens, nil
	}
	if time.Now().Before(t.retryAt) {
		return nil, t.failure
	}
	var secret corev1.Secret
	if err := t.Live.Get(ctx, key, &secret); client.IgnoreNotFound(err) != nil {
		t.failure = err
		t.retryAt = time.Now().Add(time.Second)
		return nil, err
	}
	t.version = seen.ResourceVersion
	t.tokens = accepted(secret.Data)
	return t.tokens, nil
}

func accepted(data map[string][]byte) [][]byte {
	var tokens [][]byte
	for _, key := range []string{"token", "previousToken"} {
		token := bytes.TrimSpace(bom.Decode(data[key]))
		if len(token) == 0 {
			break
		}
		tokens = append(tokens, token)
	}
	return tokens
}
