package fastpath

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"io"
	"math"
	"net"
	"regexp"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"
)

const shutdownMethod = "/plugin.GRPCController/Shutdown"

var (
	// statelessMethod matches the calls that leave a process as it was. After any other, such as Configure, it serves nobody else.
	statelessMethod = regexp.MustCompile(`\.Provider/(Validate\w+Config|PrepareProviderConfig|GetFunctions|CallFunction|GetMetadata)$`)
	// listenerMethod matches the streams that an engine opens on every provider, whether or not it goes on to use it.
	listenerMethod = regexp.MustCompile(`^/plugin\.GRPC(Stdio|Broker)/`)
)

// session is the life of one shim, which to the engine is that of one provider process.
type session struct {
	provider *provider
	launch   Launch
	shim     net.Conn
	lifetime context.Context
	end      context.CancelFunc

	// taken is closed once process is set, which the first call that needs one does.
	taken     chan struct{}
	mu        sync.Mutex
	process   *process
	dedicated bool
}

func (p *provider) serveShim(shim net.Conn) {
	defer shim.Close()
	s := &session{provider: p, shim: shim, taken: make(chan struct{})}
	s.lifetime, s.end = context.WithCancel(p.lifetime)
	defer s.end()
	defer context.AfterFunc(p.lifetime, func() { _ = shim.Close() })()
	server, err := s.listen()
	if err != nil {
		fmt.Fprintln(shim, "Loam cannot serve this provider:", err) // The engine quotes what it gets in place of a handshake.
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, shim) // It returns when the shim is killed.
		s.end()
	}()
	<-s.lifetime.Done()
	server.Stop()
	s.releaseProcess()
}

// listen starts a server that only the engine behind the shim can call, and sends it the handshake.
func (s *session) listen() (*grpc.Server, error) {
	if err := gob.NewDecoder(s.shim).Decode(&s.launch); err != nil {
		return nil, err
	}
	s.launch.Program = s.provider.usual.Program
	own, err := certificate()
	if err != nil {
		return nil, err
	}
	engine := x509.NewCertPool()
	for _, variable := range s.launch.Env {
		if encoded, found := strings.CutPrefix(variable, clientCertPrefix); found {
			engine.AppendCertsFromPEM([]byte(encoded))
		}
	}
	listener, err := net.Listen("unix", s.provider.proxy.newPath())
	if err != nil {
		return nil, err
	}
	config := &tls.Config{
		Certificates: []tls.Certificate{own}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: engine, MinVersion: tls.VersionTLS12,
	}
	server := grpc.NewServer(grpc.Creds(credentials.NewTLS(config)), grpc.MaxRecvMsgSize(math.MaxInt32),
		grpc.UnknownServiceHandler(func(_ any, call grpc.ServerStream) error { return s.handle(call) }))
	fmt.Fprintf(s.shim, "1|%s|unix|%s|grpc|%s\n",
		s.provider.schema.Protocol, listener.Addr(), base64.RawStdEncoding.EncodeToString(own.Certificate[0]))
	go func() { _ = server.Serve(listener) }()
	return server, nil
}

func (s *session) handle(call grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(call)
	described := s.provider.schema
	switch {
	case method == schemaMethods[described.Protocol]:
		return call.SendMsg(message(trim(described.Provider, typeFields, s.provider.proxy.types())))
	case method == identityMethod(described.Protocol) && described.HasIdentities:
		return call.SendMsg(message(trim(described.Identities, identityFields, s.provider.proxy.types())))
	case method == identityMethod(described.Protocol):
		return status.Error(codes.Unimplemented, "the provider has no identity schemas")
	case method == shutdownMethod && !s.isDedicated():
		s.end()
		return nil
	case listenerMethod.MatchString(method):
		select {
		case <-s.taken:
		case <-call.Context().Done():
			return nil
		}
	case !s.takeProcess(method):
		return status.Error(codes.Unavailable, "the provider has ended")
	}
	if err := s.process.await(call.Context()); err != nil {
		return status.Errorf(codes.Unavailable, "the provider did not start: %v", err)
	}
	return forward(call, s.process.conn, method)
}

func (s *session) isDedicated() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dedicated
}

// takeProcess makes sure that there is a process for a call. It fails once the session has ended.
func (s *session) takeProcess(method string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lifetime.Err() != nil {
		return false
	}
	s.dedicated = s.dedicated || !statelessMethod.MatchString(method)
	if s.process != nil {
		return true
	}
	taken := s.provider.take(s.launch)
	taken.stderr.sendTo(s.shim)
	s.process = taken
	close(s.taken)
	go func() {
		<-taken.exited
		s.end()
	}()
	return true
}

// releaseProcess comes before the shim ends, so that the engine's next shim finds the process idle, or gone.
func (s *session) releaseProcess() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.process == nil:
	case s.dedicated:
		s.process.kill()
		<-s.process.exited
	default:
		s.process.stderr.sendTo(nil)
		s.provider.release(s.process)
	}
}
