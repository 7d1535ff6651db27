package gateway

import (
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/manager/providers"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestTheMirrorAnswersOrEndsTheRun(t *testing.T) {
	f := newFixture(t)
	get := f.mirrorOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/listed.invalid/acme/thing/index.json" {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, `{"versions":{"1.0.0":{}}}`)
	})

	f.Expect(get(protocol.ProviderVersionsRoute + "listed.invalid/acme/thing/linux_amd64").Body).To(MatchJSON(`{"versions":["1.0.0"]}`))
	f.Expect(get(protocol.ProviderZipRoute + "other.invalid/acme/thing/1.0.0/linux_amd64").Code).To(Equal(http.StatusNoContent))
	f.Expect(get(protocol.EngineRoute + "terraform/latest/linux_amd64").Body).To(ContainSubstring("EngineUnavailable"))
	outage := get(protocol.ProviderHashesRoute + "listed.invalid/acme/thing/1.0.0/linux_amd64")
	f.Expect(outage.Code).To(Equal(http.StatusUnprocessableEntity))
	f.Expect(outage.Body).To(ContainSubstring(`"transient":true`))
}

func TestAProvidersStreamIsItsZipFile(t *testing.T) {
	f := newFixture(t)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	f.Expect(archive.Create("terraform-provider-thing")).NotTo(BeNil())
	f.Expect(archive.Close()).To(Succeed())
	get := f.mirrorOf(t, func(w http.ResponseWriter, r *http.Request) {
		if path.Ext(r.URL.Path) == ".zip" {
			_, _ = w.Write(packed.Bytes())
			return
		}
		_, _ = io.WriteString(w, `{"archives":{"linux_amd64":{"url":"thing.zip"}}}`)
	})

	answer := get(protocol.ProviderStreamRoute + "listed.invalid/acme/thing/1.0.0/linux_amd64")
	f.Expect(answer.Header().Get("Content-Length")).To(Equal(strconv.Itoa(answer.Body.Len())))
	stream, err := protocol.DecodeZipStream(answer.Body)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(io.ReadAll(stream.Whole)).To(Equal(packed.Bytes()))
}

// mirrorOf gives the gateway a mirror of one server, and returns a way to ask it as the run's pod.
func (f *fixture) mirrorOf(t *testing.T, serve http.HandlerFunc) (get func(route string) *httptest.ResponseRecorder) {
	upstream := httptest.NewServer(serve)
	t.Cleanup(upstream.Close)
	base, err := url.Parse(upstream.URL)
	f.Expect(err).NotTo(HaveOccurred())
	f.gateway.Packages, err = providers.New(providers.Config{
		Dir: t.TempDir(), Registries: map[string]*url.URL{"listed.invalid": base}, NetworkMirror: base, TerraformReleases: base,
		OpenTofuReleases: base,
	})
	f.Expect(err).NotTo(HaveOccurred())
	token := f.ownToken()
	return func(route string) *httptest.ResponseRecorder { return f.call(token, http.MethodGet, route, "") }
}
