// Package hostauth reads credentials for git hosts and registries, and hands them to git so that each reaches only its own host.
package hostauth

import (
	"cmp"
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/crypto/ssh"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/bom"
)

// tokenUser goes with a password that has no user name. GitHub needs this one, and GitLab and Gitea take any.
const tokenUser = "x-access-token"

// FromSecret reads a Secret's data, with the keys of Flux or Argo CD. Its error is an InvalidCredential problem.
func FromSecret(host string, data map[string][]byte) (protocol.HostCredential, error) {
	value := func(key string) string { return clean(data[key]) }
	for _, key := range []string{"username", "password", "token", "bearerToken"} {
		if strings.ContainsFunc(value(key), unicode.IsControl) {
			return protocol.HostCredential{}, invalid(host, "has a line break or a control character in %s; store the value alone, on one line", key)
		}
	}
	cred := protocol.HostCredential{
		Host:          strings.ToLower(host),
		Username:      value("username"),
		Password:      value("password"),
		BearerToken:   value("bearerToken"),
		RegistryToken: value("token"),
		CA:            lines(cmp.Or(value("ca.crt"), value("caFile"))),
		SSHKey:        lines(cmp.Or(value("identity"), value("sshPrivateKey"))),
		KnownHosts:    lines(value("known_hosts")),
	}
	if cred.SSHKey != "" {
		if err := prepareSSH(&cred); err != nil {
			return protocol.HostCredential{}, err
		}
	}
	cred.Password = cmp.Or(cred.Password, cred.RegistryToken)
	if cred.Password != "" {
		cred.Username = cmp.Or(cred.Username, tokenUser)
	}
	switch {
	case !HasSecret(cred) && cred.CA == "":
		return protocol.HostCredential{}, invalid(host, "holds no credential (its keys: %.200s); give it username and password, token, "+
			"bearerToken, identity and known_hosts, or ca.crt", cmp.Or(strings.Join(slices.Sorted(maps.Keys(data)), ", "), "none"))
	case cred.Password != "" && strings.Contains(cred.Username, ":"):
		return protocol.HostCredential{}, invalid(host, "has a colon in username, which HTTP cannot carry; put the password in the key password")
	case cred.CA != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(cred.CA)):
		return protocol.HostCredential{}, invalid(host, "has no certificate in ca.crt or caFile; store the authority's certificate as PEM")
	}
	return cred, nil
}

// HasSecret reports whether cred holds more than what is public, such as a CA.
func HasSecret(cred protocol.HostCredential) bool {
	return cmp.Or(cred.Password, cred.BearerToken, cred.RegistryToken, cred.SSHKey) != ""
}

// For returns the first credential for u's host, or a zero one.
func For(creds []protocol.HostCredential, u giturl.URL) protocol.HostCredential {
	for _, cred := range creds {
		if u.OnHost(cred.Host) {
			return cred
		}
	}
	return protocol.HostCredential{}
}

// prepareSSH checks the key and the host keys, and decrypts the key, since ssh could only prompt for its passphrase.
func prepareSSH(cred *protocol.HostCredential) error {
	_, err := ssh.ParseRawPrivateKey([]byte(cred.SSHKey))
	if _, encrypted := errors.AsType[*ssh.PassphraseMissingError](err); encrypted {
		key, err := ssh.ParseRawPrivateKeyWithPassphrase([]byte(cred.SSHKey), []byte(cred.Password))
		if err != nil {
			return invalid(cred.Host, "has an encrypted SSH key that password does not open; put the passphrase in the key password")
		}
		block, err := plainKey(key)
		if err != nil {
			return invalid(cred.Host, "has an SSH key of an unsupported type; use Ed25519, ECDSA or RSA")
		}
		// A passphrase must not travel to the host as a password.
		cred.SSHKey = string(pem.EncodeToMemory(block))
		cred.Password = ""
	} else if err != nil {
		return invalid(cred.Host, "has no SSH private key in identity or sshPrivateKey; store the whole private key file, not the .pub")
	}
	if _, _, _, _, _, err := ssh.ParseKnownHosts([]byte(cred.KnownHosts)); err != nil {
		return invalid(cred.Host, "has an SSH key but no valid known_hosts; store the output of `%s` there, "+
			"after checking it against the host's published fingerprints", KeyscanCommand(cred.Host))
	}
	return nil
}

// plainKey encodes the same key to the same bytes each time, because mirrors are keyed by their credential.
// OpenSSH's format has random check bytes, but ssh reads Ed25519 keys in no other.
func plainKey(key crypto.PrivateKey) (*pem.Block, error) {
	if _, isEd25519 := key.(*ed25519.PrivateKey); !isEd25519 {
		der, err := x509.MarshalPKCS8PrivateKey(key)
		return &pem.Block{Type: "PRIVATE KEY", Bytes: der}, err
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err == nil {
		const checkStart, checkEnd = 98, 106 // The header and the public key before them have a fixed length.
		clear(block.Bytes[checkStart:checkEnd])
	}
	return block, err
}

// KeyscanCommand is the command that prints a host's known_hosts lines.
func KeyscanCommand(host string) string {
	name, port := giturl.URL{Host: host}.HostPort()
	if port == "" {
		return "ssh-keyscan " + name
	}
	return "ssh-keyscan -p " + port + " " + name
}

func invalid(host, format string, args ...any) error {
	return problem.New(problem.InvalidCredential, "the Secret for %s "+format, append([]any{host}, args...)...)
}

// clean drops what editors and shells add to a value.
func clean(value []byte) string {
	return strings.Trim(strings.ReplaceAll(bom.Decode(string(value)), "\r\n", "\n"), "\r\n")
}

// lines ends a file's text with the newline that ssh insists on.
func lines(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	return text + "\n"
}
