package providers

import (
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/loam-operator/loam/test/testbed/journal"
	testbed "github.com/loam-operator/loam/test/testbed/registry"
)

func TestTheDemosRegistryIsMirrored(t *testing.T) {
	g, files := NewWithT(t), t.TempDir()
	for _, name := range []string{"acme/thing/1.0.0/linux_amd64/terraform-provider-thing", "terraform/1.9.0/terraform", "tofu/1.9.0/tofu"} {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(files, name)), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(files, name), []byte(name), 0o600)).To(Succeed())
	}
	key, err := testbed.LoadKey(filepath.Join(t.TempDir(), "key"))
	g.Expect(err).NotTo(HaveOccurred())
	public, err := testbed.PublicKey(key)
	g.Expect(err).NotTo(HaveOccurred())
	upstream := &testbed.Server{
		Providers: files, Engines: files, Published: t.TempDir(), Zips: t.TempDir(), Key: key, Journal: &journal.Journal{},
	}
	server := httptest.NewServer(upstream.Handler())
	defer server.Close()
	base, err := url.Parse(server.URL + "/")
	g.Expect(err).NotTo(HaveOccurred())
	m, err := New(Config{
		Dir: t.TempDir(), MaxBytes: 1 << 20, Registries: map[string]*url.URL{TerraformRegistry: base},
		TerraformReleases: base, OpenTofuReleases: base, EngineKeys: string(public),
	})
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(m.Versions(t.Context(), address, platform)).To(ConsistOf("1.0.0"))
	found, err := m.Provider(t.Context(), thing)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(found.Close()).To(Succeed())
	g.Expect(dirhash.HashDir(filepath.Join(files, "acme/thing/1.0.0/linux_amd64"), "", dirhash.Hash1)).To(Equal(found.Hashes.Content))
	for _, engine := range []string{"terraform", "opentofu"} {
		found, err := m.Engine(t.Context(), engine, "1.9.0", platform)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(found.Close()).To(Succeed())
	}
}
