package nodecache

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/selfsigned"
	"github.com/loam-operator/loam/test/tools"
)

const providerName = "terraform-provider-null"

// TestMain lets the agent start the test binary as its sandbox.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == SandboxCommand {
		os.Exit(RunSandbox(os.Args[2:]))
	}
	SetDefaultEventuallyTimeout(time.Minute)
	os.Exit(m.Run())
}

// testUser is 0 where this process cannot become another user, as in a user namespace that maps only root.
func testUser() int {
	mapped, _ := os.ReadFile("/proc/self/uid_map")
	if os.Getuid() != 0 || !strings.Contains(string(mapped), "4294967295") {
		return 0
	}
	return 60601
}

// openFolder is one that the provider's user can reach and write.
func openFolder(t *testing.T) string {
	dir, err := os.MkdirTemp("", "open")
	g := NewWithT(t)
	g.Expect(errors.Join(err, os.Chmod(dir, 0o777))).To(Succeed())
	t.Cleanup(func() { g.Expect(os.RemoveAll(dir)).To(Succeed()) })
	return dir
}

// newSandbox allows the memory that the race detector maps.
func newSandbox(t *testing.T) *Sandbox {
	return &Sandbox{Dir: openFolder(t), User: testUser(), Timeout: time.Minute, MaxMemory: 1 << 46}
}

// describingNode serves provider as every package.
func describingNode(t *testing.T, provider string) *node {
	return newNodeWith(t, providerName, provider, &Agent{MaxBytes: 1 << 30, Sandbox: newSandbox(t)})
}

func randomProvider(t *testing.T) string {
	g := NewWithT(t)
	programs, err := filepath.Glob(tools.Providers(t) + "/registry.terraform.io/hashicorp/random/*/linux_" + runtime.GOARCH + "/terraform-*")
	g.Expect(programs, err).NotTo(BeEmpty())
	content, err := os.ReadFile(programs[0])
	g.Expect(err).NotTo(HaveOccurred())
	return string(content)
}

// standIn is a provider that runs script, and adds what that prints to the file report.
func standIn(t *testing.T, script string) (provider string, report func() string) {
	file := filepath.Join(openFolder(t), "report")
	return fmt.Sprintf("#!/bin/sh\nexec 3>&1 >>%s 2>&1\n%s\n", file, script), func() string {
		content, _ := os.ReadFile(file)
		return string(content)
	}
}

func (n *node) schema(p protocol.ProviderPackage) string {
	file, _ := Schema(n.dir, p)
	return file
}

func TestASchemaIsMadeOnceCountedAndAddedToAnEntryThatLacksIt(t *testing.T) {
	provider := randomProvider(t)
	n, p := describingNode(t, provider), null("1.0.0")
	n.Expect(n.request(p)).To(Succeed())
	made, err := os.Stat(n.schema(p))
	n.Expect(err).NotTo(HaveOccurred())
	n.Expect(made.Mode()).To(BeEquivalentTo(0o644))
	n.Expect(made.Size()).To(BeNumerically(">", 1000))
	_, used, err := n.agent.disk.inventory()
	n.Expect(used, err).To(Equal(int64(len(provider)) + made.Size()))
	n.Expect(n.request(p)).To(Succeed())
	n.Expect(os.Stat(n.schema(p))).To(HaveField("ModTime()", made.ModTime()))

	// This is the entry as the release wrote it.
	n.Expect(os.Remove(n.schema(p))).To(Succeed())
	n.Expect(Request(t.Context(), n.dir, p, "team/app-1", "stale")).To(HaveField("Reason", problem.Cancelled))
	n.Expect(n.schema(p)).To(BeEmpty())
	n.Expect(n.request(p)).To(Succeed())
	n.Expect(n.schema(p)).To(BeARegularFile())
	n.Expect(n.downloads.Load()).To(BeEquivalentTo(1))

	n.Expect((&Agent{disk: disk{dir: n.dir}}).prepareSchemas()).To(Succeed())
	n.Expect(n.schema(p)).To(BeEmpty(), "an agent without a sandbox shares no schema")
}

func TestAProviderThatFailsIsCachedAndTriedAgainOnlyMuchLater(t *testing.T) {
	provider, report := standIn(t, "echo started")
	n, p := describingNode(t, provider), null("1.0.0")
	n.Expect(n.request(p)).To(Succeed())
	n.Expect(n.request(p)).To(Succeed())
	_, _, cached := Lookup(n.dir, p)
	n.Expect(cached).To(BeTrue())
	n.Expect(n.schema(p)).To(BeEmpty())
	n.Expect(report()).To(Equal("started\n"))

	n.Expect(os.Chtimes(filepath.Join(entryOf(n.dir, p), attemptName), time.Time{}, time.Now().Add(-2*retryAfter))).To(Succeed())
	n.Expect(n.request(p)).To(Succeed())
	n.Expect(report()).To(Equal("started\nstarted\n"))
}

