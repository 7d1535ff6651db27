package nodecache

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const program = "ten bytes."

func zipOf(g Gomega, name, program string, mode fs.FileMode) ([]byte, protocol.ProviderHashes) {
	var content bytes.Buffer
	writer, header := zip.NewWriter(&content), &zip.FileHeader{Name: name, Method: zip.Store}
	header.SetMode(mode)
	member, err := writer.CreateHeader(header)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(member.Write([]byte(program))).To(Equal(len(program)))
	g.Expect(writer.Close()).To(Succeed())
	return content.Bytes(), protocol.ProviderHashes{Zip: fmt.Sprintf("zh:%x", sha256.Sum256(content.Bytes())), Content: "h1:content"}
}

func null(version string) protocol.ProviderPackage {
	return protocol.ProviderPackage{Address: "registry.test/team/null", Version: version, Platform: "linux_amd64"}
}

// node is an agent and its gateway.
type node struct {
	Gomega
	t                  *testing.T
	dir                string
	agent              *Agent
	hashes             protocol.ProviderHashes
	downloads, outages atomic.Int32
	corrupt            atomic.Bool
}

// newNode has room for two packages.
func newNode(t *testing.T) *node {
	return newNodeWith(t, "provider", program, &Agent{MaxBytes: 2 * int64(len(program))})
}

func newNodeWith(t *testing.T, name, program string, agent *Agent) *node {
	dir, err := os.MkdirTemp("", "node") // A test's own folder is too long a name for a socket.
	n := &node{Gomega: NewWithT(t), t: t, dir: dir, agent: agent}
	n.Expect(err).NotTo(HaveOccurred())
	n.Expect(os.Chmod(dir, 0o755)).To(Succeed())
	content, hashes := zipOf(n, name, program, 0o644)
	n.hashes = hashes
	gateway := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { n.serve(w, r, content) }))
	agent.Dir = dir
	agent.GatewayURL = gateway.URL
	agent.CAFile = filepath.Join(t.TempDir(), "ca.crt")
	n.Expect(os.WriteFile(agent.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: gateway.Certificate().Raw}),
		0o600)).To(Succeed())
	ended := make(chan error)
	go func() { ended <- agent.Serve(t.Context()) }()
	t.Cleanup(func() {
		n.Expect(<-ended).To(Succeed())
		gateway.Close()
		n.Expect(os.RemoveAll(dir)).To(Succeed())
	})
	return n
}

func (n *node) serve(w http.ResponseWriter, r *http.Request, content []byte) {
	switch {
	case n.outages.Add(-1) >= 0:
		w.WriteHeader(http.StatusServiceUnavailable)
	case r.Header.Get("Authorization") != "Bearer token":
		w.WriteHeader(http.StatusGone)
		_ = json.NewEncoder(w).Encode(problem.New(problem.Cancelled, "the run has ended"))
	case strings.HasPrefix(r.URL.Path, protocol.RunPath("team/app-1")+protocol.ProviderHashesRoute):
		_ = json.NewEncoder(w).Encode(n.hashes)
	case n.corrupt.Load():
		_, _ = w.Write(content[1:])
	default:
		n.downloads.Add(1)
		_, _ = w.Write(content)
	}
}

func (n *node) request(p protocol.ProviderPackage) error {
	return Request(n.t.Context(), n.dir, p, "team/app-1", "token\n")
}

func (n *node) rewrite(p protocol.ProviderPackage, change func(*manifest)) {
	listed, _ := readManifest(entryOf(n.dir, p))
	change(&listed)
	content, err := json.Marshal(listed)
	n.Expect(err).NotTo(HaveOccurred())
	n.Expect(os.WriteFile(filepath.Join(entryOf(n.dir, p), manifestName), content, 0o644)).To(Succeed())
}

