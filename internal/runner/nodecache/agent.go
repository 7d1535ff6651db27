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
	"time"

	"github.com/loam-operator/loam/internal/limits/turns"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	maxRequestBytes = 64 << 10
	// maxFetches bounds the disk that zip files take beside the cache.
	maxFetches = 4
)

// Agent fills one node's folder.
type Agent struct {
	Dir        string
	GatewayURL string
	// CAFile holds the gateway's PEM certificate. It is read for each download, since the manager may get a new one.
	CAFile string
	// MaxBytes bounds the unpacked packages.
	MaxBytes int64

	disk       disk
	entryLocks turns.Keyed
	fetches    chan struct{}
}

// Serve answers Request until ctx ends.
func (a *Agent) Serve(ctx context.Context) error {
	a.disk.dir = a.Dir
	a.disk.limit = a.MaxBytes
	a.fetches = make(chan struct{}, maxFetches)
	socket, scratch := filepath.Join(a.Dir, socketName), filepath.Join(a.Dir, scratchDir)
	if err := errors.Join(os.RemoveAll(socket), os.RemoveAll(scratch), os.MkdirAll(scratch, 0o700)); err != nil {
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
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: maxRequestBytes}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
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

// ensure fetches a package unless it is cached. Requests for one package run one after another instead of sharing a download,
// so that a run with a bad token, or one that is cancelled, fails no other run.
func (a *Agent) ensure(ctx context.Context, req packageRequest) error {
	entry := entryOf(a.Dir, req.Package)
	done, err := a.entryLocks.Take(ctx, entry, 1)
	if err != nil {
		return err
	}
	defer done()
	if _, found := readManifest(entry); found {
		return nil
	}
	select {
	case a.fetches <- struct{}{}:
		defer func() { <-a.fetches }()
		return a.fetch(ctx, req)
	case <-ctx.Done():
		return ctx.Err()
	}
}
