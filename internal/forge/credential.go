package forge

import (
	"crypto/x509"
	"strconv"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/bom"
)

// The keys of a forge's Secret.
const (
	keyToken        = "token"
	keyAppID        = "githubAppID"
	keyAppKey       = "githubAppPrivateKey"
	keyInstallation = "githubAppInstallationID"
	keyCA           = "ca.crt"
)

// Credential is a token or a GitHub App, and the authority to trust. It is comparable.
type Credential struct {
	token, appKey, ca     string
	appID, installationID int64
}

// String keeps the secrets out of logs.
func (Credential) String() string { return "a forge's credential" }

// FromSecret reads a Secret's data. Its error is an InvalidCredential problem that names a key, and never a value.
func FromSecret(forgeType v1alpha1.ForgeType, data map[string][]byte) (Credential, error) {
	value := func(key string) string { return strings.TrimSpace(bom.Decode(string(data[key]))) }
	c := Credential{token: value(keyToken), ca: strings.ReplaceAll(value(keyCA), "\r\n", "\n")}
	isApp := value(keyAppID)+value(keyAppKey)+value(keyInstallation) != ""
	switch {
	case c.ca != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(c.ca)):
		return invalid("has no certificate in %s; store the authority's certificate as PEM", keyCA)
	case strings.ContainsFunc(c.token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return invalid("has a space, a line break or a character beyond ASCII in %s; store the value alone, on one line", keyToken)
	case forgeType == v1alpha1.GitLab && c.token == "":
		return invalid("has no %s; store a GitLab access token with the scope api there", keyToken)
	case forgeType == v1alpha1.GitLab || c.token != "" && !isApp:
		return c, nil
	case c.token != "":
		return invalid("has both %s and the keys of a GitHub App; remove one of them", keyToken)
	case !isApp:
		return invalid("holds no credential; give it %s, or %s and %s", keyToken, keyAppID, keyAppKey)
	}
	return c.withApp(value(keyAppID), value(keyInstallation), strings.ReplaceAll(value(keyAppKey), "\r\n", "\n"))
}

func (c Credential) withApp(id, installation, key string) (Credential, error) {
	var err error
	c.appID, err = strconv.ParseInt(id, 10, 64)
	if err != nil || c.appID <= 0 {
		return invalid("has no number in %s; store the App ID from the app's settings page, not its client ID", keyAppID)
	}
	if installation != "" {
		c.installationID, err = strconv.ParseInt(installation, 10, 64)
		if err != nil || c.installationID <= 0 {
			return invalid("has no number in %s; remove the key, and Loam finds the installation", keyInstallation)
		}
	}
	if _, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(key)); err != nil {
		return invalid("has no RSA private key in %s; store the whole .pem file that GitHub generated", keyAppKey)
	}
	c.appKey = key
	return c, nil
}

func invalid(format string, args ...any) (Credential, error) {
	return Credential{}, problem.New(problem.InvalidCredential, "the forge's Secret "+format, args...)
}
