package runner

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	minBackoff = 50 * time.Millisecond
	maxBackoff = 2 * time.Second
	// unauthorizedTimeout is how long a 401 is retried: the gateway also answers 401 when the API server cannot review the token.
	unauthorizedTimeout = 2 * time.Minute
)

// gateway is the client of one run's routes.
type gateway struct {
	client    *http.Client
	url       string
	tokenFile string
	log       func(string)
	// onGone is called when the run no longer wants this pod.
	onGone func()
	// onCall, if set, is called after each attempt with whether the gateway answered.
	onCall     func(bool)
	gitTimeout time.Duration
}

func newGateway(config Config, log func(string), onGone func()) (*gateway, error) {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(config.GatewayCA)) {
		return nil, fmt.Errorf("%s holds no PEM certificate", protocol.EnvGatewayCA)
	}
	transport := &http.Transport{
		DialContext:           (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSClientConfig:       &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout:   10 * time.Second,
		ResponseHeaderTimeout: 5 * time.Minute,
		ForceAttemptHTTP2:     true,
		// A manager whose node has vanished closes no connection.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 10 * time.Second},
	}
	return &gateway{
		client:     &http.Client{Transport: transport},
		url:        strings.TrimRight(config.GatewayURL, "/") + protocol.RunPath(config.Run),
		tokenFile:  config.TokenFile,
		log:        log,
		onGone:     onGone,
		gitTimeout: config.GitPatience,
	}, nil
}

// request is one call. read gets the body of a successful answer other than 204, and runs again if the connection breaks.
type request struct {
	method, route string
	body          []byte
	read          func(io.Reader) error
	// unsendable is why the body could not be encoded.
	unsendable error
}

// retryable marks an error after which the call is repeated.
type retryable struct {
	error
	unauthorized bool
}

func (o retryable) Unwrap() error { return o.error }

// do tries until the gateway answers, refuses, or ctx ends.
func (g *gateway) do(ctx context.Context, r request) error {
	lastAuthorized, lastWithGit := time.Now(), time.Now()
	for pause := minBackoff; ; pause = min(2*pause, maxBackoff) {
		err := g.try(ctx, r)
		failed, retry := errors.AsType[retryable](err)
		if !retry {
			return err
		}
		if !failed.unauthorized {
			lastAuthorized = time.Now()
		} else if time.Since(lastAuthorized) > unauthorizedTimeout {
			return failed.error
		}
		if !problem.Is(err, problem.GitUnavailable) {
			lastWithGit = time.Now()
		} else if g.gitTimeout > 0 && time.Since(lastWithGit) > g.gitTimeout {
			return failed.error
		}
		if pause == minBackoff && ctx.Err() == nil {
			g.log(fmt.Sprintf("Waiting for the gateway (%s %s): %v", r.method, r.route, err))
		}
		if !sleep(ctx, pause/2+rand.N(pause/2)) {
			return err
		}
	}
}

func (g *gateway) try(ctx context.Context, r request) error {
	token, err := os.ReadFile(g.tokenFile)
	if err != nil {
		return retryable{error: err, unauthorized: true}
	}
	call, err := http.NewRequestWithContext(ctx, r.method, g.url+r.route, bytes.NewReader(r.body))
	if err := cmp.Or(r.unsendable, err); err != nil {
		return err
	}
	call.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	response, err := g.client.Do(call)
	if g.onCall != nil {
		g.onCall(err == nil)
	}
	if err != nil {
		return retryable{error: err}
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status >= 500, status == http.StatusTooManyRequests, status == http.StatusUnauthorized:
		return retryable{error: refusal(r, response), unauthorized: status == http.StatusUnauthorized}
	case status == http.StatusGone:
		g.onGone()
		return refusal(r, response)
	case status >= 300:
		return refusal(r, response)
	case status == http.StatusNoContent, r.read == nil:
		return nil
	}
	body := &watchedReader{Reader: response.Body}
	err = r.read(body)
	if body.broken != nil {
		return retryable{error: body.broken}
	}
	return err
}

func refusal(r request, response *http.Response) error {
	var found problem.Problem
	if json.NewDecoder(io.LimitReader(response.Body, protocol.MaxTextBytes)).Decode(&found) != nil || found.Reason == "" {
		return problem.Retry(problem.InternalError, "the gateway answered %s %s with %s; see the manager's log",
			r.method, r.route, response.Status)
	}
	return &found
}

// watchedReader tells a broken connection from a body that is complete and wrong.
type watchedReader struct {
	io.Reader
	broken error
}

func (w *watchedReader) Read(buffer []byte) (int, error) {
	n, err := w.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		w.broken = err
	}
	return n, err
}

func (g *gateway) get(ctx context.Context, route string, read func(io.Reader) error) error {
	return g.do(ctx, request{method: http.MethodGet, route: route, read: read})
}

// fetch is empty when the gateway has nothing there.
func (g *gateway) fetch(ctx context.Context, route string) (content []byte, err error) {
	err = g.get(ctx, route, func(body io.Reader) error {
		whole, err := io.ReadAll(body)
		if err == nil {
			content = whole
		}
		return err
	})
	return content, err
}

// download writes the answer to a file. found is false when the gateway has nothing there.
func (g *gateway) download(ctx context.Context, route, name string) (found bool, err error) {
	err = g.get(ctx, route, func(body io.Reader) error {
		found = true
		file, err := os.Create(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, body)
		return errors.Join(err, file.Close())
	})
	return found, err
}

func (g *gateway) store(ctx context.Context, artifact protocol.Artifact, content []byte) error {
	if len(content) > protocol.MaxArtifactBytes {
		return problem.New(problem.TooLarge,
			"the run's %s takes %d MiB, and the limit is %d MiB; split the workspace, or have it write smaller files",
			artifact, len(content)>>20, protocol.MaxArtifactBytes>>20)
	}
	return g.do(ctx, request{method: http.MethodPut, route: artifactRoute(artifact), body: content})
}

func artifactRoute(artifact protocol.Artifact) string {
	return protocol.ArtifactRoute + string(artifact)
}

// post does not escape HTML, which would change outputs' bytes and sizes.
func post[T any](route string, message T, read func(io.Reader) error) request {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(message)
	return request{method: http.MethodPost, route: route, body: body.Bytes(), read: read, unsendable: err}
}

func into[T any](reply *T) func(io.Reader) error {
	return func(body io.Reader) error { return json.NewDecoder(body).Decode(reply) }
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
