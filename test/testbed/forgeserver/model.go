package forgeserver

import (
	"crypto/rsa"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
	"github.com/loam-operator/loam/test/testbed/journal"
)

// touchInterval is how long GitLab waits before a note moves its request's updated_at again.
const touchInterval = time.Minute

// roles are in rising order.
var roles = []control.Access{control.NoAccess, control.Read, control.Triage, control.Write, control.Maintain, control.Admin}

type repository struct {
	control.ForgeRepository
	server *Server
	id     int64
	// client is the account of the repository's token or App.
	client *user
	app    *app
	calls  journal.Calls[control.ForgeCall]

	mu        sync.Mutex
	users     map[string]*user
	forkIDs   map[string]int64
	branches  map[string]string
	requests  []*request
	comments  []*comment
	statuses  []control.ForgeStatus
	pipelines []*pipeline
	// events wait for their webhooks to be sent.
	events []event
	fault  control.ForgeFault
	limits limits
}

type app struct {
	id, installation int64
	key              *rsa.PublicKey
}

type user struct {
	id     int64
	login  string
	access control.Access
	bot    bool
}

func (u *user) has(role control.Access) bool {
	return slices.Index(roles, u.access) >= slices.Index(roles, role)
}

type request struct {
	control.NewRequest
	id, number int64
	author     *user
	// versions has one entry for each head and base, oldest first.
	versions     []version
	reviews      []*review
	flags        control.RequestFlags
	timeline     []gitHubIssueEvent
	headPipeline *pipeline
	// ending is empty while the request is open.
	ending                    control.Ending
	mergeCommit, squashCommit string
	// mergedAs is the tip that the merge gave the base.
	mergedAs                string
	created, updated, ended time.Time
}

type version struct {
	id                   int64
	head, base, forkedAt string
	// trial is the head merged with the base, or empty if they conflict.
	trial   string
	created time.Time
}

func (q *request) latest() version { return q.versions[len(q.versions)-1] }
func (q *request) open() bool      { return q.ending == "" }
func (q *request) merged() bool {
	return q.ending == control.Merge || q.ending == control.Squash || q.ending == control.FastForward || q.ending == control.Rebase
}

type review struct {
	id      int64
	author  *user
	verdict control.Verdict
	commit  string
	time    time.Time
}

type comment struct {
	id               int64
	request          *request
	author           *user
	text             string
	system           bool
	edits            int
	quickActions     []string
	created, updated time.Time
}

// now has the precision of the forge's replies.
func (r *repository) now() time.Time {
	if r.Kind == control.GitHub {
		return r.server.Now().UTC().Truncate(time.Second)
	}
	return r.server.Now().UTC().Truncate(time.Millisecond)
}

func (r *repository) user(login string) (*user, error) {
	if u := r.users[login]; u != nil {
		return u, nil
	}
	return nil, fmt.Errorf("%s has no user %q", r.Name, login)
}

func (r *repository) request(number int64) (*request, error) {
	if number < 1 || number > int64(len(r.requests)) || r.requests[number-1].ending == control.Delete {
		return nil, fmt.Errorf("%s has no request %d", r.Name, number)
	}
	return r.requests[number-1], nil
}

func (r *repository) comment(id int64) (*comment, error) {
	for _, c := range r.comments {
		if c.id == id {
			return c, nil
		}
	}
	return nil, fmt.Errorf("%s has no comment %d", r.Name, id)
}

func (r *repository) commentsOn(q *request) []*comment {
	return where(r.comments, func(c *comment) bool { return c.request == q })
}

func (r *repository) addComment(q *request, author *user, text string) *comment {
	now := r.now()
	c := &comment{id: r.server.nextID(), request: q, author: author, created: now, updated: now}
	r.comments = append(r.comments, c)
	r.setText(c, text)
	r.touch(q)
	r.events = append(r.events, event{action: "created", request: q, comment: c})
	return c
}

func (r *repository) editComment(c *comment, text string) {
	c.edits++
	c.updated = r.now()
	r.setText(c, text)
	r.events = append(r.events, event{action: "edited", request: c.request, comment: c})
}

func (r *repository) setText(c *comment, text string) {
	c.text = text
	if r.Kind == control.GitLab {
		rest, actions := extractQuickActions(text)
		c.text = rest
		c.quickActions = append(c.quickActions, actions...)
	}
}

func (r *repository) systemNote(q *request, author *user, text string) {
	if r.Kind == control.GitLab {
		now := r.now()
		r.comments = append(r.comments, &comment{
			id: r.server.nextID(), request: q, author: author, text: text, system: true, created: now, updated: now,
		})
	}
}

func (r *repository) touch(q *request) {
	if r.Kind == control.GitHub || r.now().Sub(q.updated) > touchInterval {
		q.updated = r.now()
	}
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// each never returns nil, which would be null in JSON.
func each[In, Out any](all []In, convert func(In) Out) []Out {
	converted := make([]Out, 0, len(all))
	for _, item := range all {
		converted = append(converted, convert(item))
	}
	return converted
}

// orNull is nil for the zero value.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
