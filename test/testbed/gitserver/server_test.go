package gitserver_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/loam-operator/loam/test/testbed/control"
	"github.com/loam-operator/loam/test/testbed/gitserver"
	"github.com/loam-operator/loam/test/testbed/journal"
	"github.com/loam-operator/loam/test/tools"
)

// forge serves the repository infra, which holds main.tf and the LFS file big.bin.
type forge struct {
	*WithT
	t       *testing.T
	home    string
	journal *journal.Journal
	urls    map[string]string
}

func newForge(t *testing.T) *forge {
	t.Parallel()
	f := &forge{WithT: NewWithT(t), t: t, home: t.TempDir(), journal: journal.New()}
	server := &gitserver.Server{Dir: filepath.Join(f.home, "served"), Journal: f.journal}
	anonymous, private := httptest.NewServer(server.Anonymous()), httptest.NewTLSServer(server.Private("demo", "secret"))
	t.Cleanup(anonymous.Close)
	t.Cleanup(private.Close)
	server.LFSURL = anonymous.URL
	f.write("ca.crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: private.Certificate().Raw}))

	tools.System(t, "git-lfs")
	tools.System(t, "ssh")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { listener.Close() })
	hostKey, userKey := f.newKey("host-key"), f.newKey("key")
	f.write("known_hosts", []byte(knownhosts.Line([]string{listener.Addr().String()}, hostKey.PublicKey())))
	go func() { _ = server.ServeSSH(listener, hostKey, userKey.PublicKey()) }()

	f.urls = map[string]string{
		"http":  anonymous.URL,
		"https": strings.Replace(private.URL, "//", "//demo:secret@", 1),
		"ssh":   "ssh://git@" + listener.Addr().String(),
	}
	f.must(`git config --global user.name Test; git config --global user.email test@example.com; git lfs install
		git init -q --bare -b main served/infra.git; git init -q -b main work; cd work
		git lfs track '*.bin'; echo large >big.bin; echo code >main.tf
		git add .; git commit -qm first; git push -q "file://$HOME/served/infra.git" main`)
	return f
}

func (f *forge) write(name string, content []byte) {
	f.Expect(os.WriteFile(filepath.Join(f.home, name), content, 0o600)).To(Succeed())
}

func (f *forge) newKey(name string) ssh.Signer {
	_, key, _ := ed25519.GenerateKey(rand.Reader)
	block, err := ssh.MarshalPrivateKey(key, "")
	f.Expect(err).NotTo(HaveOccurred())
	f.write(name, pem.EncodeToMemory(block))
	signer, err := ssh.NewSignerFromKey(key)
	f.Expect(err).NotTo(HaveOccurred())
	return signer
}

func (f *forge) shell(script string) (string, error) {
	command := exec.CommandContext(f.t.Context(), "sh", "-ec", script)
	command.Dir = f.home
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + f.home, "GIT_TERMINAL_PROMPT=0", "GIT_SSL_CAINFO=" + f.home + "/ca.crt",
		fmt.Sprintf("GIT_SSH_COMMAND=ssh -F none -o BatchMode=yes -o IdentitiesOnly=yes -i %[1]s/key -o UserKnownHostsFile=%[1]s/known_hosts",
			f.home),
	}
	output, err := command.CombinedOutput()
	return string(output), err
}

func (f *forge) must(script string) string {
	f.t.Helper()
	output, err := f.shell(script)
	f.Expect(err).NotTo(HaveOccurred(), output)
	return output
}

func (f *forge) refused(script string) string {
	f.t.Helper()
	output, err := f.shell(script)
	f.Expect(err).To(HaveOccurred(), output)
	return output
}

func TestEveryProtocolClonesPushesAndFails(t *testing.T) {
	for _, protocol := range []string{"http", "https", "ssh"} {
		t.Run(protocol, func(t *testing.T) {
			f := newForge(t)
			url := f.urls[protocol] + "/infra.git"
			f.must("git clone -q --filter=blob:none " + url + " clone")
			f.Expect(f.must("cat clone/main.tf clone/big.bin clone/.git/objects/pack/*.promisor")).To(HavePrefix("code\nlarge\n"))

			// More than git's buffer of 1 MiB makes the push chunked.
			f.must("cd clone; head -c 3000000 /dev/urandom >noise; git add .; git commit -qm second; git push -q --no-verify")
			f.must("git init -q empty; git -C empty fetch -q --depth 1 " + strings.TrimSuffix(url, ".git") + " $(git -C clone rev-parse HEAD~1)")
			f.refused("git ls-remote " + f.urls[protocol] + "/missing.git")

			f.journal.AddFault(control.Fault{Service: control.Git, Repo: "infra", Status: http.StatusServiceUnavailable})
			f.Expect(f.refused("git ls-remote " + url)).To(ContainSubstring("a fault was injected"))
		})
	}
}

func TestWrongCredentialsAreRefused(t *testing.T) {
	f := newForge(t)
	f.Expect(f.refused("git ls-remote " + strings.Replace(f.urls["https"], "secret", "guess", 1) + "/infra.git")).
		To(ContainSubstring("Authentication failed"))
	f.newKey("key")
	f.Expect(f.refused("git ls-remote " + f.urls["ssh"] + "/infra.git")).To(ContainSubstring("Permission denied"))
}

func TestCredentialsSentToAnAnonymousHostAreRecorded(t *testing.T) {
	f := newForge(t)
	url := f.urls["http"] + "/infra.git"
	f.must("git ls-remote " + url)
	f.Expect(f.journal.Git.List()).To(HaveEach(And(
		HaveField("Repo", "infra"), HaveField("Status", http.StatusOK), HaveField("HadAuth", false),
		HaveField("Host", strings.TrimPrefix(f.urls["http"], "http://")))))
	f.must("git -c 'http.extraHeader=Authorization: Bearer leaked' ls-remote " + url)
	f.Expect(f.journal.Git.List()).To(ContainElement(HaveField("HadAuth", true)))
}
