package nodecache

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/loam-operator/loam/internal/limits/turns"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	maxRequestBytes = 64 << 10
	// maxFetches bounds the disk that zip files take beside the cache.
	maxFetches = 4
	// maxConnections bounds the memory that callers can take, since the socket is open to all module code on the node.
	maxConnections = 512
	readTimeout    = 10 * time.Second
)

// Agent fills one node's folder.
type Agent struct {
	Dir        string
	GatewayURL string
	// CAFile holds the gateway's PEM certificate. It is read for each download, since the manager may get a new one.
	CAFile string
	// MaxBytes bounds the unpacked packages and their schemas.
	MaxBytes int64
	// Sandbox makes the packages' schemas. Without it the agent runs no provider.
	Sandbox *Sandbox

	disk         disk
	entryLocks   turns.Keyed
	fetches      chan struct{}
	sandboxTurns turns.Keyed
	connections  atomic.Int32
	// life ends with Serve, or by stop.
	life context.Context
	stop context.CancelCauseFunc
}

// Serve answers Request until ctx ends.
func (a *Agent) Serve(ctx context.Context) error {
	a.life, a.stop = context.WithCancelCause(ctx)
	defer a.stop(nil)
	a.disk.dir = a.Dir
	a.disk.limit = a.MaxBytes
	a.fetches = make(chan struct{}, maxFetches)
	socket, scratch := filepath.Join(a.Dir, socketName), filepath.Join(a.Dir, scratchDir)
	if err := errors.Join(os.RemoveAll(socket), os.RemoveAll(scratch), os.MkdirAll(scratch, 0o700)); err != nil {
		return err
	}
	if err := a.prepareSchemas(); err != nil {
		return err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	// By the time that this agent ends, the socket may be its successor's.
	listener.(*net.UnixListener).SetUnlinkOnClose(false)
	defer listener.Close()
	if err := os.Chmod(socket, 0o666); err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+packagesRoute, a.servePackage)
	server := &http.Server{Handler: mux, ReadTimeout: readTimeout, MaxHeaderBytes: maxRequestBytes, ConnState: a.limitConnections}
	defer context.AfterFunc(a.life, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	// A provider that is being described ends first.
	if done, err := a.sandboxTurns.Take(context.WithoutCancel(ctx), sandboxKey, 1); err == nil {
		done()
	}
	if cause := context.Cause(a.life); errors.Is(cause, errNotSwept) {
		return cause
	}
	return nil
}

// limitConnections hangs up on a caller too many. Left waiting, a run would never go on without the cache.
func (a *Agent) limitConnections(connection net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		a.connections.Add(-1)
	}
	if state == http.StateNew && a.connections.Add(1) > maxConnections {
		_ = connection.Close()
	}
}

// retryable marks an error that the agent answers with 503, so that Request tries again.
type retryable struct{ error }

func (req retryable) Unwrap() error { return req.error }

func (a *Agent) servePackage(w http.ResponseWriter, r *http.Request) {
	var req packageRequest
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&req)
	valid := validPackage(req.Package) && runPattern.MatchString(req.Run) && tokenPattern.MatchString(req.Token)
	if err != nil || !valid {
		refuse(w, problem.New(problem.InitFailed,
			"the node's provider cache needs a provider's address, version and platform, a run and its token"))
		return
	}
	if err := a.ensure(r.Context(), req); err != nil {
		slog.Warn("not cached", "package", req.Package.Path(), "run", req.Run, "cause", err)
		refuse(w, err)
	}
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if _, retry := errors.AsType[retryable](err); retry {
		status = http.StatusServiceUnavailable
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(problem.From(err))
}

// ensure fetches a package and makes its schema, unless they are cached. Requests for one package run one after another instead
// of sharing the work, so that a run with a bad token, or one that is cancelled, fails no other run.
func (a *Agent) ensure(ctx context.Context, req packageRequest) error {
	asked := time.Now()
	entry := entryOf(a.Dir, req.Package)
	done, err := a.entryLocks.Take(ctx, entry, 1)
	if err != nil {
		return err
	}
	defer done()
	if _, cached := readManifest(entry); !cached {
		if err := a.callGateway(ctx, req, a.fetch); err != nil {
			return err
		}
		asked = time.Now()
	} else if a.wantsSchema(entry) {
		// Only a live run may have a provider started. The package is there, so no run is made to wait out an outage for this.
		if err := a.callGateway(ctx, req, a.authorize); err != nil {
			return problem.From(err)
		}
	}
	if a.wantsSchema(entry) {
		a.ensureSchema(ctx, req, asked)
	}
	return nil
}

func (a *Agent) callGateway(ctx context.Context, req packageRequest, call func(context.Context, packageRequest) error) error {
	select {
	case a.fetches <- struct{}{}:
		defer func() { <-a.fetches }()
		return call(ctx, req)
	case <-ctx.Done():
		return ctx.Err()
	}
}
