// Package dashboard serves the page of `loam ui`, and acts for it as the caller.
package dashboard

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/text/printable"
)

//go:embed page
var embedded embed.FS

// Server is one dashboard, for one browser.
type Server struct {
	caller   *client.Caller
	listener net.Listener
	guard    *guard
	fleet    *fleet
	user     string
}

// New reads the workspaces that the caller may see. The listener must be on loopback.
func New(ctx context.Context, caller *client.Caller, listener net.Listener) (*Server, error) {
	workspaces, err := loadFleet(ctx, caller)
	if err != nil {
		return nil, err
	}
	user, err := caller.User(ctx)
	if err != nil {
		return nil, err
	}
	return &Server{caller: caller, listener: listener, guard: newGuard(listener.Addr().String()), fleet: workspaces, user: user}, nil
}

// Link opens the dashboard, once. The token is in the fragment, which a browser does not send or pass on.
func (s *Server) Link() string { return s.guard.origin() + "/#token=" + s.guard.token }

// Scope says whose workspaces are shown.
func (s *Server) Scope() string {
	if s.fleet.namespace == "" {
		return "all namespaces"
	}
	return "namespace " + s.fleet.namespace
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	page, err := fs.Sub(embedded, "page")
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.HandleFunc("POST /api/session", s.guard.exchange)
	routes.Handle("GET /api/stream", s.guard.authenticated(s.stream))
	routes.Handle("POST /api/plan", s.guard.authenticated(s.onRun(s.wholePlan)))
	routes.Handle("POST /api/approve", s.guard.authenticated(s.onRun(s.approve)))
	routes.Handle("POST /api/cancel", s.guard.authenticated(s.onRun(s.cancel)))
	server := &http.Server{Handler: s.guard.local(routes), ReadHeaderTimeout: time.Minute}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go s.fleet.keepCurrent(ctx, s.explain)
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// explain is the error as the page shows it, and empty for nil.
func (s *Server) explain(err error) string {
	if err == nil {
		return ""
	}
	return printable.Clean(s.caller.Explain(err).Error())
}
