package providers

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp/packet"
	. "github.com/onsi/gomega"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestTheContentHashIsThatOfTheUnpackedFolder(t *testing.T) {
	f := newFixture(t)
	dir := t.TempDir()
	f.Expect(os.Mkdir(filepath.Join(dir, "docs"), 0o700)).To(Succeed())
	for _, name := range []string{"docs/README", "terraform-provider-thing"} {
		f.Expect(os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600)).To(Succeed())
	}
	content, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(f.facts(f.mirror(), thing)).To(Equal(Facts{Hashes: protocol.ProviderHashes{Zip: "zh:" + sumOf(f.zip), Content: content}}))
}

func TestWhatStopsAProvider(t *testing.T) {
	republish := func(names ...string) func(*fixture) {
		return func(f *fixture) { f.zip = f.zipOf(names...); f.publish("1.0.0") }
	}
	for name, c := range map[string]struct {
		spoil     func(*fixture)
		reason    problem.Reason
		says      string
		transient bool
	}{
		"another zip": {func(f *fixture) { f.put(zipPath, f.zipOf("other")) }, problem.ChecksumMismatch, "has the SHA-256", false},
		"other checksums": {func(f *fixture) { f.put("/1.0.0/sums", sumOf(f.zip)+"  thing.zip\n") },
			problem.ChecksumMismatch, "not a good signature", false},
		"a stranger's key": {func(f *fixture) {
			f.describe("1.0.0", sumOf(f.zip), fmt.Sprintf(`{"ascii_armor":%q}`, f.newSigner(packet.Config{}).public))
		}, problem.ChecksumMismatch, "not a good signature", false},
		"a bad signature by an expired key": {func(f *fixture) {
			f.signer = f.newSigner(packet.Config{KeyLifetimeSecs: 60})
			f.publish("1.0.0")
			f.put("/1.0.0/sig", f.sign(f.signer, "other"))
		}, problem.ChecksumMismatch, "not a good signature", false},
		"a registry that disagrees": {func(f *fixture) {
			f.describe("1.0.0", sumOf("other"), fmt.Sprintf(`{"ascii_armor":%q}`, f.signer.public))
		}, problem.ChecksumMismatch, "is not the one in", false},
		"no key":             {func(f *fixture) { f.describe("1.0.0", sumOf(f.zip), "") }, problem.ChecksumMismatch, "no signing key", false},
		"no signature":       {func(f *fixture) { f.fail("/1.0.0/sig", http.StatusNotFound) }, problem.ChecksumMismatch, "its signature", false},
		"an unknown version": {func(f *fixture) { f.fail(releasePath, http.StatusNotFound) }, problem.InitFailed, "does not exist", false},
		"a private registry": {func(f *fixture) { f.fail(releasePath, http.StatusUnauthorized) }, problem.InitFailed, "HTTP 401", false},
		"an outage":          {func(f *fixture) { f.fail(zipPath, http.StatusServiceUnavailable) }, problem.InitFailed, "HTTP 503", true},
		"a file outside":     {republish("../x"), problem.InitFailed, "outside its folder", false},
		"a file twice":       {republish("x", "./x"), problem.InitFailed, "twice", false},
		"a huge zip": {func(f *fixture) {
			f.handle(zipPath, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "2000000000") })
		}, problem.InitFailed, "over the limit", false},
		"plain HTTP that no flag names": {func(f *fixture) {
			other := httptest.NewServer(f)
			f.t.Cleanup(other.Close)
			f.handle(zipPath, http.RedirectHandler(other.URL+"/x?token=secret", http.StatusFound).ServeHTTP)
		}, problem.InitFailed, "/x is refused", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			c.spoil(f)
			m := f.mirror()
			_, err := f.facts(m, thing)
			f.Expect(err).To(MatchError(ContainSubstring(c.says)))
			f.Expect(problem.From(err)).To(And(HaveField("Reason", c.reason), HaveField("Transient", c.transient)))
			f.Expect(os.ReadDir(m.disk.kept)).To(BeEmpty())
			f.Expect(os.ReadDir(m.disk.partial)).To(BeEmpty())
		})
	}
}

