// Package forgeserver is a GitHub Enterprise (/api/v3) and a GitLab (/api/v4) over a folder of bare
// repositories. It follows the forges' published descriptions, and shares no type with a client.
//
//	server := forgeserver.New(t.TempDir())
//	api, admin := httptest.NewTLSServer(server.API()), httptest.NewServer(server.Control())
//	repo, err := control.Client{URL: admin.URL}.CreateForge(ctx, control.ForgeRepository{
//		Kind: control.GitLab, Name: "acme/infra", Users: map[string]control.Access{"author": control.Write},
//	})
//	// Push main and a branch to DIR/acme/infra.git with git.
//	number, err := repo.Open(ctx, control.NewRequest{Author: "author", Branch: "change"})
//
// A client signs in at api.URL with repo.Token, or repo.AppID and repo.AppKey. After a later push,
// call repo.Pushed. Replace server.Now to let tokens expire and limits end without waiting.
package forgeserver

import (
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// Server holds both forges.
type Server struct {
	// Now is the forges' clock.
	Now func() time.Time
	// GitURL is what clone URLs start with.
	GitURL string

	dir    string
	lastID atomic.Int64

	mu           sync.Mutex
	repositories map[string]*repository
	credentials  map[string]credential
}

// credential is what a token stands for.
type credential struct {
	repo *repository
	// expires is set for an installation's token.
	expires time.Time
	// isApp is set for a JWT.
	isApp bool
}

// New serves the repositories in dir, once they are created through Control.
func New(dir string) *Server {
	s := &Server{
		Now: time.Now, GitURL: "file://" + dir, dir: dir,
		repositories: map[string]*repository{}, credentials: map[string]credential{},
	}
	// Ids are past 32 bits, as on the public forges, and so never equal to a request's number.
	s.lastID.Store(1 << 32)
	return s
}

// API serves both forges' REST APIs, and a little of GitHub's GraphQL.
func (s *Server) API() http.Handler {
	mux := http.NewServeMux()
	s.route(mux, gitHub{}, "/api/v3", gitHubRoutes, gitHubProtectionRoutes)
	mux.Handle("POST /api/graphql", s.endpoint(gitHub{}, answerGraphQL))
	s.route(mux, gitLab{}, "/api/v4", gitLabRoutes, gitLabProtectionRoutes)
	return mux
}

func (s *Server) nextID() int64 { return s.lastID.Add(1) }

func (s *Server) grant(token string, c credential) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.credentials[token] = c
}

func (s *Server) credential(token string) (credential, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, found := s.credentials[token]
	return c, found && (c.expires.IsZero() || s.Now().Before(c.expires))
}

func (s *Server) repository(matches func(*repository) bool) *repository {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.repositories {
		if matches(r) {
			return r
		}
	}
	return nil
}