func TestProvidersRunOneAtATimeAndLeaveNothing(t *testing.T) {
	provider, report := standIn(t, `
ls -A
mkdir -p locked/inner && touch locked/inner/file && chmod 0 locked/inner locked
setsid sh -c 'sleep 600 & echo $!' 3>&-`)
	n := describingNode(t, provider)
	var callers errgroup.Group
	for i := range 4 {
		callers.Go(func() error { return n.request(null(fmt.Sprint(i))) })
	}
	n.Expect(callers.Wait()).To(Succeed())
	n.Expect(report()).To(MatchRegexp(`^(\d+\n){4}$`))
	for pid := range strings.FieldsSeq(report()) {
		n.Expect("/proc/" + pid).NotTo(BeADirectory())
	}
	n.Expect(os.ReadDir(n.agent.Sandbox.Dir)).To(BeEmpty())
}

func TestAProviderIsConfined(t *testing.T) {
	t.Setenv("AGENTS_OWN", "value")
	provider, report := standIn(t, fmt.Sprintf(`
env
cat /proc/self/status
echo "score $(cat /proc/self/oom_score_adj), data $(ulimit -d)"
touch "$(dirname "$0")/../schema" || echo cannot write the cache
true </proc/%[1]d/mem || echo cannot read the agent
kill -0 %[1]d || echo cannot signal the agent`, os.Getpid()))
	n := describingNode(t, provider)
	n.Expect(n.request(null("1.0.0"))).To(Succeed())
	n.Expect(report()).NotTo(ContainSubstring("AGENTS_OWN"))
	want := []string{"NoNewPrivs:\t1", fmt.Sprintf("score 1000, data %d", n.agent.Sandbox.MaxMemory>>10)}
	if testUser() != 0 {
		want = append(want, "Uid:\t60601\t60601\t60601\t60601", "Gid:\t60601\t60601\t60601\t60601", "CapPrm:\t0000000000000000",
			"cannot write the cache", "cannot read the agent", "cannot signal the agent")
	}
	n.Expect(strings.Split(report(), "\n")).To(ContainElements(want))
}

func TestAProviderCannotLeadTheClientToASocketOfTheAgentsUser(t *testing.T) {
	socket := filepath.Join(openFolder(t), "private.sock")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	g := NewWithT(t)
	g.Expect(errors.Join(err, os.Chmod(socket, 0o600))).To(Succeed())
	var callers errgroup.Group
	callers.Go(func() error {
		for called := error(nil); ; called = errors.New("the socket was called") {
			connection, err := listener.Accept()
			if err != nil {
				return called
			}
			_ = connection.Close()
		}
	})
	certificate, err := selfsigned.New()
	g.Expect(err).NotTo(HaveOccurred())
	handshake := "1|5|unix|$TMPDIR/link|grpc|" + base64.RawStdEncoding.EncodeToString(certificate.Certificate[0])
	provider, _ := standIn(t, fmt.Sprintf(`ln -s %s link && echo "%s" >&3 && sleep 600`, socket, handshake))
	n := describingNode(t, provider)
	g.Expect(n.request(null("1.0.0"))).To(Succeed())
	g.Expect(n.schema(null("1.0.0"))).To(BeEmpty())
	g.Expect(listener.Close()).To(Succeed())
	g.Expect(callers.Wait() != nil).To(Equal(testUser() == 0), "only a client that keeps the agent's user gets through")
}

func TestAProviderThatHangsIsEnded(t *testing.T) {
	g, sandbox := NewWithT(t), newSandbox(t)
	provider, report := standIn(t, `trap "" TERM INT; echo $$; exec sleep 600`)
	file := filepath.Join(openFolder(t), providerName)
	g.Expect(os.WriteFile(file, []byte(provider), 0o755)).To(Succeed())
	ctx, cancel := context.WithCancel(t.Context())
	var call errgroup.Group
	call.Go(func() error { return sandbox.describe(ctx, file, new(strings.Builder)) })
	g.Eventually(report).ShouldNot(BeEmpty())
	cancel()
	g.Expect(call.Wait()).To(MatchError(context.Canceled))
	g.Expect("/proc/" + strings.TrimSpace(report())).NotTo(BeADirectory())

	sandbox.Timeout = 100 * time.Millisecond
	g.Expect(sandbox.describe(t.Context(), file, new(strings.Builder))).To(MatchError(ContainSubstring("took more than")))
}

func TestACallerTooManyIsHungUpOn(t *testing.T) {
	n := newNode(t)
	n.Expect(n.request(null("1.0.0"))).To(Succeed())
	n.Eventually(n.agent.connections.Load).Should(BeZero())
	n.agent.connections.Add(maxConnections)
	status, err := ask(t.Context(), n.dir, nil)
	n.Expect(status).To(BeZero())
	n.Expect(err).To(MatchError(ContainSubstring("does not answer")))
	n.Eventually(n.agent.connections.Load).Should(BeEquivalentTo(maxConnections))
}
