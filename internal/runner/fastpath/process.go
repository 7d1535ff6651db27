package fastpath

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/loam-operator/loam/internal/runner/selfsigned"
)

const (
	// startTimeout is the engines' own.
	startTimeout = time.Minute
	// drainTimeout ends the wait for a dead provider's stderr, which a child of it may hold open.
	drainTimeout = time.Second
)

// certificate is the proxy's, toward both the engine and the providers.
var certificate = sync.OnceValues(selfsigned.New)

// process is a real provider.
type process struct {
	launch Launch
	phase  int64
	stderr stderrRelay
	// running ends when the process is to be killed.
	running context.Context
	kill    context.CancelFunc

	// ready is closed once the fields below are set.
	ready    chan struct{}
	err      error
	pid      int
	protocol string
	conn     *grpc.ClientConn

	// exited is closed once the process has ended, and its stderr is relayed.
	exited chan struct{}
}

func newProcess(ctx context.Context, launch Launch) *process {
	p := &process{launch: launch, ready: make(chan struct{}), exited: make(chan struct{})}
	p.running, p.kill = context.WithCancel(ctx)
	return p
}

func (p *process) alive() bool { return p.running.Err() == nil }

// run returns when the process has ended. With describe, it first makes the schema call that some providers depend on.
func (p *process) run(describe bool) {
	defer close(p.exited)
	defer p.kill()
	cmd := exec.CommandContext(p.running, p.launch.Program)
	p.err = p.connect(cmd)
	if p.err == nil {
		defer p.conn.Close()
	}
	if p.err == nil && describe {
		_, p.err = p.askSchema(p.running)
	}
	if p.err != nil {
		p.kill()
	}
	close(p.ready)
	_ = cmd.Wait() // Whoever uses the process learns of its end from their calls.
}

func (p *process) await(ctx context.Context) error {
	select {
	case <-p.ready:
		return p.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// connect starts the program, and reads its handshake.
func (p *process) connect(cmd *exec.Cmd) error {
	own, err := certificate()
	if err != nil {
		return err
	}
	cmd.Dir = p.launch.Dir
	handshake := []string{magicCookie, protocolVersions, clientCertPrefix + string(selfsigned.PEM(own))}
	cmd.Env = slices.Concat(p.launch.ownEnv(), p.launch.quietEnv(), portRange, handshake)
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = drainTimeout
	// The runner's reaper of orphans leaves the leader of a process group alone.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.pid = cmd.Process.Pid
	defer time.AfterFunc(startTimeout, p.kill).Stop()
	defer context.AfterFunc(p.running, func() { _ = stdout.Close() })()
	lines := bufio.NewScanner(stdout)
	if !lines.Scan() {
		return errors.New("it made no plugin handshake")
	}
	go func() { _, _ = io.Copy(io.Discard, stdout) }()
	return p.dial(lines.Text(), own)
}

// dial follows a handshake: CORE VERSION|PROTOCOL|NETWORK|ADDRESS|grpc|CERTIFICATE.
func (p *process) dial(handshake string, own tls.Certificate) error {
	fields := strings.Split(strings.TrimSpace(handshake), "|")
	known := len(fields) >= 6 && fields[0] == "1" && schemaMethods[fields[1]] != "" && fields[4] == "grpc"
	if !known {
		return errors.New("its handshake is not that of plugin protocol 5 or 6")
	}
	p.protocol = fields[1]
	network, address := fields[2], fields[3]
	encoded, _ := base64.RawStdEncoding.DecodeString(fields[5]) // What does not decode does not parse.
	theirs, err := x509.ParseCertificate(encoded)
	if err != nil {
		return fmt.Errorf("its handshake has no certificate: %w", err)
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(theirs)
	config := &tls.Config{Certificates: []tls.Certificate{own}, RootCAs: trusted, MinVersion: tls.VersionTLS12}
	p.conn, err = grpc.NewClient("passthrough:///localhost",
		grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, address)
		}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
	)
	if err == nil {
		p.conn.Connect()
	}
	return err
}
