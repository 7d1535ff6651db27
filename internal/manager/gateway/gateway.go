// Package gateway is the only server of Loam's that a Job calls. Every replica serves it, from run status, the store and git.
// It records what a pod reports, and decides nothing: the run controller does.
package gateway

import (
	"context"
	"errors"
	"net/http"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cloud/awsauth"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/limits/turns"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/job"
	"github.com/loam-operator/loam/internal/manager/providers"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/manager/telemetry/logs"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/storage/state"
	"github.com/loam-operator/loam/internal/storage/store"
)

// Gateway answers runners.
type Gateway struct {
	// Live is uncached: what a pod may do never rests on a stale run.
	Live     client.Client
	Cache    client.Reader
	Pods     *PodReviewer
	Resolver *inputs.Resolver
	Records  records.Records
	State    state.Embedded
	AWS      *awsauth.Broker
	Budget   *store.Budget
	Jobs     job.Config
	Packages *providers.Mirror
	// Registries are the hosts whose providers runners take from Packages.
	Registries []string

	// ofRun bounds the calls that one run has on the manager's disk, and atState orders those for one location.
	ofRun, atState turns.Keyed
}

// callsPerRun is more than a runner makes at once.
const callsPerRun = 8

// call is one request of a pod that has proven itself to be its run's.
type call struct {
	*http.Request
	response http.ResponseWriter
	run      *v1alpha1.TerraformRun
	pod      Pod
	// release gives up the memory that the call holds, before it waits for anything slow.
	release func()
}

// Handler serves the protocol.
func (g *Gateway) Handler() http.Handler {
	mux := http.NewServeMux()
	// A route that streams, or waits for another server, holds no memory meanwhile.
	stream := func(method, path string, serve func(context.Context, *call) error) {
		mux.HandleFunc(method+" "+protocol.RunPath("{namespace}/{name}")+path, func(w http.ResponseWriter, r *http.Request) {
			c := &call{Request: r, response: w, release: func() {}}
			err := g.admit(r.Context(), c)
			if err == nil {
				c.Request = r.WithContext(log.IntoContext(r.Context(), logs.For(c.run)))
				err = serve(c.Context(), c)
			}
			if err != nil {
				c.fail(err)
			}
		})
	}
	route := func(method, path string, serve func(context.Context, *call) error) {
		stream(method, path, g.metered(serve))
	}
	route(http.MethodGet, protocol.AssignmentRoute, g.assignment)
	stream(http.MethodGet, protocol.SourceRoute, g.source)
	stream(http.MethodGet, protocol.CredentialsRoute+"{profile}", g.credentials)
	route(http.MethodGet, protocol.StateRoute, g.readState)
	route(http.MethodPut, protocol.StateRoute, g.writeState)
	route(http.MethodGet, protocol.ArtifactRoute+"{artifact}", g.readArtifact)
	route(http.MethodPut, protocol.ArtifactRoute+"{artifact}", g.writeArtifact)
	route(http.MethodGet, protocol.ArtifactRoute+string(protocol.StateBefore), g.readStateBefore)
	route(http.MethodPut, protocol.ArtifactRoute+string(protocol.StateBefore), g.writeStateBefore)
	route(http.MethodGet, protocol.ArtifactRoute+string(protocol.Upload), g.readUpload)
	route(http.MethodPut, protocol.ArtifactRoute+string(protocol.Answer), g.writeAnswer)
	route(http.MethodPost, protocol.ProgressRoute, g.progress)
	route(http.MethodPost, protocol.CreatesRoute, g.writeCreates)
	route(http.MethodPost, protocol.PlanRoute, g.plan)
	route(http.MethodPost, protocol.LockRoute, g.lock)
	route(http.MethodPost, protocol.ResultRoute, g.result)
	stream(http.MethodGet, protocol.ProviderVersionsRoute+addressPattern+"/{platform}", g.providerVersions)
	stream(http.MethodGet, protocol.ProviderHashesRoute+addressPattern+buildPattern, g.providerHashes)
	stream(http.MethodGet, protocol.ProviderZipRoute+addressPattern+buildPattern, g.providerZip)
	stream(http.MethodGet, protocol.ProviderStreamRoute+addressPattern+buildPattern, g.providerStream)
	stream(http.MethodGet, protocol.EngineRoute+"{engine}"+buildPattern, g.engineZip)
	return mux
}

// metered counts what a call reads, from its body or the store, against the memory limit until the call has answered.
func (g *Gateway) metered(serve func(context.Context, *call) error) func(context.Context, *call) error {
	return func(ctx context.Context, c *call) error {
		done, err := g.ofRun.Take(ctx, string(c.run.UID), callsPerRun)
		if err != nil {
			return err
		}
		defer done()
		ctx, c.release = memory.Blobs.Begin(ctx, c.run.Namespace)
		defer c.release()
		c.Request = c.WithContext(ctx)
		return serve(ctx, c)
	}
}

// refusal is an error with its own HTTP status.
type refusal struct {
	status int
	reason problem.Reason
	text   string
}

func (r refusal) Error() string { return r.text }

var (
	errUnproven  = refusal{http.StatusUnauthorized, problem.NotAllowed, "the gateway does not accept this pod's token"}
	errNotWanted = refusal{http.StatusGone, problem.Interrupted, "this pod is not the one that a live run works with"}
)

func forbidden(text string) error { return refusal{http.StatusForbidden, problem.NotAllowed, text} }

func (c *call) fail(err error) {
	p, status := problem.From(err), http.StatusUnprocessableEntity
	if refused, ok := errors.AsType[refusal](err); ok {
		p, status = problem.New(refused.reason, "%s", refused.text), refused.status
	} else if p.Transient {
		status = http.StatusServiceUnavailable
		log.FromContext(c.Context()).Info("asking a runner to try again", "path", c.URL.Path, "cause", p.Message)
	}
	c.response.WriteHeader(status)
	_ = reply(c, p) // The runner is gone, or will ask again.
}
