package dashboard

import (
	"crypto/rand"
	"crypto/subtle"
	"io"
	"net/http"
	"sync/atomic"
)

// contentPolicy lets the page load only its own files, and makes the browser refuse any string as HTML.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guard keeps out other sites, other local ports and other users of the machine.
// The session's key travels in a header, because a cookie would be sent to every port of the host.
type guard struct {
	host, token, key string
	spent            atomic.Bool
}

func newGuard(host string) *guard { return &guard{host: host, token: rand.Text(), key: rand.Text()} }

func (g *guard) origin() string { return "http://" + g.host }

// local passes on the requests that are addressed to this server, and that no other page made.
func (g *guard) local(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch origin := r.Header.Get("Origin"); {
		case r.Host != g.host:
			http.Error(w, "this dashboard answers only at "+g.origin(), http.StatusForbidden)
		case origin != g.origin() && (origin != "" || r.Method != http.MethodGet):
			http.Error(w, "this dashboard answers only its own page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// exchange gives the session's key to the first request that brings the link's token.
func (g *guard) exchange(w http.ResponseWriter, r *http.Request) {
	if !hasBearerToken(r, g.token) || g.spent.Swap(true) {
		http.Error(w, "this link was already used, or is not complete; start `loam ui` again for a new one", http.StatusUnauthorized)
		return
	}
	_, _ = io.WriteString(w, g.key) // A browser that has gone needs no answer.
}

// authenticated passes on the requests that bring the session's key.
func (g *guard) authenticated(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !hasBearerToken(r, g.key) {
			http.Error(w, "this browser has no session; open the link that `loam ui` printed, or start it again for a new one",
				http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func hasBearerToken(r *http.Request, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+secret)) == 1
}
