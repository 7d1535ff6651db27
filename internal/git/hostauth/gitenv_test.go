package hostauth

import (
	"encoding/pem"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
)

// recorder demands a password, or redirects, and notes each request's Authorization header.
type recorder struct {
	*httptest.Server
	mu      sync.Mutex
	headers []string
}

func record(t *testing.T, start func(http.Handler) *httptest.Server, redirect string) *recorder {
	r := &recorder{}
	r.Server = start(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.headers = append(r.headers, request.Header.Get("Authorization"))
		if redirect != "" {
			http.Redirect(w, request, redirect+request.RequestURI, http.StatusFound)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *recorder) credential(token string) protocol.HostCredential {
	cred := protocol.HostCredential{Host: r.Listener.Addr().String(), BearerToken: token}
	if r.TLS != nil {
		cred.CA = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw}))
	}
	return cred
}

func TestEachCredentialReachesOnlyItsOwnHost(t *testing.T) {
	g := NewWithT(t)
	own, public, stranger := record(t, httptest.NewTLSServer, ""), record(t, httptest.NewTLSServer, ""), record(t, httptest.NewTLSServer, "")
	plain, target := record(t, httptest.NewServer, ""), record(t, httptest.NewTLSServer, "")
	moved := record(t, httptest.NewTLSServer, target.URL)
	dir := filepath.Join(t.TempDir(), "with space")
	env, err := GitEnv(dir, []protocol.HostCredential{
		own.credential(`canary"#\`), own.credential("second"), public.credential(""), plain.credential("canary"), moved.credential("canary"),
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(strings.Join(env, " ")).NotTo(ContainSubstring("canary"))
	list := func(url string) string {
		cmd := exec.CommandContext(t.Context(), "git", "ls-remote", url+"/r.git")
		cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH")}, env...)
		output, err := cmd.CombinedOutput()
		g.Expect(err).To(HaveOccurred())
		return string(output)
	}
	for _, r := range []*recorder{own, public, plain, moved} {
		list(r.URL)
	}
	g.Expect(own.headers).To(Equal([]string{`Bearer canary"#\`}))
	g.Expect(public.headers).To(HaveEach(""))
	g.Expect(plain.headers).To(HaveEach(""))
	g.Expect(moved.headers).To(HaveLen(1))
	g.Expect(target.headers).To(BeEmpty())
	g.Expect(list(stranger.URL)).To(ContainSubstring("certificate"), "all these servers have one certificate, trusted by host")
	g.Expect(list("file://" + dir)).To(ContainSubstring("not allowed"))

	files, err := os.ReadDir(dir)
	g.Expect(err).NotTo(HaveOccurred())
	for _, file := range files {
		g.Expect(file.Info()).To(HaveField("Mode()", fs.FileMode(0o600)))
	}
}

func TestGitEnvRefusesWhatWouldNotStayText(t *testing.T) {
	for _, cred := range []protocol.HostCredential{{Host: "*.example"}, {Host: "h/../x"}, {Host: ""}, {Host: "h", BearerToken: "a\nb"}} {
		NewWithT(t).Expect(GitEnv(t.TempDir(), []protocol.HostCredential{cred})).Error().To(HaveOccurred())
	}
}
