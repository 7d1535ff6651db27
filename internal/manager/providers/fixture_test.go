package providers

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
)

const (
	platform     = "linux_amd64"
	address      = TerraformRegistry + "/acme/thing"
	versionsPath = "/v1/acme/thing/versions"
	zipPath      = "/1.0.0/thing.zip"
	releasePath  = "/v1/acme/thing/1.0.0/download/linux/amd64"
)

var thing = protocol.ProviderPackage{Address: address, Version: "1.0.0", Platform: platform}

// fixture is a web server that has published thing, and the configuration of a mirror of it.
type fixture struct {
	*WithT
	t      *testing.T
	config Config
	signer signer
	zip    string

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	hits     map[string]int
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{WithT: NewWithT(t), t: t, handlers: map[string]http.HandlerFunc{}, hits: map[string]int{}}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	base := &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), Path: "/"}
	f.config = Config{
		Dir: t.TempDir(), MaxBytes: 1 << 20, TerraformReleases: base, OpenTofuReleases: base,
		Registries: map[string]*url.URL{TerraformRegistry: base, OpenTofuRegistry: base},
	}
	f.signer, f.zip = f.newSigner(packet.Config{}), f.zipOf("docs/", "docs/README", "terraform-provider-thing")
	f.put("/.well-known/terraform.json", `{"providers.v1":"/v1/","login.v1":{}}`)
	f.put(versionsPath, `{"versions":[{"version":"1.0.0","platforms":[{"os":"linux","arch":"amd64"}]},
		{"version":"2.0.0","platforms":[{"os":"darwin","arch":"arm64"}]},{"version":"../x"}]}`)
	f.publish("1.0.0")
	return f
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	f.hits[r.URL.Path]++
	handler := f.handlers[r.URL.Path]
	f.mu.Unlock()
	if handler == nil {
		handler = http.NotFound
	}
	handler(w, r)
}

func (f *fixture) handle(path string, handler http.HandlerFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.handlers[path] = handler
}

func (f *fixture) put(path, body string) {
	f.handle(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
}

func (f *fixture) fail(path string, status int) {
	f.handle(path, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

func (f *fixture) asked(path string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.hits[path]
}

func (f *fixture) mirror() *Mirror {
	m, err := New(f.config)
	f.Expect(err).NotTo(HaveOccurred())
	m.web.pause = 0
	return m
}

func (f *fixture) facts(m *Mirror, p protocol.ProviderPackage) (Facts, error) {
	found, err := m.Provider(f.t.Context(), p)
	if err != nil {
		return Facts{}, err
	}
	defer found.Close()
	f.Expect(io.ReadAll(found)).To(BeEquivalentTo(f.zip))
	return found.Facts, nil
}

func sumOf(data string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(data))) }

func (f *fixture) publish(version string) {
	sums := "\ufeff" + sumOf(f.zip) + "  thing.zip\r\n\r\n"
	f.put("/"+version+"/thing.zip", f.zip)
	f.put("/"+version+"/sums", sums)
	f.put("/"+version+"/sig", f.sign(f.signer, sums))
	f.describe(version, sumOf(f.zip), fmt.Sprintf(`{"ascii_armor":%q}`, f.signer.public))
}

func (f *fixture) describe(version, sum, keys string) {
	f.put("/v1/acme/thing/"+version+"/download/linux/amd64", fmt.Sprintf(`{"os":"linux","arch":"amd64","filename":"thing.zip","shasum":%[2]q,
		"download_url":"/%[1]s/thing.zip","shasums_url":"/%[1]s/sums","shasums_signature_url":"/%[1]s/sig",
		"signing_keys":{"gpg_public_keys":[%[3]s]}}`,
		version, sum, keys))
}

// zipOf makes files that hold their own names.
func (f *fixture) zipOf(names ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range names {
		file, err := archive.Create(name)
		f.Expect(err).NotTo(HaveOccurred())
		if !strings.HasSuffix(name, "/") {
			f.Expect(io.WriteString(file, name)).To(Equal(len(name)))
		}
	}
	f.Expect(archive.Close()).To(Succeed())
	return data.String()
}

// signer does everything a day ago.
type signer struct {
	entity *openpgp.Entity
	config *packet.Config
	public string
}

func (f *fixture) newSigner(config packet.Config) signer {
	then := time.Now().Add(-24 * time.Hour)
	config.Algorithm, config.Time = packet.PubKeyAlgoEdDSA, func() time.Time { return then }
	entity, err := openpgp.NewEntity("test", "", "", &config)
	f.Expect(err).NotTo(HaveOccurred())
	var public strings.Builder
	block, err := armor.Encode(&public, openpgp.PublicKeyType, nil)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(entity.Serialize(block)).To(Succeed())
	f.Expect(block.Close()).To(Succeed())
	return signer{entity, &config, public.String() + "\n"}
}

func (f *fixture) sign(by signer, text string) string {
	var signature strings.Builder
	f.Expect(openpgp.DetachSign(&signature, by.entity, strings.NewReader(text), by.config)).To(Succeed())
	return signature.String()
}
