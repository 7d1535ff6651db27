package dashboard

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// pace lets a burst of changes become one update.
	pace = 150 * time.Millisecond
	// heartbeat is the longest pause between updates. The page takes a much longer one for a lost connection.
	heartbeat      = 5 * time.Second
	managerTimeout = 2 * time.Second
)

// update is one line of the stream.
type update struct {
	fleetChanges

	User    string  `json:"user"`
	Scope   string  `json:"scope"`
	Manager string  `json:"manager,omitempty"`
	Detail  *detail `json:"detail,omitempty"`
}

// stream sends the fleet's changes after `since`, and the detail of the workspace `namespace`/`name` whenever it changes.
func (s *Server) stream(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	query := r.URL.Query()
	version, _ := strconv.ParseInt(query.Get("since"), 10, 64) // Without a number, all is sent.
	open := s.open(ctx, client.ObjectKey{Namespace: query.Get("namespace"), Name: query.Get("name")}, query.Get("run"))
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	manager := s.managerProblem(ctx)
	stale := true

	w.Header().Set("Content-Type", "application/x-ndjson")
	for ctx.Err() == nil {
		changes, changed := s.fleet.since(version)
		next := update{fleetChanges: changes, User: s.user, Scope: s.Scope(), Manager: manager}
		// During an outage, reading the detail would block and delay the update that reports the outage.
		reading := open != nil && (changes.Problem == "" || open.sent == nil)
		if reading && (stale || slices.ContainsFunc(changes.Rows, open.is)) {
			next.Detail = s.reread(ctx, open)
			stale = false
		}
		if ctx.Err() != nil || json.NewEncoder(w).Encode(next) != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		version = changes.Version
		time.Sleep(pace)
		select {
		case <-ctx.Done():
		case <-changed:
		case <-open.changes():
			stale = true
		case <-beat.C:
			manager = s.managerProblem(ctx)
			stale = true
		}
	}
}

// managerProblem is the warning about a stopped manager, or empty. A slow answer must not hold up the stream.
func (s *Server) managerProblem(ctx context.Context) string {
	ctx, stop := context.WithTimeout(ctx, managerTimeout)
	defer stop()
	return s.explain(s.caller.CheckManager(ctx, ""))
}
