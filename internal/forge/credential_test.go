package forge

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

var appKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	return key
})

func appKeyPEM() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())}))
}

func secret(pairs ...string) map[string][]byte {
	data := map[string][]byte{}
	for i := 0; i < len(pairs); i += 2 {
		data[pairs[i]] = []byte(pairs[i+1])
	}
	return data
}

func TestWhatEditorsAddToASecretChangesNothing(t *testing.T) {
	g := NewWithT(t)
	for _, clean := range []map[string][]byte{
		secret(keyToken, "hush"),
		secret(keyAppID, "12", keyInstallation, "34", keyAppKey, appKeyPEM()),
	} {
		dirty := map[string][]byte{}
		for key, value := range clean {
			dirty[key] = []byte("\ufeff" + strings.ReplaceAll(string(value)+"\n\n", "\n", "\r\n"))
		}
		want, err := FromSecret(v1alpha1.GitHub, clean)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(FromSecret(v1alpha1.GitHub, dirty)).To(Equal(want))
		g.Expect(fmt.Sprintf("%v %+v", want, want)).NotTo(Or(ContainSubstring("hush"), ContainSubstring("PRIVATE")))
	}
}

func TestABadSecretIsRefusedByKeyAndNeverByValue(t *testing.T) {
	for name, c := range map[string]struct {
		forge v1alpha1.ForgeType
		data  map[string][]byte
		names string
	}{
		"empty":                    {v1alpha1.GitHub, nil, keyToken},
		"an app for GitLab":        {v1alpha1.GitLab, secret(keyAppID, "1", keyAppKey, "hush"), keyToken},
		"two lines":                {v1alpha1.GitLab, secret(keyToken, "hush\nhush"), keyToken},
		"a token and an app":       {v1alpha1.GitHub, secret(keyToken, "hush", keyAppID, "1"), "both"},
		"a client id":              {v1alpha1.GitHub, secret(keyAppID, "Iv1.hush", keyAppKey, appKeyPEM()), keyAppID},
		"an app without a key":     {v1alpha1.GitHub, secret(keyAppID, "1"), keyAppKey},
		"a key that is none":       {v1alpha1.GitHub, secret(keyAppID, "1", keyAppKey, "hush"), keyAppKey},
		"an installation's name":   {v1alpha1.GitHub, secret(keyAppID, "1", keyAppKey, appKeyPEM(), keyInstallation, "hush"), keyInstallation},
		"an authority that is not": {v1alpha1.GitHub, secret(keyToken, "hush", keyCA, "hush"), keyCA},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := FromSecret(c.forge, c.data)
			NewWithT(t).Expect(err).To(And(beProblem(problem.InvalidCredential, c.names), Not(MatchError(ContainSubstring("hush")))))
		})
	}
}
