// Package webhook receives forges' events about pushes and pull requests. An event only makes Loam poll its repository early.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"k8s.io/client-go/util/flowcontrol"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Receiver answers forges and the other managers.
type Receiver struct {
	Tokens func(context.Context) ([][]byte, error)
	// Pushed looks at a repository that was pushed to, or whose pull request changed. It is named by its giturl.Identity.
	Pushed func(ctx context.Context, repository string)
	// Peers are the host:port of the other managers' receivers.
	Peers  func(context.Context) ([]string, error)
	Digest func(parts ...string) string

	reads                       reads
	fetches, broadcasts, relays coalescer
	// Two limiters, so that a flood of unsigned requests cannot block signed ones.
	signed, refused flowcontrol.PassiveRateLimiter
}

type answer struct {
	status  int
	message string
}

var (
	errBusy = errors.New("too many webhooks at once")

	fetching = answer{http.StatusAccepted, "fetching"}
	ignored  = answer{http.StatusOK, "ignored: not a push, a change to a pull request, or a command"}
	busy     = answer{http.StatusTooManyRequests, errBusy.Error() + "; send this one again later"}
	tooLarge = answer{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over %d MiB; polling will find this push", maxBody>>20)}
)

// Server serves the receiver. Background work ends with ctx.
func (h *Receiver) Server(ctx context.Context) *http.Server {
	h.signed = flowcontrol.NewTokenBucketPassiveRateLimiter(signedRate, signedBurst)
	h.refused = flowcontrol.NewTokenBucketPassiveRateLimiter(refusedRate, refusedBurst)
	return &http.Server{
		ReadTimeout: readTimeout, WriteTimeout: 2 * readTimeout, IdleTimeout: time.Minute,
		MaxHeaderBytes: maxHeaders, ConnState: new(connections).track,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			a := h.route(ctx, w, r)
			if a.status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "1")
			}
			http.Error(w, a.message, a.status)
		}),
	}
}

func (h *Receiver) route(ctx context.Context, w http.ResponseWriter, r *http.Request) answer {
	tokens, err := h.Tokens(r.Context())
	sender, known := forgeOf(r)
	switch {
	case err != nil:
		if h.refused.TryAccept() {
			log.FromContext(ctx).Error(err, "reading the Secret "+SecretName)
		}
		return answer{http.StatusServiceUnavailable, "the manager cannot read its Secret now; send this again later"}
	case len(tokens) == 0:
		return answer{http.StatusNotFound, "webhooks are off; put a token into the Secret " + SecretName}
	case !known && r.URL.Path != peerPath:
		return answer{http.StatusNotFound, "send webhooks to /hooks/github, gitlab, gitea, bitbucket or generic"}
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return answer{http.StatusMethodNotAllowed, "send webhooks with POST"}
	case !known:
		return h.fromPeer(ctx, r)
	case r.ContentLength > maxBody:
		return tooLarge
	}
	return h.fromForge(ctx, w, r, sender, tokens)
}

func (h *Receiver) fromForge(ctx context.Context, w http.ResponseWriter, r *http.Request, sender forge, tokens [][]byte) answer {
	signature := firstHeader(r, sender.signatureHeaders)
	if signature == "" {
		return h.refuse("the header " + sender.signatureHeaders[0] + " is missing; give the webhook Loam's token as its secret")
	}
	reading := h.reads.begin(http.MaxBytesReader(w, r.Body, maxBody), func() { _ = http.NewResponseController(w).SetReadDeadline(time.Now()) })
	defer reading.end()
	body, err := io.ReadAll(reading)
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return tooLarge
	case errors.Is(err, errBusy):
		return busy
	case err != nil:
		return answer{http.StatusBadRequest, fmt.Sprintf("the whole body did not arrive within %s; send it again", readTimeout)}
	case !slices.ContainsFunc(tokens, func(token []byte) bool { return sender.verify(signature, token, body) }):
		return h.refuse("the header " + sender.signatureHeaders[0] + " does not match; give the webhook Loam's token as its secret")
	}
	return h.accept(ctx, body, sender.eventFilter(r))
}

func (h *Receiver) accept(ctx context.Context, body []byte, relevant func(payload) bool) answer {
	if relevant == nil {
		return ignored
	}
	if !h.signed.TryAccept() {
		return busy
	}
	event, err := readPayload(body)
	if err != nil {
		return answer{http.StatusBadRequest, err.Error()}
	}
	if !relevant(event) {
		return ignored
	}
	pushed, err := event.repositories()
	if err != nil {
		return answer{http.StatusBadRequest, err.Error()}
	}
	for _, repository := range pushed {
		if !h.fetch(ctx, repository) || !h.broadcasts.schedule(repository, func() { h.broadcast(ctx, repository) }) {
			return busy
		}
	}
	return fetching
}

func (h *Receiver) fetch(ctx context.Context, repository string) bool {
	return h.fetches.schedule(repository, func() { h.Pushed(ctx, repository) })
}

func (h *Receiver) refuse(why string) answer {
	if !h.refused.TryAccept() {
		return answer{http.StatusTooManyRequests, "too many requests without a valid signature: " + why}
	}
	return answer{http.StatusUnauthorized, why}
}
