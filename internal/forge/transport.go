package forge

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/limits/calls"
	"github.com/loam-operator/loam/internal/limits/waits"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	callTimeout      = 30 * time.Second
	turnTimeout      = 2 * time.Minute
	maxResponseBytes = 16 << 20
	maxRedirects     = 3
	userAgent        = "loam"
)

// transport carries every call of one credential to one API, one at a time. The libraries above it see
// only whole, successful JSON answers or an error, so they never redirect, retry or wait.
type transport struct {
	api   *url.URL
	wire  http.RoundTripper
	cache *cache
	// idle removes the account from Clients after idleLimit without a call.
	idle *time.Timer
	// turn is held during a call, and guards pause.
	turn  chan struct{}
	pause pause
}

func newTransport(api *url.URL, ca string, shared *cache) *transport {
	wire := http.DefaultTransport.(*http.Transport).Clone()
	wire.MaxResponseHeaderBytes = 64 << 10
	if ca != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		roots.AppendCertsFromPEM([]byte(ca))
		wire.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &transport{api: api, wire: wire, cache: shared, turn: make(chan struct{}, 1)}
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	var payload []byte
	if req.Body != nil {
		defer req.Body.Close()
		var err error
		payload, err = io.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
	}
	defer waits.Begin(req.Context())()
	t.idle.Reset(idleLimit)
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-req.Context().Done():
		return nil, req.Context().Err()
	case <-time.After(turnTimeout):
		return nil, unavailable(t.api.Host, "answers so slowly that a call waited %s for its turn", turnTimeout)
	}
	ctx, cancel := context.WithTimeout(req.Context(), callTimeout)
	defer cancel()
	a, err := t.follow(req.Clone(ctx), payload)
	if err == nil {
		err = a.asError(req)
	}
	if calls.CountForge(err); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: a.status, Header: a.header, Body: io.NopCloser(bytes.NewReader(a.body)), Request: req}, nil
}

// follow repeats the same call, method and body included, wherever in the API it is redirected to.
func (t *transport) follow(req *http.Request, payload []byte) (response, error) {
	for range maxRedirects + 1 {
		if req.URL.Scheme != t.api.Scheme || strings.TrimSuffix(strings.ToLower(req.URL.Host), ":443") != t.api.Host {
			return response{}, problem.New(problem.ForgeRefused, "%s redirects to %s, where Loam sends no credential; "+
				"set the forge's url to its present address",
				t.api.Host, quotable(req, req.URL.Scheme+"://"+req.URL.Host))
		}
		a, err := t.conditional(req, payload)
		if err != nil || !a.redirects() {
			return a, err
		}
		target, err := req.URL.Parse(a.header.Get("Location"))
		if err != nil {
			return response{}, unavailable(t.api.Host, "redirects to an invalid address")
		}
		req = req.Clone(req.Context())
		req.URL = target
		req.Host = ""
	}
	return response{}, unavailable(t.api.Host, "redirects more than %d times", maxRedirects)
}

// conditional asks only for what has changed, and gives the cached answer in place of a 304.
func (t *transport) conditional(req *http.Request, payload []byte) (response, error) {
	if req.Method != http.MethodGet {
		return t.send(req, payload)
	}
	key := cacheKey{t, req.URL.String()}
	known, _ := t.cache.entries.Get(key)
	if known != nil {
		req = req.Clone(req.Context())
		req.Header.Set("If-None-Match", known.etag)
	}
	a, err := t.send(req, nil)
	switch {
	case a.status == http.StatusNotModified && known != nil:
		fillPaging(a.header, known.paging)
		a.status = http.StatusOK
		a.body, err = t.cache.body(known)
	case a.status == http.StatusOK && a.isJSON():
		t.cache.put(key, a.header, a.body)
	}
	return a, err
}

// send makes one call, unless the credential is rate limited.
func (t *transport) send(req *http.Request, payload []byte) (response, error) {
	if time.Now().Before(t.pause.until) {
		return response{}, &rateLimited{t.api.Host, t.pause.until}
	}
	req.Body = nil
	req.GetBody = nil
	req.ContentLength = int64(len(payload))
	if len(payload) > 0 {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(payload)), nil }
		req.Body, _ = req.GetBody()
	}
	req.Header.Set("User-Agent", userAgent)
	resp, err := t.wire.RoundTrip(req)
	if err != nil {
		return response{}, unreachable(req, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxResponseBytes+1))
	a := response{status: resp.StatusCode, header: resp.Header, body: body}
	switch {
	case t.pause.observe(time.Now(), a):
		return response{}, &rateLimited{t.api.Host, t.pause.until}
	case err != nil:
		return response{}, unreachable(req, err)
	case len(body) > maxResponseBytes:
		return response{}, problem.New(problem.TooLarge, "the answer of %s for %s is larger than %d MiB; "+
			"shorten or delete the longest descriptions or comments there",
			t.api.Host, quotable(req, req.URL.Path), maxResponseBytes>>20)
	}
	return a, nil
}

func unreachable(req *http.Request, err error) error {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return problem.Retry(problem.ForgeUnavailable, "the certificate of %s is not trusted (%s); "+
			"put its authority's certificate in the key %s of the forge's Secret",
			req.URL.Host, quotable(req, err.Error()), keyCA)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return unavailable(req.URL.Host, "did not answer in time")
	}
	return unavailable(req.URL.Host, "cannot be reached (%s)", quotable(req, err.Error()))
}
