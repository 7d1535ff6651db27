package hostauth

import (
	"crypto/ed25519"
	"encoding/pem"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/ssh"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

type secret map[string]string

func (s secret) read() (protocol.HostCredential, error) {
	data := map[string][]byte{}
	for key, value := range s {
		data[key] = []byte(value)
	}
	return FromSecret("h:2222", data)
}

func sshFiles(g Gomega) (plain, encrypted, knownHosts string) {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public, err := ssh.NewPublicKey(private.Public())
	g.Expect(err).NotTo(HaveOccurred())
	open, err := ssh.MarshalPrivateKey(private, "")
	g.Expect(err).NotTo(HaveOccurred())
	locked, err := ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte("phrase"))
	g.Expect(err).NotTo(HaveOccurred())
	return string(pem.EncodeToMemory(open)), string(pem.EncodeToMemory(locked)), "[h]:2222 " + string(ssh.MarshalAuthorizedKey(public))
}

func TestFromSecret(t *testing.T) {
	key, _, hosts := sshFiles(NewWithT(t))
	for name, c := range map[string]struct {
		secret secret
		want   protocol.HostCredential
	}{
		"editors' marks are dropped": {
			secret{"username": "\ufeffu\r\n", "password": "p w\n"}, protocol.HostCredential{Username: "u", Password: "p w"},
		},
		"a token serves both": {secret{"token": "t"}, protocol.HostCredential{Username: tokenUser, Password: "t", RegistryToken: "t"}},
		"a password wins for git": {
			secret{"token": "t", "password": "p"}, protocol.HostCredential{Username: tokenUser, Password: "p", RegistryToken: "t"},
		},
		"bearer":     {secret{"bearerToken": "b"}, protocol.HostCredential{BearerToken: "b"}},
		"Flux's key": {secret{"identity": key, "known_hosts": hosts}, protocol.HostCredential{SSHKey: key, KnownHosts: hosts}},
		"Argo CD's key, with CRLF and no last newline": {
			secret{"sshPrivateKey": strings.ReplaceAll(strings.TrimSpace(key), "\n", "\r\n"), "known_hosts": hosts, "type": "git"},
			protocol.HostCredential{SSHKey: key, KnownHosts: hosts},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.Host = "h:2222"
			NewWithT(t).Expect(c.secret.read()).To(Equal(c.want))
		})
	}
}

func TestAPassphraseOpensTheKeyAndIsNoPassword(t *testing.T) {
	g := NewWithT(t)
	_, encrypted, hosts := sshFiles(g)
	data := secret{"identity": encrypted, "password": "phrase\n", "known_hosts": hosts}
	cred, err := data.read()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(cred.Password).To(BeEmpty())
	g.Expect(ssh.ParsePrivateKey([]byte(cred.SSHKey))).NotTo(BeNil())
	g.Expect(data.read()).To(Equal(cred), "mirrors are keyed by the credential")
}

func TestBadSecretsSayWhatToDo(t *testing.T) {
	g := NewWithT(t)
	key, encrypted, hosts := sshFiles(g)
	for advice, s := range map[string]secret{
		"its keys: pass":        {"pass": "canary"},
		"its keys: none":        {},
		"line break":            {"password": "canary\nmore"},
		"colon":                 {"username": "u:canary", "password": "p"},
		"ssh-keyscan -p 2222 h": {"identity": key},
		"not the .pub":          {"identity": "ssh-ed25519 canary", "known_hosts": hosts},
		"passphrase":            {"identity": encrypted, "password": "canary", "known_hosts": hosts},
		"PEM":                   {"ca.crt": "canary"},
	} {
		_, err := s.read()
		g.Expect(problem.Is(err, problem.InvalidCredential)).To(BeTrue(), advice)
		g.Expect(err.Error()).To(And(ContainSubstring(advice), Not(ContainSubstring("canary"))))
	}
}