func TestManyCallersShareOneDownloadThroughAnOutage(t *testing.T) {
	n := newNode(t)
	n.outages.Store(3)
	var callers errgroup.Group
	for range 20 {
		callers.Go(func() error { return n.request(null("1.0.0")) })
	}
	n.Expect(callers.Wait()).To(Succeed())
	n.Expect(n.downloads.Load()).To(BeEquivalentTo(1))
	unpacked, hashes, _ := Lookup(n.dir, null("1.0.0"))
	n.Expect(hashes).To(Equal(n.hashes))
	n.Expect(os.ReadFile(filepath.Join(unpacked, "provider"))).To(BeEquivalentTo(program))
}

func TestARefusalOrACorruptZipLeavesNothingBehind(t *testing.T) {
	n := newNode(t)
	n.Expect(Request(t.Context(), n.dir, null("1.0.0"), "team/app-1", "stale")).To(Equal(problem.New(problem.Cancelled, "the run has ended")))
	n.corrupt.Store(true)
	n.Expect(n.request(null("1.0.0"))).To(HaveField("Reason", problem.ChecksumMismatch))
	n.Expect(filepath.Glob(n.dir + "/*/*")).To(BeEmpty())
	n.corrupt.Store(false)
	n.Expect(n.request(null("1.0.0"))).To(Succeed())
}

func TestBadNamesAreRefusedBeforeTheGatewayIsAsked(t *testing.T) {
	n := newNode(t)
	for _, p := range []protocol.ProviderPackage{{}, null(".."), null("1/2"), null("1?x"),
		{Address: "../team/null", Version: "1", Platform: "linux_amd64"}} {
		n.Expect(n.request(p)).To(MatchError(ContainSubstring("needs a provider's address")), "%+v", p)
	}
	n.Expect(Request(t.Context(), n.dir, null("1.0.0"), "team/../app", "token")).To(MatchError(ContainSubstring("a run and its token")))
	n.Expect(n.outages.Load()).To(BeZero())
}

func TestOnlyWhatNoRunHoldsIsEvicted(t *testing.T) {
	n := newNode(t)
	held, idle, next := null("1.0.0"), null("2.0.0"), null("3.0.0")
	n.Expect(n.request(held)).To(Succeed())
	n.Expect(n.request(idle)).To(Succeed())
	n.Expect(n.request(next)).To(MatchError(ContainSubstring("--max-gib")), "new entries are about to be used")

	for _, p := range []protocol.ProviderPackage{held, idle} {
		n.rewrite(p, func(m *manifest) { m.Added = m.Added.Add(-time.Hour) })
	}
	unpacked, _, _ := Lookup(n.dir, held)
	n.Expect(n.request(next)).To(Succeed())
	n.Expect(unpacked).To(BeADirectory())
	n.Expect(entryOf(n.dir, idle)).NotTo(BeADirectory())
}

func TestAnEntryOfAnotherFormatIsReplaced(t *testing.T) {
	n := newNode(t)
	n.Expect(n.request(null("1.0.0"))).To(Succeed())
	n.rewrite(null("1.0.0"), func(m *manifest) { m.Version++ })
	_, _, found := Lookup(n.dir, null("1.0.0"))
	n.Expect(found).To(BeFalse())
	n.Expect(n.request(null("1.0.0"))).To(Succeed())
	n.Expect(n.downloads.Load()).To(BeEquivalentTo(2))
}

func TestAMissingAgentIsATransientProblem(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	NewWithT(t).Expect(Request(ctx, t.TempDir(), null("1.0.0"), "team/app-1", "token")).To(
		And(HaveField("Transient", true), MatchError(ContainSubstring("DaemonSet"))))
}

func TestUnpackRefusesLinksAndNamesOutsideThePackage(t *testing.T) {
	g := NewWithT(t)
	for name, mode := range map[string]fs.FileMode{"../beside": 0o755, "link": fs.ModeSymlink} {
		dir := t.TempDir()
		content, hashes := zipOf(g, name, program, mode)
		g.Expect(os.WriteFile(dir+"/p.zip", content, 0o600)).To(Succeed())
		g.Expect(Unpack(dir+"/p.zip", dir+"/out", hashes)).To(MatchError(ContainSubstring("not a plain file")))
		g.Expect(os.ReadDir(dir)).To(HaveLen(1))
	}
}
