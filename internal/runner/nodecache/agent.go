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
	"sync"
	"time"

	"github.com/loam-operator/loam/internal/problem"
)

const (
	maxOrderBytes = 64 << 10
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

	disk    disk
	turns   turns
	fetches chan struct{}
}

// Serve answers Request until ctx ends.
func (a *Agent) Serve(ctx context.Context) error {
	a.disk.dir, a.disk.limit, a.fetches = a.Dir, a.MaxBytes, make(chan struct{}, maxFetches)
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
	mux.HandleFunc("POST "+orderRoute, a.serveOrder)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: maxOrderBytes}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// outage is an error that is worth another try.
type outage struct{ error }

func (o outage) Unwrap() error { return o.error }

func (a *Agent) serveOrder(w http.ResponseWriter, r *http.Request) {
	var o order
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxOrderBytes)).Decode(&o)
	if err != nil || !wellNamed(o.Package) || !runPattern.MatchString(o.Run) || !tokenPattern.MatchString(o.Token) {
		refuse(w, problem.New(problem.InitFailed, "the node's provider cache needs a provider's address, version and platform, a run and its token"))
		return
	}
	if err := a.ensure(r.Context(), o); err != nil {
		slog.Warn("not cached", "package", o.Package.Path(), "run", o.Run, "cause", err)
		refuse(w, err)
	}
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if _, passing := errors.AsType[outage](err); passing {
		status = http.StatusServiceUnavailable
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(problem.From(err))
}

// ensure lets callers take turns instead of sharing one result, so that one run's bad token or end fails no other run.
func (a *Agent) ensure(ctx context.Context, o order) error {
	entry := entryOf(a.Dir, o.Package)
	done, err := a.turns.take(ctx, entry)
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
		return a.fetch(ctx, o)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// turns is a lock for each key.
type turns struct{ taken sync.Map }

func (t *turns) take(ctx context.Context, key string) (done func(), err error) {
	mine := make(chan struct{})
	for {
		other, taken := t.taken.LoadOrStore(key, mine)
		if !taken {
			return func() { t.taken.Delete(key); close(mine) }, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
