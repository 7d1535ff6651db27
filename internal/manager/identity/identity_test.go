package identity

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/test/apiserver"
)

const host = "loam-gateway.loam-system.svc"

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

func load(t *testing.T, namespace string) *Identity {
	t.Helper()
	identity, err := Load(t.Context(), server.Client, namespace, []string{host, "127.0.0.1"})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return identity
}

// handshake connects to gateway as a runner that trusts ca.
func handshake(t *testing.T, gateway *Identity, ca, name string) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(ca))
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{GetCertificate: gateway.GetCertificate})
	if err != nil {
		return err
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if connection, err := listener.Accept(); err == nil {
			_, _ = connection.Write([]byte("hello"))
			_ = connection.Close()
		}
	}()
	dialer := tls.Dialer{Config: &tls.Config{RootCAs: roots, ServerName: name, Time: gateway.now}}
	var connection net.Conn
	if connection, err = dialer.DialContext(t.Context(), "tcp", listener.Addr().String()); err == nil {
		_ = connection.Close()
	}
	return err
}

func TestReplicasThatStartAtOnceShareOneIdentity(t *testing.T) {
	g, namespace := NewWithT(t), server.Namespace(t)
	replicas, failures := make([]*Identity, 4), make([]error, 4)
	var starting sync.WaitGroup
	for i := range replicas {
		starting.Go(func() { replicas[i], failures[i] = Load(t.Context(), server.Client, namespace, []string{host}) })
	}
	starting.Wait()
	g.Expect(errors.Join(failures...)).To(Succeed())
	restarted := load(t, namespace)
	for _, replica := range replicas {
		g.Expect(replica.Digest("a")).To(Equal(restarted.Digest("a")))
		g.Expect(handshake(t, replica, restarted.CA, host)).To(Succeed())
	}
}

func TestTheCertificateIsForItsNamesAndItsInstallation(t *testing.T) {
	g, gateway := NewWithT(t), load(t, server.Namespace(t))
	g.Expect(handshake(t, gateway, gateway.CA, "127.0.0.1")).To(Succeed())
	g.Expect(handshake(t, gateway, gateway.CA, "other.example")).To(MatchError(ContainSubstring("not other.example")))
	g.Expect(handshake(t, gateway, load(t, server.Namespace(t)).CA, host)).To(MatchError(ContainSubstring("unknown authority")))
}

func TestTheCertificateRenewsItself(t *testing.T) {
	g, gateway := NewWithT(t), load(t, server.Namespace(t))
	first, err := gateway.GetCertificate(nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(gateway.GetCertificate(nil)).To(BeIdenticalTo(first))
	gateway.now = func() time.Time { return time.Now().Add(13 * time.Hour) }
	g.Expect(gateway.GetCertificate(nil)).NotTo(BeIdenticalTo(first))
	gateway.now = func() time.Time { return time.Now().AddDate(20, 0, 0) }
	g.Expect(handshake(t, gateway, gateway.CA, host)).To(Succeed())
}

func TestDigestsDifferByPartsAndByInstallation(t *testing.T) {
	g, one, two := NewWithT(t), load(t, server.Namespace(t)), load(t, server.Namespace(t))
	seen := []string{two.Digest("ab")}
	for _, parts := range [][]string{{}, {""}, {"", ""}, {"ab"}, {"a", "b"}, {"a1:b"}, {"b", "a"}} {
		digest := one.Digest(parts...)
		g.Expect(digest).To(And(MatchRegexp(`^[0-9a-f]{32}$`), Not(BeElementOf(seen))))
		seen = append(seen, digest)
	}
}

func TestADamagedSecretIsNamedAndKept(t *testing.T) {
	for field, data := range map[string]map[string][]byte{
		versionField:   {versionField: []byte("2")},
		digestKeyField: {versionField: []byte(formatVersion)},
		caKeyField:     {versionField: []byte(formatVersion), digestKeyField: make([]byte, digestKeyBytes)},
	} {
		g, namespace := NewWithT(t), server.Namespace(t)
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: SecretName}, Data: data}
		g.Expect(server.Client.Create(t.Context(), secret)).To(Succeed())
		g.Expect(Load(t.Context(), server.Client, namespace, nil)).Error().To(
			MatchError(And(ContainSubstring(namespace+"/"+SecretName), ContainSubstring(field))))
	}
}
