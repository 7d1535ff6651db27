package runner

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// backend is the engine's http backend for embedded state. While the gateway is unreachable, a request blocks and is retried.
// It has no locks, because the gateway lets only one run at a time use a state.
type backend struct {
	gateway   *gateway
	password  string
	withGrace func(context.Context) (context.Context, context.CancelFunc)
	// refused is why the last call failed. The engine itself would report only a status code.
	refused atomic.Pointer[problem.Problem]
}

func (j *job) serveBackend(env map[string]string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	j.backend = &backend{gateway: j.gateway, password: rand.Text(), withGrace: j.withGrace}
	j.journal.addSecrets(j.backend.password)
	j.serve(listener, j.backend)
	env["TF_HTTP_ADDRESS"] = "http://" + listener.Addr().String() + protocol.StateRoute
	env["TF_HTTP_UPDATE_METHOD"] = http.MethodPut
	env["TF_HTTP_USERNAME"] = "loam"
	env["TF_HTTP_PASSWORD"] = j.backend.password
	return nil
}

// serve runs an HTTP server until the Job's last engine command has ended.
func (j *job) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(j.services, func() { _ = server.Close() })
	j.background.Go(func() { _ = server.Serve(listener) })
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, password, _ := r.BasicAuth(); subtle.ConstantTimeCompare([]byte(password), []byte(b.password)) != 1 {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodPut {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	state, err := b.forward(r)
	b.refused.Store(problem.From(err))
	switch {
	case err != nil:
		// The engine takes a 404 for "no state", so the gateway's own status is never passed on.
		w.WriteHeader(http.StatusFailedDependency)
	case len(state) == 0:
		w.WriteHeader(http.StatusNoContent)
	default:
		_, _ = w.Write(state) // The engine notices a broken answer.
	}
}

func (b *backend) forward(r *http.Request) ([]byte, error) {
	ctx, cancel := b.withGrace(r.Context())
	defer cancel()
	if r.Method == http.MethodGet {
		return b.gateway.fetch(ctx, protocol.StateRoute)
	}
	state, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	return nil, b.gateway.do(ctx, request{method: http.MethodPut, route: protocol.StateRoute, body: state})
}

// refusal is why the backend's last request failed. It is nil after a success, and for a run without embedded state.
func (b *backend) refusal() *problem.Problem {
	if b == nil {
		return nil
	}
	return b.refused.Load()
}
