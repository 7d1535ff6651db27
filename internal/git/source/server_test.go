package source

import (
	"archive/tar"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const password = "canary-password"

// server is git http-backend behind TLS and a password, with an LFS store.
type server struct {
	Gomega
	*httptest.Server
	t        testing.TB
	dir      string
	requests atomic.Int32
	lfs      sync.Map
	// intercept answers first, and reports whether it did.
	intercept atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newServer(t testing.TB) *server {
	s := &server{Gomega: NewWithT(t), t: t, dir: t.TempDir()}
	s.Server = httptest.NewTLSServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) setIntercept(f func(http.ResponseWriter, *http.Request) bool) { s.intercept.Store(&f) }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	if f := s.intercept.Load(); f != nil && (*f)(w, r) {
		return
	}
	switch _, given, _ := r.BasicAuth(); {
	case given != password:
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		http.Error(w, "wrong password "+given, http.StatusUnauthorized)
	case strings.HasSuffix(r.URL.Path, "/objects/batch") || strings.HasPrefix(r.URL.Path, "/lfs/"):
		s.serveLFS(w, r)
	default:
		git, _ := exec.LookPath("git")
		env := []string{"GIT_PROJECT_ROOT=" + s.dir, "GIT_HTTP_EXPORT_ALL=1"}
		(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: env, Stderr: io.Discard}).ServeHTTP(w, r)
	}
}

func (s *server) serveLFS(w http.ResponseWriter, r *http.Request) {
	if content, found := s.lfs.Load(path.Base(r.URL.Path)); found {
		_, _ = fmt.Fprint(w, content)
		return
	}
	var question struct{ Objects []pointer }
	_ = json.NewDecoder(r.Body).Decode(&question)
	var answers []string
	for _, p := range question.Objects {
		answer := `"error": {"code": 404}`
		if _, found := s.lfs.Load(p.OID); found {
			answer = fmt.Sprintf(`"actions": {"download": {"href": "%s/lfs/%s?signature=canary"}}`, s.URL, p.OID)
		}
		answers = append(answers, fmt.Sprintf(`{"oid": %q, %s}`, p.OID, answer))
	}
	_, _ = fmt.Fprintf(w, `{"objects": [%s]}`, strings.Join(answers, ","))
}

// upload stores content in LFS, and returns the pointer that git-lfs would commit.
func (s *server) upload(content string) string {
	s.lfs.Store(oid(content), content)
	return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", oid(content), len(content))
}

func oid(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func (s *server) credential() protocol.HostCredential {
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	return protocol.HostCredential{Host: s.Listener.Addr().String(), Username: "u", Password: password, CA: string(ca)}
}

type repo struct {
	*server
	Remote
	gitDir string
}

func (s *server) repo(name string) *repo {
	r := &repo{server: s, gitDir: filepath.Join(s.dir, name+".git")}
	r.Remote = Remote{URL: s.URL + "/" + name + ".git", Credentials: []protocol.HostCredential{s.credential()}}
	s.Expect(os.MkdirAll(r.gitDir, 0o700)).To(Succeed())
	r.git("", "init", "--bare", "--template=", "--initial-branch=main")
	return r
}

func (r *repo) git(input string, args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_DIR=" + r.gitDir, "GIT_CONFIG_NOSYSTEM=1"}
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	r.Expect(err).NotTo(HaveOccurred(), string(output))
	return strings.TrimSpace(string(output))
}

// files maps paths to contents. A content may start with "exec:", "link:" or "commit:".
type files map[string]string

// commit makes branch a commit of just these files.
func (r *repo) commit(branch string, content files, parents ...string) string {
	var script strings.Builder
	fmt.Fprintf(&script, "commit refs/heads/%s\ncommitter t <t@example.com> 1700000000 +0000\ndata 0\n", branch)
	for _, parent := range parents {
		fmt.Fprintf(&script, "from %s\ndeleteall\n", parent)
	}
	for name, text := range content {
		kind, rest, _ := strings.Cut(text, ":")
		mode := map[string]string{"exec": "100755", "link": "120000", "commit": "160000"}[kind]
		if mode != "" {
			text = rest
		}
		if kind == "commit" {
			fmt.Fprintf(&script, "M %s %s %s\n", mode, text, name)
		} else {
			fmt.Fprintf(&script, "M %s inline %s\ndata %d\n%s\n", cmp.Or(mode, "100644"), name, len(text), text)
		}
	}
	r.git(script.String(), "fast-import", "--quiet", "--force")
	return r.git("", "rev-parse", "refs/heads/"+branch)
}

// reader is a Mirrors whose clock the test can put forward.
type reader struct {
	*Mirrors
	Gomega
	t     testing.TB
	ahead atomic.Int64
}

func newReader(t testing.TB) *reader {
	m := &reader{Mirrors: NewMirrors(t.TempDir()), Gomega: NewWithT(t), t: t}
	m.now = func() time.Time { return time.Now().Add(time.Duration(m.ahead.Load())) }
	t.Cleanup(m.stopWork)
	return m
}

func (m *reader) advance(d time.Duration) { m.ahead.Add(int64(d)) }

func (m *reader) latest(remote Remote, ref Ref) (Revision, error) {
	return m.Resolve(m.t.Context(), remote, ref, m.now())
}

func (m *reader) tree(remote Remote, commit string) tree.Tree {
	m.t.Helper()
	found, err := m.Tree(m.t.Context(), remote, commit)
	m.Expect(err).NotTo(HaveOccurred())
	return found
}

// unpack reads a bundle into the form that commit takes.
func (m *reader) unpack(remote Remote, commit string) (files, error) {
	bundle, err := m.Bundle(m.t.Context(), remote, commit)
	if err != nil {
		return nil, err
	}
	defer bundle.Close()
	plain, err := zstd.NewReader(bundle)
	m.Expect(err).NotTo(HaveOccurred())
	defer plain.Close()
	found, folders := files{}, map[string]bool{".": true}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		m.Expect(err).NotTo(HaveOccurred())
		content, err := io.ReadAll(archive)
		m.Expect(err).NotTo(HaveOccurred())
		m.Expect(folders[path.Dir(path.Clean(header.Name))]).To(BeTrue(), "a folder comes before its entries")
		switch {
		case header.Typeflag == tar.TypeXGlobalHeader:
		case header.Typeflag == tar.TypeDir:
			folders[path.Clean(header.Name)] = true
		case header.Typeflag == tar.TypeSymlink:
			found[header.Name] = "link:" + header.Linkname
		case header.Mode == 0o755:
			found[header.Name] = "exec:" + string(content)
		default:
			found[header.Name] = string(content)
		}
	}
}

func beProblem(reason problem.Reason, text string) types.GomegaMatcher {
	return And(HaveOccurred(), WithTransform(problem.From, And(
		HaveField("Message", And(ContainSubstring(text), Not(ContainSubstring("canary")))),
		HaveField("Reason", reason),
		HaveField("Transient", reason == problem.GitUnavailable),
	)))
}

func beAt(commit string) types.GomegaMatcher { return HaveField("Commit", commit) }

func beText(text string) types.GomegaMatcher { return BeEquivalentTo(text) }
