package gateway

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/manager/providers"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestTheMirrorAnswersOrEndsTheRun(t *testing.T) {
	f := newFixture(t)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/listed.invalid/acme/thing/index.json" {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, `{"versions":{"1.0.0":{}}}`)
	}))
	defer upstream.Close()
	base, err := url.Parse(upstream.URL)
	f.Expect(err).NotTo(HaveOccurred())
	f.gateway.Packages, err = providers.New(providers.Config{
		Dir: t.TempDir(), Registries: map[string]*url.URL{"listed.invalid": base}, NetworkMirror: base, TerraformReleases: base,
		OpenTofuReleases: base,
	})
	f.Expect(err).NotTo(HaveOccurred())
	token := f.ownToken()
	get := func(route string) *httptest.ResponseRecorder { return f.call(token, http.MethodGet, route, "") }

	f.Expect(get(protocol.ProviderVersionsRoute + "listed.invalid/acme/thing/linux_amd64").Body).To(MatchJSON(`{"versions":["1.0.0"]}`))
	f.Expect(get(protocol.ProviderZipRoute + "other.invalid/acme/thing/1.0.0/linux_amd64").Code).To(Equal(http.StatusNoContent))
	f.Expect(get(protocol.EngineRoute + "terraform/latest/linux_amd64").Body).To(ContainSubstring("EngineUnavailable"))
	outage := get(protocol.ProviderHashesRoute + "listed.invalid/acme/thing/1.0.0/linux_amd64")
	f.Expect(outage.Code).To(Equal(http.StatusUnprocessableEntity))
	f.Expect(outage.Body).To(ContainSubstring(`"transient":true`))
}
