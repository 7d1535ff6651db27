package store

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/apiserver"
)

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

func emptySecrets(t *testing.T) *Secrets { return NewSecrets(server.Client, server.Namespace(t)) }

func TestSecrets(t *testing.T) {
	testStore(t, func(t *testing.T) Store { return emptySecrets(t) })
}

func secretsOf(t *testing.T, s *Secrets) []corev1.Secret {
	t.Helper()
	var list corev1.SecretList
	NewWithT(t).Expect(server.Client.List(t.Context(), &list, client.InNamespace(s.namespace))).To(Succeed())
	return list.Items
}

func expectSecrets(t *testing.T, s *Secrets, want int) {
	t.Helper()
	if got := len(secretsOf(t, s)); got != want {
		t.Fatalf("the store has %d Secrets, want %d", got, want)
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// through is the same store, with around wrapped about each numbered call.
func through(t *testing.T, s *Secrets, around func(call int, send func() error) error) *Secrets {
	t.Helper()
	config, calls := rest.CopyConfig(server.Config), 0
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (response *http.Response, err error) {
			calls++
			err = around(calls, func() (err error) {
				response, err = next.RoundTrip(request) //nolint:bodyclose // The caller closes it.
				return err
			})
			if err != nil && response != nil {
				return nil, errors.Join(err, response.Body.Close())
			}
			return response, err
		})
	})
	c, err := client.New(config, client.Options{Mapper: server.Client.RESTMapper()})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return NewSecrets(c, s.namespace)
}

func TestASmallBlobIsOneCallAndOneSecretWithoutOwner(t *testing.T) {
	g, calls := NewWithT(t), 0
	s := through(t, emptySecrets(t), func(call int, send func() error) error { calls = call; return send() })
	g.Expect(s.Put(t.Context(), key, []byte("first"))).To(Succeed())
	g.Expect(s.Put(t.Context(), key, small)).To(Succeed())
	expectHolds(t, s, key, small)
	g.Expect(calls).To(Equal(3))
	g.Expect(secretsOf(t, s)).To(HaveExactElements(HaveField("OwnerReferences", BeEmpty())))
}

func TestFinishedWritesLeaveNoChunksBehind(t *testing.T) {
	g, s := NewWithT(t), emptySecrets(t)
	for _, step := range []struct {
		data    []byte
		secrets int
	}{{large, 4}, {other, 2}, {small, 1}, {small, 1}, {other, 2}} {
		g.Expect(s.Put(t.Context(), key, step.data)).To(Succeed())
		expectSecrets(t, s, step.secrets)
	}
	g.Expect(s.Create(t.Context(), key, large)).To(MatchError(ErrExists))
	expectSecrets(t, s, 2)
	g.Expect(s.Delete(t.Context(), key)).To(Succeed())
	expectSecrets(t, s, 0)
}

func TestACrashAtAnyCallLeavesTheOldOrTheNewBlob(t *testing.T) {
	replacement := noise(9, 2<<20)
	const callsOfTheWrite = 5 // Two chunks, reading and writing the head, deleting the old chunk.
	for crashAt := 1; crashAt <= callsOfTheWrite; crashAt++ {
		t.Run(fmt.Sprint("the answer to call ", crashAt, " is lost"), func(t *testing.T) {
			g, s := NewWithT(t), emptySecrets(t)
			g.Expect(s.Put(t.Context(), key, other)).To(Succeed())
			err := through(t, s, func(call int, send func() error) error {
				if call < crashAt {
					return send()
				}
				if call == crashAt {
					g.Expect(send()).To(Succeed())
				}
				return errors.New("crashed")
			}).Put(t.Context(), key, replacement)
			g.Expect(err == nil).To(Equal(crashAt == callsOfTheWrite))

			want, secrets := other, 2
			if crashAt >= 4 {
				want, secrets = replacement, 3
			}
			expectHolds(t, s, key, want)
			s.now = func() time.Time { return time.Now().Add(2 * abandonedAfter) }
			g.Expect(s.Sweep(t.Context())).To(Succeed())
			expectSecrets(t, s, secrets)
			expectHolds(t, s, key, want)
		})
	}
}

func TestSweepSparesAWriteInProgress(t *testing.T) {
	g, s := NewWithT(t), emptySecrets(t)
	swept := through(t, s, func(_ int, send func() error) error { return errors.Join(s.Sweep(t.Context()), send()) })
	g.Expect(swept.Put(t.Context(), key, other)).To(Succeed())
	expectHolds(t, s, key, other)
}

func TestAReaderFollowsABlobThatIsReplacedUnderIt(t *testing.T) {
	g, s := NewWithT(t), emptySecrets(t)
	g.Expect(s.Put(t.Context(), key, other)).To(Succeed())
	expectHolds(t, through(t, s, func(call int, send func() error) error {
		if call == 2 {
			g.Expect(s.Put(t.Context(), key, small)).To(Succeed())
		}
		return send()
	}), key, small)
}

func TestDamageIsNamed(t *testing.T) {
	for name, damage := range map[string]func(*testing.T, *corev1.Secret, *corev1.Secret) error{
		"a missing chunk": func(t *testing.T, _, chunk *corev1.Secret) error { return server.Client.Delete(t.Context(), chunk) },
		"a changed chunk": func(t *testing.T, _, chunk *corev1.Secret) error {
			chunk.Data[dataKey] = bytes.ToUpper(chunk.Data[dataKey][:100])
			return server.Client.Update(t.Context(), chunk)
		},
		"a changed list of chunks": func(t *testing.T, head, _ *corev1.Secret) error {
			head.Data[chunksKey] = []byte("what")
			return server.Client.Update(t.Context(), head)
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, s := NewWithT(t), emptySecrets(t)
			g.Expect(s.Put(t.Context(), key, other)).To(Succeed())
			secrets := secretsOf(t, s)
			g.Expect(damage(t, &secrets[0], &secrets[1])).To(Succeed())
			_, err := s.Get(t.Context(), key)
			g.Expect(problem.From(err)).To(And(HaveField("Reason", problem.StoreCorrupt), MatchError(ContainSubstring(secrets[0].Name))))
		})
	}
}
