package runner

import (
	"archive/zip"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
	"github.com/loam-operator/loam/internal/runner/selfsigned"
)

// systemCertificates are the folders that Go reads when SSL_CERT_DIR is not set.
const systemCertificates = "/etc/ssl/certs:/etc/pki/tls/certs"

// stubMirror is a provider network mirror that lists the real versions and serves empty packages. Init selects versions as
// it always does, and has nothing to download, unpack or hash.
type stubMirror struct {
	gateway *gateway
	pinned  engine.LockFile
	url     string
	// env makes init trust the mirror.
	env map[string]string

	mu       sync.Mutex
	declined []string
	refused  error
}

func (j *job) serveStubMirror(pinned engine.LockFile) (*stubMirror, error) {
	trusted := j.checkout.private("mirror")
	certificate, err := selfsigned.New()
	if err != nil {
		return nil, err
	}
	err = errors.Join(os.MkdirAll(trusted, 0o700), os.WriteFile(filepath.Join(trusted, "mirror.pem"), selfsigned.PEM(certificate), 0o600))
	if err != nil {
		return nil, err
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12})
	if err != nil {
		return nil, err
	}
	mirror := &stubMirror{
		gateway: j.gateway, pinned: pinned, url: "https://" + listener.Addr().String() + "/",
		env: map[string]string{"SSL_CERT_DIR": trusted + ":" + cmp.Or(j.env["SSL_CERT_DIR"], systemCertificates)},
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{host}/{namespace}/{type}/index.json", mirror.serveVersions)
	routes.HandleFunc("GET /{host}/{namespace}/{type}/package.zip", serveEmptyPackage)
	routes.HandleFunc("GET /{host}/{namespace}/{type}/{version}", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, map[string]map[string]map[string]string{"archives": {platform: {"url": "package.zip"}}})
	})
	j.serve(listener, routes)
	return mirror, nil
}

func (s *stubMirror) serveVersions(w http.ResponseWriter, r *http.Request) {
	address := strings.TrimPrefix(path.Dir(r.URL.Path), "/")
	var known *protocol.ProviderVersions
	var err error
	if selection, locked := s.pinned[address]; locked {
		known = &protocol.ProviderVersions{Versions: []string{selection.Version}}
	} else {
		err = s.gateway.get(r.Context(), protocol.ProviderVersionsRoute+path.Join(address, platform), into(&known))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil:
		if r.Context().Err() == nil {
			s.refused = err
		}
		w.WriteHeader(http.StatusFailedDependency)
	case known == nil:
		s.declined = append(s.declined, address)
		w.WriteHeader(http.StatusNotFound)
	default:
		versions := map[string]struct{}{}
		for _, version := range known.Versions {
			versions[version] = struct{}{}
		}
		answer(w, map[string]map[string]struct{}{"versions": versions})
	}
}

// takeFailures returns and clears the providers that the manager has declined to mirror, and its last error.
func (s *stubMirror) takeFailures() (declined []string, refused error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	declined, refused = s.declined, s.refused
	s.declined, s.refused = nil, nil
	return declined, refused
}

func answer[T any](w http.ResponseWriter, document T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(document) // The engine notices a broken answer.
}

func serveEmptyPackage(w http.ResponseWriter, r *http.Request) {
	packed := zip.NewWriter(w)
	// The engine notices a broken answer.
	_, _ = packed.Create("terraform-provider-" + r.PathValue("type"))
	_ = packed.Close()
}