func TestWhatTheEnginesForgive(t *testing.T) {
	f := newFixture(t)
	f.signer = f.newSigner(packet.Config{KeyLifetimeSecs: 60})
	f.publish("1.0.0")
	f.Expect(f.facts(f.mirror(), thing)).To(HaveField("OpenTofuOnly", false), "an expired key")

	f.describe("1.0.0", sumOf(f.zip), "")
	unsigned := protocol.ProviderPackage{Address: OpenTofuRegistry + "/acme/thing", Version: "1.0.0", Platform: platform}
	f.Expect(f.facts(f.mirror(), unsigned)).To(HaveField("OpenTofuOnly", true))
}

func TestANetworkMirrorIsHeldToItsHashes(t *testing.T) {
	f := newFixture(t)
	f.config.NetworkMirror = f.config.TerraformReleases.JoinPath("mirror")
	const folder = "/mirror/" + address + "/"
	list := func(hash string) {
		f.put(folder+"1.0.0.json", fmt.Sprintf(`{"archives":{"linux_amd64":{"url":"thing.zip","hashes":[%q]}}}`, hash))
	}
	f.put(folder+"index.json", `{"versions":{"1.0.0":{}}}`)
	f.put(folder+"thing.zip", f.zip)
	m := f.mirror()
	f.Expect(m.Versions(t.Context(), address, platform)).To(ConsistOf("1.0.0"))
	list("h1:other")
	_, err := f.facts(m, thing)
	f.Expect(problem.Is(err, problem.ChecksumMismatch)).To(BeTrue())
	list("zh:" + sumOf(f.zip))
	f.Expect(f.facts(m, thing)).NotTo(BeZero())
	f.Expect(f.asked(releasePath)).To(BeZero())
}

func TestAnEngineNeedsATrustedSignature(t *testing.T) {
	for name, c := range map[string]struct{ prefix, signature string }{
		"terraform": {"/terraform/1.9.0/terraform_1.9.0_", "SHA256SUMS.sig"},
		"opentofu":  {"/v1.9.0/tofu_1.9.0_", "SHA256SUMS.gpgsig"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			sums := sumOf(f.zip) + "  " + filepath.Base(c.prefix) + "linux_amd64.zip\n"
			f.put(c.prefix+"SHA256SUMS", sums)
			f.put(c.prefix+c.signature, f.sign(f.signer, sums))
			f.put(c.prefix+"linux_amd64.zip", f.zip)
			_, err := f.mirror().Engine(t.Context(), name, "1.9.0", platform)
			f.Expect(problem.Is(err, problem.ChecksumMismatch)).To(BeTrue())

			f.config.EngineKeys = strings.ReplaceAll("\ufeff"+f.newSigner(packet.Config{}).public+f.signer.public, "\n", "\r\n")
			m := f.mirror()
			for range 2 {
				found, err := m.Engine(t.Context(), name, "1.9.0", platform)
				f.Expect(err).NotTo(HaveOccurred())
				f.Expect(io.ReadAll(found)).To(BeEquivalentTo(f.zip))
				f.Expect(found.Close()).To(Succeed())
			}
			f.Expect(f.asked(c.prefix + "linux_amd64.zip")).To(Equal(1))
			_, err = m.Engine(t.Context(), name, "1.9.1", platform)
			f.Expect(problem.From(err)).To(And(HaveField("Reason", problem.EngineUnavailable), HaveField("Transient", false)))
		})
	}
}

func TestThePinnedKeysAreTheMakers(t *testing.T) {
	g := NewWithT(t)
	for fingerprint, armored := range map[string]string{
		"C874011F0AB405110D02105534365D9472D7468F": hashiCorpKey,
		"E3E6E43D84CB852EADB0051D0C0AF313E5FD9F80": openTofuKey,
	} {
		keys, err := readKeys(armored)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(keys).NotTo(BeEmpty())
		for _, key := range keys {
			g.Expect(fmt.Sprintf("%X", key.PrimaryKey.Fingerprint)).To(Equal(fingerprint))
		}
	}
}
